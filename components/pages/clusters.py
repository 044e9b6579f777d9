"""The Clusters page: a map beside a card for each cluster, or beside the open one."""

from typing import Any

from dash import html

from ...core import Clusters, Labels
from ...core.clustering.algorithms import ALGORITHMS
from ...core.phrases import counted
from ...core.pipeline import CLUSTER, LABEL
from ..analysis import Analysis
from ..controls import control
from ..figures import graph
from ..figures.clusters import MOST_ON_MAP, cluster_map, dendrogram
from ..scope import no_rules, scope_bar, warnings
from ..status import or_status
from ..view import DECLARED
from ..widgets import FIGURE_NAMES, figures_row, heading, panel
from .best_clusters import stars
from .cluster_cards import cards
from .cluster_detail import detail


def draw(analysis: Analysis) -> list[Any]:
    results = or_status(analysis, _results)
    clusters: Clusters | None = analysis.peek(CLUSTER)
    is_theme = clusters and analysis.view["rules"] == "themes" and clusters.rules.beat_chance
    title = counted(len(clusters), "theme" if is_theme else "cluster") if clusters else "Clusters"
    if clusters and not clusters.exact:
        title += " (approximate)"
    return [
        html.Div([heading(title), scope_bar(analysis)], className="title-row"),
        _controls(analysis, clusters),
        html.Div(results, className="stack"),
    ]


def _controls(analysis: Analysis, clusters: Clusters | None) -> html.Div:
    chosen = CLUSTER.arguments(analysis.options)
    labels: Labels | None = analysis.peek(LABEL)
    algorithm = ALGORITHMS[chosen["algorithm"]]
    name = "k" if algorithm.takes_k else "resolution"
    found = clusters and (len(clusters) if algorithm.takes_k else clusters.resolution)
    label = DECLARED[name].label + ("" if chosen[name] else " (suggested)")
    grain = control(
        name, chosen[name] or found or None, also={"algorithm": algorithm.key}, label=label
    )
    return html.Div(
        [
            control("algorithm", algorithm.key),
            control(
                "similarity", chosen["similarity"] if clusters is None else clusters.similarity
            ),
            grain,
            control("labels", analysis.options.get("labels") if labels is None else labels.method),
        ],
        className="toolbar",
    )


def _results(analysis: Analysis) -> Any:
    view, labels, clusters = analysis.view, analysis.fetch(LABEL), analysis.fetch(CLUSTER)
    if not len(clusters):
        return no_rules(analysis, clusters.rules)
    opened = None if view["cluster"] is None else view["cluster"] - 1
    if opened is not None and opened not in clusters.groups:
        opened = None
    best = stars(analysis, clusters)
    if opened is None:
        right = cards(view, clusters, labels, best)
    else:
        right = detail(analysis, clusters, labels, opened)
    left = [*_pictures(clusters, labels, opened, best.kept), _quality(clusters, labels)]
    return [
        warnings(clusters.rules, *clusters.notices, *labels.notices, *clusters.cautions()),
        html.Div([html.Div(left, className="stack"), right], className="atlas"),
    ]


def _pictures(clusters: Clusters, labels: Labels, opened: int | None, kept: list[int]) -> list[Any]:
    note = "Near means similar; area means number of rules. Click one to open it."
    if len(clusters) > MOST_ON_MAP:
        note += f" The first {MOST_ON_MAP} are drawn."
    drawn = graph("map", cluster_map(clusters, labels, opened, set(kept)), "Map of the clusters")
    pictures = [panel("Map", note, drawn)]
    if clusters.tree is not None and len(clusters) > 1:
        tree = graph("tree", dendrogram(clusters, labels), "Dendrogram of the clusters")
        pictures.append(
            panel("Family tree", "Clusters that join further left are more alike.", tree)
        )
    return pictures


def _quality(clusters: Clusters, labels: Labels) -> html.Section:
    separation = f"{clusters.silhouette:.2f}" if len(clusters) > 1 else "–"
    weighted = f"{labels.weighted_identification:.0%} of all rules"
    identified = f"of a cluster's rules match its label best; {weighted}"
    fit = "of a cluster's rules have an item of its label"
    return panel(
        "How far to trust them",
        f"{clusters.adrift:,} of {len(clusters.rules):,} rules share no {clusters.similarity} "
        "with their medoid, the most typical rule of their cluster.",
        figures_row(
            ("Separation (silhouette)", separation, "0 is blurred, 1 is sharp"),
            (FIGURE_NAMES["identification"], f"{labels.identification:.0%}", identified),
            (FIGURE_NAMES["precision"], f"{labels.precision:.0%}", fit),
            (
                FIGURE_NAMES["repetition_frequency"],
                f"{labels.repetition_frequency:.0%}",
                "of label items are in one label only",
            ),
        ),
    )
