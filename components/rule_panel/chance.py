"""The open rule against chance, with the verdict that it has as a finding."""

from typing import Any

from dash import html

from ...core import Rules
from ...core.evidence.verdict import against_chance
from ...core.finding_search.finding import rule_sentence
from ...core.finding_search.standard import Standard
from ...core.pipeline.findings import FINDINGS
from ...core.summaries.findings import FindingSummary, summaries
from ..analysis import Analysis
from ..exhibits import add_to_report
from ..figures.findings import finding_picture, finding_remarks
from ..item_question import asked_items, item_findings, uses_mined_rules
from ..notes import rule_subject
from ..object_evidence import selection_warning
from .links import rule_link


def chance(analysis: Analysis, opened: Rules) -> list[Any]:
    plainly = html.P(rule_sentence(opened.data, opened[0]))
    if warning := selection_warning(analysis, opened):
        return [plainly, html.P(warning, className="note")]
    standard = _standard(analysis)
    if not (tested := against_chance(opened, standard)):
        return [
            plainly,
            html.P("It is neither clearly more nor less than chance.", className="note"),
        ]
    (one,) = summaries(tested, standard)
    lift = html.P(one.lift_note, className="note") if one.lift_note else None
    words = html.Div(
        [*finding_remarks(one), lift, report_button(analysis, one)], className="verdict"
    )
    return [
        html.P(one.finding.sentence),
        html.Div([finding_picture(one), words], className="halves"),
    ]


def report_button(analysis: Analysis, one: FindingSummary) -> html.Button | None:
    """Its address opens the panel, so the report finds it even once it has left the list."""
    finding = one.finding
    subject = rule_subject(analysis, finding, finding.title)._replace(
        address=rule_link(analysis.view.without(), finding)
    )
    text = f"{finding.sentence} {one.verdict}".rstrip()
    return add_to_report(analysis, "finding", subject, text, finding_picture(one))


def _standard(analysis: Analysis) -> Standard:
    """That of the list beneath the panel, or else that of the findings about no one item."""
    view = analysis.view
    if view.page == "items" and asked_items(view) and not uses_mined_rules(analysis):
        return item_findings(analysis).standard
    if view.page == "findings":
        return analysis.fetch(FINDINGS).standard
    return analysis.fetch(FINDINGS, about="", outcome=None).standard
