"""The Findings page: the few rules that beat chance, as sentences."""

from typing import Any

from dash import html

from ...core import Findings
from ...core.finding_search.candidates import MIN_COUNT
from ...core.pipeline import MINE
from ...core.pipeline.findings import FINDINGS
from ...core.summaries.findings import NO_CAUSE, FindingSummary, finding_sections
from ..analysis import Analysis
from ..controls import control
from ..fees import fees_notice
from ..status import or_status
from ..widgets import button_link, empty_state, heading
from .drivers import outcome_sections
from .item_picker import item_picker
from .statements import (
    cluster_anchor,
    cluster_facts,
    finding_statement,
    section,
    without_transactions,
)

_FEWER_OTHERS = 3  # so that the first view of the page is short


def draw(analysis: Analysis) -> list[Any]:
    results = or_status(analysis, _results)
    found: Findings | None = analysis.peek(FINDINGS)
    about = found.about if found else analysis.view["about"]
    title = f"What marks {found.about_in_words if found else about}" if about else "Findings"
    if found and found.drivers is not None:
        title = f"What drives {found.drivers.outcome.name}"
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
        links = [cluster_anchor(facts, one.cluster)] if facts and one.cluster is not None else []
        return finding_statement(analysis, one, one.title, links)

    clusters, most = facts.clusters if facts else None, view["listed"]
    kinds = finding_sections(found, most, clusters, max(most - _FEWER_OTHERS, 1)).values()
    sections = [
        section(view, kind.title, kind.note, list(map(card, kind.entries)), kind.total)
        for kind in kinds
    ]
    if len(found.together) or len(found.dependencies) or found.products:
        lead: Any = html.P(f"{found.summary} {NO_CAUSE}")
    else:
        anyway = button_link("See the rules anyway", view.on("rules").link(rules="all"), quiet=True)
        lead = empty_state("No findings", found.summary, anyway)
    has_drivers = found.drivers is not None and not found.about
    remarks = [fees_notice(analysis, found.screening), _order_control(found)]
    return [
        *outcome_sections(analysis, found.drivers),
        html.H2("Other findings", className="part-title") if has_drivers else None,
        lead,
        html.Div(remarks, className="row findings-bar") if remarks != [None, None] else None,
        _onward(analysis, found.about),
        *sections,
    ]


def _order_control(found: Findings) -> html.Div | None:
    if found.every.data.item_amounts is None or not len(found.together):
        return None
    picker = control("order_by", found.order_by, segmented=True, also={"listed": None})
    return html.Div([html.Span("Order by", className="note"), picker], className="row")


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
