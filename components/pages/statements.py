"""What the Findings, Items and Segments pages share: lists of statements, each with a picture."""

from typing import Any

from dash import html

from ...core import AtlasError, InputError
from ...core.pipeline import CLUSTER, LABEL
from ...core.summaries.findings import FindingSummary
from ...service.store import Unfinished
from ..analysis import Analysis
from ..figures.findings import finding_picture, finding_remarks
from ..notes import rule_remark
from ..rule_panel.chance import report_button
from ..rule_panel.links import rule_anchor
from ..view import DECLARED, View
from ..widgets import button_link, empty_state
from .clusters.facts import Facts

_MORE = 20


def statement(title: str, sentence: str, links: list[Any], picture: Any, *remarks: Any) -> html.Li:
    words = [html.H3(title), html.P(sentence), *remarks, html.Div(links, className="row")]
    return html.Li([html.Div(words), picture], className="statement")


def finding_statement(
    analysis: Analysis, one: FindingSummary, title: str, links: list[Any]
) -> html.Li:
    """With the analyst's star and note."""
    finding = one.finding
    is_starred, note = rule_remark(analysis, finding)
    links = [
        rule_anchor(analysis.view, finding, "See the evidence"),
        *links,
        report_button(analysis, one),
    ]
    remarks = [*finding_remarks(one), html.P(note, className="remark") if note else None]
    title = f"★ {title}" if is_starred else title
    return statement(title, finding.sentence, links, finding_picture(one), *remarks)


def section(view: View, title: str, note: str, shown: list[html.Li], total: int) -> Any:
    """The first few statements of one kind, or nothing if it has none."""
    if not total:
        return None
    further = min(view["listed"] + _MORE, (DECLARED["listed"].bounds or (0, 0))[1])
    footer: list[Any] = [html.Span(f"{len(shown):,} of {total:,}", className="note")]
    if len(shown) < min(total, further):
        footer.insert(0, button_link("Show more", view.link(listed=further), quiet=True))
    parts = [html.H2(title), html.P(note, className="note"), html.Ol(shown)]
    more = html.Div(footer, className="row") if len(shown) < total else None
    return html.Section([*parts, more], className="panel statements")


def without_transactions(analysis: Analysis, purpose: str) -> list[html.Div]:
    """What a page shows in place of its results for rules that came on their own, or nothing."""
    if len(analysis.data):
        return []
    try:
        analysis.fetch(analysis.rules_step).need_transactions(purpose)
    except InputError as error:
        onward = button_link("See the rules", analysis.view.on("rules").link(), quiet=True)
        return [empty_state("No transactions", str(error), onward)]
    return []


def cluster_facts(analysis: Analysis) -> Facts | None:
    """None while there are no clusters, which a page need not wait for."""
    try:
        labels = analysis.fetch(LABEL)
        return Facts(analysis, analysis.fetch(CLUSTER), labels) if len(labels) else None
    except (AtlasError, Unfinished):
        return None


def cluster_name(facts: Facts, cluster: int) -> str:
    return f"{facts.summary.noun.capitalize()} {cluster + 1}: {facts.title(cluster)}"


def cluster_anchor(facts: Facts, cluster: int, text: str = "") -> html.A:
    href = facts.view.on("clusters").link(cluster=cluster + 1)
    return html.A(text or cluster_name(facts, cluster), href=href)
