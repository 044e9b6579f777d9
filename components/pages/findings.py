"""The Findings page: the few rules that beat chance, as sentences."""

from typing import Any

from dash import html

from ...core import Findings
from ...core.finding_search.candidates import MIN_COUNT
from ...core.pipeline import MINE
from ...core.pipeline.findings import FINDINGS
from ...core.summaries.findings import FindingSummary, finding_sections
from ..analysis import Analysis
from ..figures.findings import observed_and_expected
from ..rule_panel.links import rule_anchor
from ..status import or_status
from ..widgets import button_link, empty_state, heading
from .statements import (
    cluster_anchor,
    cluster_facts,
    item_picker,
    section,
    statement,
    without_transactions,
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

    def card(one: FindingSummary) -> html.Li:
        finding = one.finding
        onward = [rule_anchor(view, finding, "See the evidence")]
        if facts and one.cluster is not None:
            onward.append(cluster_anchor(facts, one.cluster))
        return statement(finding.title, finding.sentence, onward, observed_and_expected(finding))

    kinds = finding_sections(found, view["listed"], facts.clusters if facts else None).values()
    sections = [
        section(view, kind.title, kind.note, list(map(card, kind.entries)), kind.total)
        for kind in kinds
    ]
    if len(found.together) or len(found.dependencies):
        lead: Any = html.P(f"{found.summary} None of this shows that one thing causes another.")
    else:
        anyway = button_link("See the rules anyway", view.on("rules").link(rules="all"), quiet=True)
        lead = empty_state("No findings", found.summary, anyway)
    return [lead, _onward(analysis, found.about), *sections]


def _onward(analysis: Analysis, about: str) -> html.Div | None:
    if not about:
        return None
    view = analysis.view
    links = [html.A("What follows from it", href=view.on("items").link(item=about, basket=None))]
    if analysis.rules_step is MINE and not analysis.store.read_only:
        links += [
            html.A(text, href=view.on(page).link(require_right=about, rules="all"))
            for page, text in (
                ("rules", "All rules that lead to it"),
                ("measures", "Which measure should rank them?"),
            )
        ]
    return html.Div(links, className="row")
