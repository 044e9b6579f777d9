"""The report's clusters: the map, and a card for each of the leading ones."""

from typing import Any

from dash import html

from ...core.data.wording import items_words
from ...core.figures.theme_map import theme_map
from ...core.finding_search.finding import percent, rule_sentence
from ...core.ground.notices import why_empty
from ...core.ground.phrases import counted
from ...core.pipeline.changes import SEASONS
from ...core.pipeline.topics import STABILITY
from ...core.summaries.cluster_map import cluster_map
from ...core.summaries.clusters import ClusterSummary, summarise
from ...core.summaries.themes import outside_text, reach_texts, trust_text
from ...core.tables.profiles import Profiles
from ...core.taxonomy.levels import levels_of
from ...core.theme_search.themes import ItemThemes
from ..theme_parts import course, leading_items, rule_line
from ..widgets import badge, chips, notices
from .contents import Report
from .markup import FIGURE_WIDTH, PHONE_WIDTH, plot, section
from .tables import profiles_section

_MOST_OTHERS, _MOST_SUBTHEMES = 120, 6


def clusters_section(report: Report) -> html.Section:
    clusters, labels, group = report.clusters, report.labels, report.group
    if isinstance(clusters, Profiles):
        return profiles_section(report, clusters)
    title = f"The {group}s"
    if not len(clusters):
        why = why_empty(clusters.notices)
        return section(
            "clusters",
            title,
            why or ["There are no rules to group. ", why_empty(clusters.rules.notices)],
        )
    drawn = cluster_map(clusters, labels)
    names = {one: remark.name for one, remark in report.cluster_remarks.items()}
    wide, narrow = (theme_map(drawn, names, width=width) for width in (FIGURE_WIDTH, PHONE_WIDTH))
    return section(
        "clusters",
        title + ("" if clusters.exact else " (approximate)"),
        _lead(report),
        notices(summarise(clusters, labels, report.worth).warnings, kind="warning"),
        plot(wide, f"Map of the {group}s", drawn.legend, narrow) if len(clusters) > 1 else None,
        html.Div([_card(report, one) for one in report.shown], className="groups"),
        _others(report) if report.settings.with_details else None,
    )


def _lead(report: Report) -> str:
    clusters, group = report.clusters, report.group
    if isinstance(clusters, ItemThemes):
        lead = f"A theme is a group of items that go together. {outside_text(clusters)}"
    else:
        lead = f"A {group} is a group of rules about the same few items.{report.leeway}"
        if report.worth:
            lead += (
                f" Its value is the whole value of the {report.noun}s that it is in, so the "
                f"values of {group}s overlap."
            )
    if report.settings.with_details and report.rest:
        lead += f" Of the {len(clusters):,}, {len(report.shown)} are described in full."
    return lead


def _others(report: Report) -> html.Div | None:
    rest = report.rest
    lines = [html.Li([badge(one), html.Span(report.title(one))]) for one in rest[:_MOST_OTHERS]]
    more = [html.Li(f"and {len(rest) - len(lines):,} more")] if len(rest) > len(lines) else []
    parts = [html.H3(f"The other {report.group}s"), html.Ul(lines + more)]
    return html.Div(parts, className="others") if rest else None


def cluster_link(report: Report, cluster: int) -> Any:
    text: list[Any] = [badge(cluster), report.title(cluster)]
    if cluster in report.shown:
        return html.A(text, href=f"#cluster-{cluster + 1}", className="home")
    return html.Span(text, className="home")


def remark(text: str) -> html.Blockquote | None:
    return html.Blockquote(text) if text else None


def _card(report: Report, cluster: int) -> html.Article:
    one, themes = summarise(report.clusters, report.labels, report.worth)[cluster], report.clusters
    parts = (
        _of_theme(report, themes, one) if isinstance(themes, ItemThemes) else _of_rules(report, one)
    )
    heading = html.H3([badge(cluster), html.Span(report.title(cluster))])
    note = remark(report.remark(cluster).note)
    return html.Article([heading, *parts, note], id=f"cluster-{one.number}")


def _of_theme(report: Report, themes: ItemThemes, one: ClusterSummary) -> list[Any]:
    parts = themes.subtheme_titles[one.index][:_MOST_SUBTHEMES]
    return [
        html.P(" · ".join(reach_texts(themes, one.index)), className="note"),
        leading_items(one),
        html.P(f"Subthemes: {'; '.join(parts)}") if len(parts) > 1 else None,
        rule_line(themes, one),
        course(report.run.fetch(SEASONS) if report.data.times else None, one.index),
        html.P(trust_text(report.run.fetch(STABILITY), one.index), className="note"),
    ]


def _of_rules(report: Report, one: ClusterSummary) -> list[Any]:
    facts = []
    if one.transactions is not None and one.share is not None:
        facts.append(f"In {counted(one.transactions, report.noun)} ({percent(one.share)})")
    if report.worth and one.value is not None:
        facts.append(f"worth {report.worth.spelled(one.value)}")
    facts.append(counted(one.size, "rule"))
    is_new = levels_of(report.data) and one.category not in report.title(one.index)
    return [
        html.P(f"Category: {one.category}" if is_new else "", className="note kind"),
        html.P(" · ".join(facts), className="note"),
        chips(items_words(report.data, one.label.leading)),
        html.P(rule_sentence(report.data, one.rule)) if one.rule else None,
    ]
