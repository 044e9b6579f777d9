"""The report's clusters: the map, and a card for each of the leading ones."""

from typing import Any

from dash import html

from ...core.finding_search.finding import percent, rule_sentence
from ...core.ground.notices import why_empty
from ...core.ground.phrases import counted
from ...core.summaries.clusters import summarise
from ..figures.clusters import cluster_map
from ..figures.style import cluster_colour
from ..widgets import chips, notices
from .contents import Report
from .markup import plot, section

_MOST_ON_MAP, _MOST_OTHERS = 24, 120


def clusters_section(report: Report) -> html.Section:
    clusters, labels, group = report.clusters, report.labels, report.group
    rules, title = clusters.rules, f"The {group}s"
    if not len(clusters):
        return section(
            "clusters", title, ["There are no rules to group. ", why_empty(rules.notices)]
        )
    lead = f"A {group} is a group of rules about the same few items.{report.leeway}"
    if report.worth:
        lead += (
            f" Its value is the whole value of the {report.noun}s that it is in, so the values "
            f"of {group}s overlap."
        )
    if len(report.shown) < len(clusters):
        lead += f" Of the {len(clusters):,}, {len(report.shown)} are described in full."
    mapped = [*report.shown, *report.rest][:_MOST_ON_MAP]
    titles = {one: report.remark(one).name or report.topics.caption(one) for one in mapped}
    drawn = cluster_map(clusters, labels, None, mapped, titles, mapped)
    caption = f"Each circle is a {group}. Near ones are alike, and a larger one has more rules."
    if len(mapped) < len(clusters):
        caption += f" The first {len(mapped)} are drawn."
    return section(
        "clusters",
        title + ("" if clusters.exact else " (approximate)"),
        lead,
        notices(summarise(clusters, labels, report.worth).warnings, kind="warning"),
        plot(drawn, f"Map of the {group}s", caption) if len(clusters) > 1 else None,
        html.Div([_card(report, one) for one in report.shown], className="groups"),
        _others(report),
    )


def _others(report: Report) -> html.Div | None:
    rest = report.rest
    lines = [html.Li([badge(one), html.Span(report.title(one))]) for one in rest[:_MOST_OTHERS]]
    more = [html.Li(f"and {len(rest) - len(lines):,} more")] if len(rest) > len(lines) else []
    parts = [html.H3(f"The other {report.group}s"), html.Ul(lines + more)]
    return html.Div(parts, className="others") if rest else None


def badge(cluster: int) -> html.Span:
    return html.Span(cluster + 1, className="badge", style={"background": cluster_colour(cluster)})


def cluster_link(report: Report, cluster: int) -> Any:
    text: list[Any] = [badge(cluster), report.title(cluster)]
    if cluster in report.shown:
        return html.A(text, href=f"#cluster-{cluster + 1}", className="home")
    return html.Span(text, className="home")


def remark(text: str) -> html.Blockquote | None:
    return html.Blockquote(text) if text else None


def _card(report: Report, cluster: int) -> html.Article:
    one = summarise(report.clusters, report.labels, report.worth)[cluster]
    facts = []
    if one.transactions is not None and one.share is not None:
        facts.append(f"In {counted(one.transactions, report.noun)} ({percent(one.share)})")
    if report.worth and one.value is not None:
        facts.append(f"worth {report.worth.spelled(one.value)}")
    facts.append(counted(one.size, "rule"))
    title = report.title(cluster)
    topic = one.category if report.topics.levels else ""
    return html.Article(
        [
            html.H3([badge(cluster), html.Span(title)]),
            html.P("" if topic in title else f"Category: {topic}", className="note kind"),
            html.P(" · ".join(facts), className="note"),
            chips(one.label.leading),
            html.P(rule_sentence(one.rule, report.noun)) if one.rule else None,
            remark(report.remark(cluster).note),
        ],
        id=f"cluster-{cluster + 1}",
    )
