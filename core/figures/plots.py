"""Which figure a result's `.plot()` gives."""

from functools import singledispatch
from typing import Any

from ..change_detection.season import Seasons
from ..clustering.clusters import Clusters
from ..clustering.comparison import Comparison
from ..data.rules import Rules
from ..data.transactions import Transactions
from ..finding_search.finding import FindingList
from ..finding_search.search import Findings
from ..ground import hooks
from ..measures.correlation import Correlation
from ..measures.graph_layout import graph_positions
from ..pipeline.themes import Themes
from ..summaries.cluster_map import cluster_map
from ..summaries.drivers import summarise_drivers
from ..summaries.outlines import numbered
from ..summaries.profiles import summarise_profiles
from ..tables.drivers import Drivers
from ..tables.profiles import Profiles
from . import measure_graph, theme_map
from .comparison import precision_by_repetition
from .data import item_frequencies
from .finding_ratios import seen_and_expected
from .rules import support_by_confidence
from .seasons import themes_by_month
from .style import Sketch, sketch, to_plotly
from .tables import driver_rates, profile_areas


@hooks.plot.implement
def plot(result: Any) -> Any:
    """On a page the style sheet colours the text, so here it needs a white ground."""
    figure = to_plotly(_figure(result) or _nothing())
    figure.update_layout(paper_bgcolor="white", plot_bgcolor="white")
    return figure.update_xaxes(gridcolor="#E9ECEF").update_yaxes(gridcolor="#E9ECEF")


def _nothing() -> Sketch:
    return sketch([], 80, annotations=[{"text": "There is nothing to draw.", "showarrow": False}])


def _as_wide_as(drawn: Sketch, width: int) -> Sketch:
    """For a figure whose texts are fitted to one width."""
    return drawn | {"layout": drawn["layout"] | {"width": width}}


@singledispatch
def _figure(result: Any) -> Sketch | None:
    raise TypeError(f"{type(result).__name__} has no figure")


@_figure.register
def _(data: Transactions) -> Sketch | None:
    return item_frequencies(data) if len(data) else None


@_figure.register
def _(rules: Rules) -> Sketch | None:
    return support_by_confidence(rules) if len(rules) else None


@_figure.register
def _(clusters: Clusters) -> Sketch | None:
    return _figure(Themes(clusters, clusters.label()))


@_figure.register
def _(found: Themes) -> Sketch | None:
    if not len(found.clusters):
        return None
    if isinstance(found.clusters, Profiles):
        return profile_areas(summarise_profiles(found.clusters))
    return _as_wide_as(theme_map.theme_map(cluster_map(*found)), theme_map.WIDTH)


@_figure.register
def _(found: FindingList) -> Sketch | None:
    return seen_and_expected(found) if len(found) else None


@_figure.register
def _(found: Findings) -> Sketch | None:
    return _figure(found.together)


@_figure.register
def _(found: Drivers) -> Sketch | None:
    return driver_rates(summarise_drivers(found)) if len(found) else None


@_figure.register
def _(found: Seasons) -> Sketch | None:
    titles = numbered(found.group, len(found.shares))
    return themes_by_month(found, titles) if found.shares.size else None


@_figure.register
def _(correlation: Correlation) -> Sketch:
    drawn = measure_graph.measure_graph(correlation, graph_positions(correlation))
    return _as_wide_as(drawn, measure_graph.WIDTH + 140)


@_figure.register
def _(comparison: Comparison) -> Sketch | None:
    return precision_by_repetition(comparison, lambda _trial: "") if comparison.rows else None
