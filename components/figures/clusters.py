"""Figures of a clustering: the map and the dendrogram."""

import re
import textwrap
from collections.abc import Collection, Mapping

import numpy as np
import plotly.graph_objects as go

from ...core import Clusters, Labels
from ...core.clustering.layout import circles
from ...core.ground.memo import remembered
from ...core.ground.phrases import shortened
from .sketch import Sketch, sketch
from .style import INK, MUTED, axis, cluster_colour, figure, name_axis, plain, wrapped

MOST_ON_MAP = 120
_MAP_PIXELS = 380
_RING = np.exp(2j * np.pi * np.linspace(0, 1, 41))


@remembered
def _circles(clusters: Clusters, drawn: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
    similarity = clusters.mean_similarity[np.ix_(drawn, drawn)]
    return circles(similarity, clusters.sizes[list(drawn)])


def cluster_map(
    clusters: Clusters,
    labels: Labels,
    opened: int | None,
    kept: Collection[int],
    titles: Mapping[int, str] | None = None,
    drawn: Collection[int] = range(MOST_ON_MAP),
) -> Sketch:
    """Clusters that are not `kept` are grey. One with a title shows that, and not its label."""
    numbers = tuple(sorted(one for one in drawn if one < len(clusters)))
    centres, radii = _circles(clusters, numbers)
    low, high = (centres - radii[:, None]).min(axis=0), (centres + radii[:, None]).max(axis=0)
    pixels = radii * _MAP_PIXELS / (high - low).max()

    by_look: dict[tuple[str, bool], list[complex | None]] = {}
    outlines = (centres @ [1, 1j])[:, None] + radii[:, None] * _RING
    for cluster, ring in zip(numbers, outlines.round(4).tolist(), strict=True):
        look = (cluster_colour(cluster if cluster in kept else -1), cluster == opened)
        by_look.setdefault(look, []).extend([*ring, None])
    discs = [
        {
            "type": "scatter",
            "x": [None if point is None else point.real for point in rings],
            "y": [None if point is None else point.imag for point in rings],
            "mode": "lines",
            "fill": "toself",
            "fillcolor": colour,
            "line": {"width": 6 * is_open, "color": "#4263EB", "simplify": False},
            "hoverinfo": "skip",
        }
        for (colour, is_open), rings in by_look.items()
    ]
    captions = [
        _caption(one, (titles or {}).get(one, ""), labels[one].leading, radius)
        for one, radius in zip(numbers, pixels, strict=True)
    ]
    targets = {
        "type": "scatter",
        "x": centres[:, 0],
        "y": centres[:, 1],
        "mode": "markers+text",
        "marker": {"size": 2 * pixels, "opacity": 0},
        "text": captions,
        "textfont": {"color": INK, "size": np.clip(pixels * 0.3, 9, 11.5)},
        "hovertext": [_hover(clusters, labels, one) for one in numbers],
        "hoverinfo": "text",
        "customdata": [f"cluster={one + 1}" for one in numbers],
    }
    pad = 0.02 * (high - low).max()
    across, up = ([start - pad, end + pad] for start, end in zip(low, high, strict=True))
    return sketch(
        [*discs, targets],
        _MAP_PIXELS + 40,
        xaxis=axis(visible=False, range=across, constrain="domain"),
        yaxis=axis(visible=False, range=up, constrain="domain", scaleanchor="x"),
    )


def _caption(cluster: int, title: str, items: tuple[str, ...], radius: float) -> str:
    """The cluster's number, and as much of its title or label as fits in its circle."""
    width = max(int(radius / (4.4 if (title or items[0]).isupper() else 3.8)), 1)
    line_count = int(1.5 * radius - 16) // 15 if width >= 6 else 0
    texts = textwrap.wrap(title, width, break_long_words=False) or items
    lines = [plain(_fitted(text, width)) for text in texts[:line_count]]
    return "<br>".join([f"<b>{cluster + 1}</b>", *lines])


def _fitted(item: str, width: int) -> str:
    """Whole words where any fit. Of column=value, the value says more."""
    name = item if len(item) <= width else item.split("=", 1)[-1]
    words = re.match(rf".{{3,{width}}}(?<=\w)\b", name) if 3 <= width < len(name) else None
    return words[0] if words else shortened(name, width)


def _hover(clusters: Clusters, labels: Labels, cluster: int) -> str:
    label = wrapped(", ".join(labels[cluster].leading), 44)
    return f"<b>Cluster {cluster + 1}</b> · rules: {clusters.sizes[cluster]:,}<br>{label}"


def dendrogram(clusters: Clusters, labels: Labels) -> go.Figure:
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

    branches = go.Scatter(x=x, y=y, mode="lines", line_color=MUTED, hoverinfo="skip")
    dots = go.Scatter(
        x=[floor] * len(order),
        y=list(range(len(order))),
        mode="markers+text",
        marker={"size": 21, "color": [cluster_colour(one) for one in order]},
        text=[str(one + 1) for one in order],
        textfont={"color": INK, "size": 11},
        hovertext=[_hover(clusters, labels, one) for one in order],
        hoverinfo="text",
        customdata=[f"cluster={one + 1}" for one in order],
    )
    names = name_axis([shortened(", ".join(labels[one].leading), 30) for one in order])
    return figure(
        [branches, dots], 70 + 25 * len(order), xaxis=axis("Distance", nticks=4), yaxis=names
    )
