"""The Findings page: the few rules that beat chance, as sentences."""

from typing import Any

from dash import html

from ...core import Findings
from ...core.finding_search.candidates import MIN_COUNT
from ...core.finding_search.finding import Finding, FindingList, noun_for, percent
from ...core.finding_search.related_cluster import containing_cluster, nearest_cluster, rarest_item
from ...core.finding_search.search import MAX_LENGTH
from ...core.ground.phrases import counted
from ...core.mining.thresholds import support_for
from ...core.pipeline import MINE
from ...core.pipeline.findings import FINDINGS
from ..analysis import Analysis
from ..figures.findings import observed_and_expected
from ..rule_panel.links import rule_anchor
from ..status import or_status
from ..widgets import button_link, empty_state, heading
from .clusters.facts import Facts
from .statements import (
    cluster_anchor,
    cluster_facts,
    item_picker,
    section,
    statement,
    without_transactions,
)

_SUBSTITUTES = (
    "Common items that share a basket less often than chance would have it. One may stand in for "
    "the other, or they may suit different customers or seasons."
)
_DEPENDENCIES = (
    "These hold in 99% of rows or more. Many hold by definition, so they are listed apart."
)


def draw(analysis: Analysis) -> list[Any]:
    results = or_status(analysis, _results)
    found: Findings | None = analysis.peek(FINDINGS)
    about = found.about if found else analysis.view["about"]
    title = f"What marks {about}" if about else "Findings"
    picker = item_picker(analysis, "about", about, MIN_COUNT, label="Ask what marks one item")
    return [
        html.Div([heading(title), picker], className="title-row with-picker"),
        html.Div(results, className="stack"),
    ]


def _results(analysis: Analysis) -> list[Any]:
    if missing := without_transactions(analysis, "Testing against chance"):
        return missing
    view, found = analysis.view, analysis.fetch(FINDINGS)
    facts = cluster_facts(analysis)

    def card(finding: Finding) -> html.Li:
        onward = [rule_anchor(view, finding, "See the evidence")]
        if facts and finding.ratio > 1:
            onward += _to_cluster(analysis, facts, found, finding)
        return statement(finding.title, finding.sentence, onward, observed_and_expected(finding))

    def cards(title: str, note: str, listed: FindingList) -> Any:
        return section(view, title, note, list(map(card, listed[: view["listed"]])), len(listed))

    if len(found.together) or len(found.dependencies):
        lead: Any = html.P(f"{found.summary} None of this shows that one thing causes another.")
    else:
        anyway = button_link("See the rules anyway", view.on("rules").link(rules="all"), quiet=True)
        lead = empty_state("No findings", found.summary, anyway)
    return [
        lead,
        _onward(analysis, found.about),
        cards("Go together", _order(found, view["listed"]), found.together),
        cards("Possible substitutes", _SUBSTITUTES, found.substitutes),
        cards("Near-certain dependencies", _DEPENDENCIES, found.dependencies),
    ]


def _onward(analysis: Analysis, about: str) -> html.Div | None:
    if not about:
        return None
    view = analysis.view
    links = [html.A("What follows from it", href=view.on("items").link(item=about, basket=None))]
    if _can_mine(analysis):
        links += [
            html.A(text, href=view.on(page).link(require_right=about, rules="all"))
            for page, text in (
                ("rules", "All rules that lead to it"),
                ("measures", "Which measure should rank them?"),
            )
        ]
    return html.Div(links, className="row")


def _can_mine(analysis: Analysis) -> bool:
    return analysis.rules_step is MINE and not analysis.store.read_only


def _order(found: Findings, listed: int) -> str:
    shown, data = found.together[:listed], found.together.data
    if not (found.about and len(shown)):
        return "The strongest first. Near repeats come last."
    covered, total = shown.count_covered(), data.item_counts[data.items.index(found.about)]
    return (
        f"The strongest first. Those listed mark {covered:,} ({percent(covered / total)}) of the "
        f"{counted(total, noun_for(data))} with {found.about}."
    )


def _to_cluster(analysis: Analysis, facts: Facts, found: Findings, finding: Finding) -> list[Any]:
    """Findings reach rarer items than the clusters do. Such a one can get clusters of its own."""
    if (home := containing_cluster(facts.clusters, finding)) is not None:
        return [cluster_anchor(facts, home)]
    near: Any = html.Span("In no cluster", className="note")
    if nearest := nearest_cluster(facts.clusters, finding):
        near = html.Span([nearest.words, cluster_anchor(facts, nearest.cluster)], className="note")
    if not _can_mine(analysis):
        return [near]
    data = analysis.data
    href = analysis.view.on("clusters").link(
        search=data.items[rarest_item(data, finding)],
        min_support=support_for(found.min_count, len(data)),
        min_confidence=0,
        require_right=None,
        max_length=MAX_LENGTH,
    )
    return [near, html.A("Make a cluster of its rules", href=href)]
