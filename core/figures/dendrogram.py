"""The dendrogram of a clustering by linkage."""

import numpy as np

from ..clustering.clusters import Clusters
from ..clustering.labels import Labels
from ..ground.phrases import shortened
from .style import INK, MUTED, Sketch, axis, cluster_colour, name_axis, sketch, wrapped


def _hover(clusters: Clusters, labels: Labels, cluster: int) -> str:
    label = wrapped(", ".join(labels[cluster].leading), 44)
    return f"<b>Cluster {cluster + 1}</b> · rules: {clusters.sizes[cluster]:,}<br>{label}"


def dendrogram(clusters: Clusters, labels: Labels) -> Sketch:
    """The clusters as leaves, and the distances at which linkage would go on to merge them."""
    assert clusters.tree is not None
    leaves = {one: [one] for one in range(len(clusters))}  # of each branch, by any leaf in it
    joins = []
    for one, two in clusters.tree.pairs.tolist():
        joins.append((leaves[one], leaves[two]))
        leaves.update(dict.fromkeys(merged := leaves[one] + leaves[two], merged))
    order = leaves[0]

    # Merges crowd near distance 1, so the axis starts just below the first of them.
    distances = clusters.tree.distances
    floor = max(0.0, distances[0] - max(0.25 * np.ptp(distances), 0.002))
    tip: dict[tuple[int, ...], tuple[float, float]] = {
        (leaf,): (floor, float(place)) for place, leaf in enumerate(order)
    }
    x: list[float | None] = []
    y: list[float | None] = []
    for (one, two), distance in zip(joins, distances, strict=True):
        (x1, y1), (x2, y2) = tip[tuple(one)], tip[tuple(two)]
        x += [x1, distance, distance, x2, None]
        y += [y1, y1, y2, y2, None]
        tip[tuple(one + two)] = (distance, (y1 + y2) / 2)

    branches = {"x": x, "y": y, "mode": "lines", "line": {"color": MUTED}, "hoverinfo": "skip"}
    dots = {
        "x": [floor] * len(order),
        "y": list(range(len(order))),
        "mode": "markers+text",
        "marker": {"size": 21, "color": [cluster_colour(one) for one in order]},
        "text": [str(one + 1) for one in order],
        "textfont": {"color": INK, "size": 11},
        "hovertext": [_hover(clusters, labels, one) for one in order],
        "hoverinfo": "text",
        "customdata": [f"cluster={one + 1}" for one in order],
    }
    names = name_axis([shortened(", ".join(labels[one].leading), 30) for one in order])
    return sketch(
        [branches, dots], 70 + 25 * len(order), xaxis=axis("Distance", nticks=4), yaxis=names
    )
