"""What the analyst added to the report, starred or wrote about."""

from typing import Any

from dash import html
from dash.development.base_component import Component

from ...core.summaries.changes import recheck_note, recheck_summaries
from ...core.summaries.marked import marked_summary
from ..headlines import recheck_list
from .clusters import remark
from .contents import Exhibit, Report
from .markup import plot, section


def picks_section(report: Report) -> html.Section | None:
    if not report.exhibits:
        return None
    entries = html.Ol(list(map(_exhibit, report.exhibits)), className="exhibits")
    return section("picks", "The analyst's picks", "", entries)


def _exhibit(one: Exhibit) -> html.Li:
    picture: Any = one.picture
    if picture is not None and not isinstance(picture, Component | list):
        picture = plot(picture, one.title, "")
    words = [html.P(one.kind, className="eyebrow"), html.H3(one.title), html.P(one.text)]
    doubts = html.P(" ".join(one.narrowed_by), className="note")
    return html.Li([html.Div([*words, doubts]), picture, remark(one.line)])


def starred_section(report: Report) -> html.Section | None:
    entries = []
    marked = sorted(report.rule_remarks.items(), key=lambda entry: not entry[1].is_starred)
    for sides, (is_starred, note) in marked:
        if told := marked_summary(report.source, report.findings, sides):
            title = f"★ {told.title}" if is_starred else told.title
            entries.append(html.Li([html.H3(title), html.P(told.sentence), remark(note)]))
    if not entries:
        return None
    lead = f"Findings and rules that the analyst starred or wrote about.{report.leeway}"
    return section("starred", "Stars and notes", lead, html.Ul(entries, className="picks"))


def rechecks_section(report: Report) -> html.Section | None:
    starred = [sides for sides, remark in report.rule_remarks.items() if remark.is_starred]
    if not (report.changes and (checked := recheck_summaries(report.changes, starred))):
        return None
    lead = recheck_note(report.changes)
    return section("rechecks", "Does it still hold?", lead, recheck_list(checked))
