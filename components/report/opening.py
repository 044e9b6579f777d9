"""The report's first page, for a reader who reads no other."""

from datetime import date
from typing import Any

from dash import html

from ...core.change_detection.change import day_text
from ...core.figures.style import cluster_colour
from ...core.finding_search.finding import percent
from ...core.ground.phrases import counted
from ...core.summaries.changes import change_headlines
from ...core.summaries.drivers import summarise_drivers
from ...core.summaries.findings import NO_CAUSE, summaries
from ...core.summaries.narrowing import narrowed_by
from ...core.summaries.opening import extent, finding_in_short, weights
from ...core.summaries.profiles import summarise_profiles
from ...core.summaries.seasons import season_headlines, season_lead
from ...core.tables.drivers import leak_warning
from ...core.tables.profiles import Profiles
from ..headlines import headline_list
from ..widgets import badge, notices
from .contents import Report

_MOST_THEMES, _MOST_FINDINGS, _MOST_SEASONS = 12, 5, 3


def opening(report: Report) -> html.Div:
    header = [
        html.P(f"Rule Atlas report · {day_text(str(date.today()))}", className="eyebrow"),
        html.H1(report.heading),
        html.P(extent(report.source), className="extent"),
        notices(narrowed_by(report.run), kind="warning"),
    ]
    parts = [
        _drivers(report),
        _themes(report),
        _findings(report),
        _seasons(report),
        _changes(report),
    ]
    return html.Div([html.Header(header), *parts], id="opening")


def _part(title: str, note: str, content: Any) -> html.Div:
    head = html.Header([html.H2(title), html.P(note, className="note")])
    return html.Div([head, content], className="part")


def _themes(report: Report) -> html.Div | None:
    clusters, group = report.clusters, report.group
    if not len(clusters) or (clusters.rules.beat_chance is False and clusters.follows_paper):
        return None
    of_what, shares = weights(report.summary, clusters.rules)
    first = sorted(report.order[:_MOST_THEMES], key=lambda one: -shares[one])
    lines, rates = [], _outcome_rates(report)
    for one in first:
        length = f"{max(shares[one], 0) / (max(shares) or 1):.0%}"
        bar = html.I(style={"width": length, "background": cluster_colour(one)})
        words = html.Span([report.title(one), html.Span(rates.get(one), className="note"), bar])
        lines.append(html.Li([badge(one), words, html.B(percent(max(shares[one], 0)))]))
    title = counted(len(clusters), group)
    which = "" if len(first) == len(clusters) else f"The first {len(first)}. "
    note = f"{which}Each {group}'s share of the {of_what}."
    return _part(title, note, html.Ul(lines, className="themes"))


def _outcome_rates(report: Report) -> dict[int, str]:
    if not isinstance(report.clusters, Profiles):
        return {}
    told = summarise_profiles(report.clusters)
    return {
        one.index: f" · {told.outcome} in {percent(one.rate.share)}"
        for one in told.profiles
        if one.rate
    }


def _drivers(report: Report) -> html.Div | None:
    if report.drivers is None:
        return None
    summary = summarise_drivers(report.drivers)
    lines = [
        _numbered(one.title, counted(one.driver.counted.rows, "row"), percent(one.rate.share))
        for one in summary.leading[:_MOST_FINDINGS]
    ]
    note = summary.lead + (" Each rate allows for the luck of the search." if lines else "")
    leaks = notices(map(leak_warning, report.drivers.leaks), kind="warning")
    return _part(summary.title, note, html.Div([html.Ol(lines, className="leading"), leaks]))


def _numbered(title: str, counts: str, figure: str) -> html.Li:
    return html.Li([html.Span(title), html.Span(counts, className="note"), html.B(figure)])


def _findings(report: Report) -> html.Div:
    found, title = report.findings, "What goes together"
    if found is None:
        return _part(
            title, "These rules were mined elsewhere, and are not tested against chance.", None
        )
    if found.about:
        title = f"What marks {found.about_in_words}"
    if not len(found.together):
        return _part(title, found.summary, None)
    lines = [
        _numbered(one.title, finding_in_short(one.finding), f"{one.finding.estimate[0]}×")
        for one in summaries(found.together[:_MOST_FINDINGS], found.standard)
    ]
    note = (
        f"Of the {report.noun}s with the first, those that have the second too, and how many times "
        f"more that is than by chance. {NO_CAUSE}"
    )
    return _part(title, note, html.Ol(lines, className="leading"))


def _seasons(report: Report) -> html.Div | None:
    if not (report.seasons and report.seasons.has_enough_months):
        return None
    lines = season_headlines(report.seasons, report.titles, _MOST_SEASONS)
    note = "" if lines else season_lead(report.seasons)
    return _part("What is seasonal", note, headline_list(lines))


def _changes(report: Report) -> html.Div | None:
    if not (found := report.changes):
        return None
    return _part(
        "What changed", found.summary, headline_list(change_headlines(found, report.titles))
    )
