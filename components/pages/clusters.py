"""The Clusters page: a map beside a card for each cluster, or beside the open one."""

from typing import Any

from dash import html

from ...core import Clusters, Labels
from ...core.clustering.algorithms import ALGORITHMS
from ...core.pipeline import CLUSTER, LABEL
from ..analysis import Analysis
from ..controls import control
from ..figures import graph
from ..figures.clusters import MOST_ON_MAP, cluster_map, dendrogram
from ..scope import no_rules, scope_bar, warnings
from ..status import or_status
from ..view import View
from ..widgets import counted, figures_row, heading, panel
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
    if algorithm.takes_k:
        suggested = {} if chosen["k"] else {"label": "Clusters (suggested)"}
        k = chosen["k"] or (len(clusters) if clusters else None)
        grain = control(
            "k", k, also={"algorithm": algorithm.key}, placeholder="Suggest", **suggested
        )
    else:
        grain = control("resolution", chosen["resolution"])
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
    right = (
        cards(view, clusters, labels) if opened is None else detail(view, clusters, labels, opened)
    )
    left = [*_pictures(view, clusters, labels, opened), _quality(clusters, labels)]
    return [
        warnings(
            analysis, clusters.rules, *clusters.notices, *labels.notices, *clusters.cautions()
        ),
        html.Div([html.Div(left, className="stack"), right], className="atlas"),
    ]


def _pictures(view: View, clusters: Clusters, labels: Labels, opened: int | None) -> list[Any]:
    def link(cluster: int) -> str:
        return view.link(cluster=cluster + 1)

    note = "Near means similar; area means number of rules. Click one to open it."
    if len(clusters) > MOST_ON_MAP:
        note += f" The first {MOST_ON_MAP} are drawn."
    drawn = graph("map", cluster_map(clusters, labels, opened, link), "Map of the clusters")
    pictures = [panel("Map", note, drawn)]
    if clusters.tree is not None and len(clusters) > 1:
        tree = graph("tree", dendrogram(clusters, labels, link), "Dendrogram of the clusters")
        pictures.append(
            panel("Family tree", "Clusters that join further left are more alike.", tree)
        )
    return pictures


def _quality(clusters: Clusters, labels: Labels) -> html.Section:
    separation = f"{clusters.silhouette:.2f}" if len(clusters) > 1 else "–"
    weighted = f"{labels.weighted_identification:.0%} of all rules"
    identified = f"of a cluster's rules match its label best; {weighted}"
    return panel(
        "How far to trust them",
        "",
        figures_row(
            ("Separation", separation, "silhouette: 0 is blurred, 1 is sharp"),
            ("Identification", f"{labels.identification:.0%}", identified),
            (
                "Coverage",
                f"{labels.precision:.0%}",
                "of a cluster's rules have an item of its label (P)",
            ),
            (
                "Uniqueness",
                f"{labels.repetition_frequency:.0%}",
                "of label items are in one label only (RF)",
            ),
        ),
    )
