"""Themes by month, and what peaks in a part of the year."""

from typing import Any

from dash import html

from ....core import Seasons
from ....core.figures.seasons import themes_by_month
from ....core.pipeline.changes import SEASONS
from ....core.summaries.seasons import SeasonSummary, month_caption, season_lead, season_summaries
from ...analysis import Analysis
from ...figures import graph
from ...figures.findings import share_bars
from ...widgets import empty_state, panel
from ..statements import section, statement
from .differences import cluster_titles, comparison_button, onward_link


def draw(analysis: Analysis) -> Any:
    found: Seasons = analysis.fetch(SEASONS)
    if not found.months:
        return empty_state("No seasons", "The data would have to span several months.")
    view, titles, groups = analysis.view, cluster_titles(analysis), f"{found.group.capitalize()}s"
    parts: list[Any] = [html.P(season_lead(found), role="status")]
    if titles:
        title = f"{groups} by month"
        described = f"{title}, in percent of the {found.theme_nouns}"
        drawn = graph("months", themes_by_month(found, titles), described)
        parts.append(panel(title, month_caption(found), html.Div(drawn, className="by-month")))
    for title, seasons in ((groups, found.of_themes), ("Items", found.of_items)):
        told = season_summaries(found, seasons[: view["listed"]], titles)
        entries = [_entry(analysis, found, one) for one in told]
        parts.append(section(view, f"{title} that have a season", "", entries, len(seasons)))
    return parts


def _entry(analysis: Analysis, found: Seasons, told: SeasonSummary) -> html.Li:
    view, season = analysis.view, told.season
    by = found.data.times and found.data.times.name
    compared = view.link(show=None, by=by, segment=season.period, versus=None, listed=None)
    if season.cluster is None:
        bars = share_bars(("This item", "All items"), season.parts, 1, f"falls in {season.name}")
    else:
        bars = share_bars(("In season", "Otherwise"), season.shares, season.shares[0], season.name)
    onward = [
        onward_link(view, season.cluster, season.item, found.group),
        html.A("What else differs then", href=compared),
        comparison_button(
            analysis, ["season", season.item, season.cluster], told.title, told.sentence, bars
        ),
    ]
    return statement(told.title, told.sentence, onward, bars)
