"""The parts of a theme's card that the page and the report share."""

from itertools import accumulate

from dash import html

from ..core.change_detection.season import Seasons
from ..core.figures.style import cluster_colour
from ..core.summaries.clusters import ClusterSummary
from ..core.summaries.themes import rule_text, without_rules_text
from ..core.theme_search.themes import ItemThemes
from ..core.theme_search.titles import capitalised, readable
from .widgets import chips

_LEADING, _LETTERS = 6, 80


def leading_items(theme: ClusterSummary) -> html.Div:
    """As many as fit on about two lines, and at least two."""
    names = [capitalised(readable(item)) for item in theme.items[:_LEADING]]
    fitting = sum(letters <= _LETTERS for letters in accumulate(len(name) + 3 for name in names))
    return chips(names[: max(fitting, 2)])


def rule_line(themes: ItemThemes, theme: ClusterSummary) -> html.P:
    """The rule that says a theme best."""
    rule = theme.typical_rule
    text = rule_text(themes, rule) if rule else without_rules_text(themes, theme.index)
    return html.P(text, className="note rule-line")


def course(seasons: Seasons | None, theme: int) -> html.Div | None:
    """A theme's share of each month's lines as small bars, which need no script."""
    if seasons is None or not seasons.months:
        return None
    shares = seasons.shares[theme]
    tops, step = 100 - 100 * shares / (shares.max() or 1), 100 / len(shares)
    corners = (
        f"{step * (month + along):.1f}% {height:.0f}%"
        for month, top in enumerate(tops)
        for along, height in ((0, 100), (0, top), (0.8, top), (0.8, 100))
    )
    shape = f"polygon({', '.join(corners)})"
    season = seasons.themes.get(theme)
    bars = html.Span(
        style={"clipPath": shape, "background": cluster_colour(theme)},
        title=f"Its share of all items, from {seasons.months[0]} to {seasons.months[-1]}",
    )
    words = html.B(f"Peaks: {season.name}") if season else html.Small("No clear season")
    return html.Div([bars, words], className="course")
