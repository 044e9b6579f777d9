"""Figures of value clusters and object clusters."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..data.conditions import all_of
from ..finding_search.finding import percent
from ..ground.memo import remembered
from ..ground.phrases import counted
from ..objects.clusters import ObjectCluster, ObjectClusters
from ..objects.modes import spread
from ..objects.naming import value_texts
from ..objects.ranges import CALENDAR_SPLITS
from ..objects.table import Feature
from ..objects.values import ValueClusters
from .style import (
    ACCENT,
    INK,
    MUTED,
    Sketch,
    axis,
    cluster_colour,
    name_axis,
    plain,
    sketch,
    trace,
    wrapped,
)

MOST_VALUE_CLUSTERS, MOST_OVERLAPS = 20, 40
_BINS, _SATELLITES = 80, 8


class Distribution(NamedTuple):
    """A histogram on an axis from 0 to 1, with the stretch that each shown cluster takes."""

    counts: np.ndarray
    spans: np.ndarray
    ticks: dict[float, str]
    is_log: bool


def shown_clusters(feature: Feature, values: ValueClusters) -> np.ndarray:
    """The largest; those of a number or time in their own order."""
    largest = np.argsort(-values.counts, kind="stable")[:MOST_VALUE_CLUSTERS]
    return np.sort(largest) if feature.is_ordered else largest


@remembered
def distribution(values: ValueClusters, feature: Feature) -> Distribution | None:
    """None where the clusters are not stretches of an axis."""
    settings, numbers = values.settings, feature.numbers
    is_calendar = settings.method == "intervals" and settings.split in CALENDAR_SPLITS
    if settings.method not in ("star", "intervals", "fuzzy") or is_calendar or len(numbers) < 2:
        return None
    is_skewed = np.ptp(numbers) > 25 * spread(numbers, feature.weights)
    is_log = feature.kind == "number" and bool(is_skewed)
    scale = _log_scale(numbers) if is_log else np.asarray
    low, high = scale(numbers[[0, -1]])
    # Whole numbers get a bar each, or the bars would comb.
    step = max(np.diff(scale(numbers)).min(), (high - low) / 1e6)
    steps = round((high - low) / step) + 1
    per_bin = -(-steps // _BINS)
    bins = -(-steps // per_bin)
    width = step * per_bin * bins

    def place(some: np.ndarray) -> np.ndarray:
        return (scale(some) - low + step / 2) / width

    places = place(numbers)
    counts, _ = np.histogram(places, bins, (0, 1), weights=feature.weights)
    spans = np.full((len(shown := shown_clusters(feature, values)), 2), np.nan)
    for span, cluster in zip(spans, shown, strict=True):
        held = values.covering.inverse[cluster]
        if len(held := held[held < feature.size]):
            span[:] = places[held[[0, -1]]] + np.array([-1, 1]) * max(step / width / 2, 0.002)
    marks = _marks(feature, is_log)
    texts = value_texts(feature.kind, numbers, marks)
    return Distribution(counts, spans, dict(zip(place(marks).tolist(), texts, strict=True)), is_log)


def _log_scale(numbers: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """Logarithmic, but straight around 0."""
    smallest = np.abs(numbers[numbers != 0]).min()
    return lambda some: np.arcsinh(some / max(smallest, np.ptp(numbers) / 1e6))


def _marks(feature: Feature, is_log: bool) -> np.ndarray:
    low, high = feature.numbers[[0, -1]]
    if feature.kind == "time":
        return np.linspace(low, high, 4)
    reach = max(high - low, abs(high), abs(low)) if is_log else high - low
    top = math.ceil(math.log10(reach))
    if is_log:
        smallest = np.abs(feature.numbers[feature.numbers != 0]).min()
        powers = 10.0 ** np.arange(top - 5, top + 1)
        marks = np.hstack([-powers[powers >= smallest], 0, powers[powers >= smallest]])
    else:
        step = next(s for s in 10.0**top / np.array([50, 20, 10, 5]) if high - low <= 8 * s)
        marks = (np.arange(10) + low // step) * step
    return marks[(low <= marks) & (marks <= high)]


def value_clusters(feature: Feature, values: ValueClusters) -> Sketch:
    """A bar per cluster: under the histogram it shows the cluster's range, or else its size."""
    shown, drawn = shown_clusters(feature, values), distribution(values, feature)
    names, counts = [values.names[at] for at in shown], values.counts[shown]
    shares = counts / len(feature.codes)
    bars = trace(
        "bar",
        x=shares,
        y=np.arange(len(shown)),
        orientation="h",
        marker={"color": list(map(cluster_colour, range(len(shown))))},
        hovertext=[
            f"{wrapped(n)}<br>{counted(c, 'object')}" for n, c in zip(names, counts, strict=True)
        ],
        hoverinfo="text",
    )
    lanes = 24 * len(shown)
    if drawn is None:
        across = axis("Share of objects", tickformat="~%")
        return sketch([bars], 70 + max(lanes, 110), xaxis=across, yaxis=name_axis(names))

    starts, stops = np.nan_to_num(drawn.spans).T
    bars.update(base=starts, x=stops - starts)
    histogram = trace(
        "bar",
        x=(np.arange(len(drawn.counts)) + 0.5) / len(drawn.counts),
        y=drawn.counts,
        width=1 / len(drawn.counts),
        yaxis="y2",
        marker={"color": MUTED, "line": {"width": 0}},
        hoverinfo="skip",
    )
    bands = [
        {"type": "rect", "x0": start, "x1": stop, "y0": 0, "y1": 1, "yref": "y2 domain"}
        | {"fillcolor": cluster_colour(at), "opacity": 0.22, "line": {"width": 0}, "layer": "below"}
        for at, (start, stop) in enumerate(zip(starts, stops, strict=True))
    ]
    title = plain(f"{feature.name} (log scale)" if drawn.is_log else feature.name)
    ticks = {"tickvals": list(drawn.ticks), "ticktext": list(drawn.ticks.values())}
    labels = [f"{name} ({percent(share)})" for name, share in zip(names, shares, strict=True)]
    split = lanes / (lanes + 190)
    return sketch(
        [histogram, bars],
        lanes + 250,
        xaxis=axis(title, range=[-0.01, 1.01], showgrid=False, **ticks),
        yaxis=name_axis(labels, 44) | {"domain": [0, split]},
        yaxis2=axis(domain=[split + 0.03, 1], tickformat=",~r", anchor="x"),
        shapes=bands,
    )


def star(cluster: ObjectCluster) -> Sketch:
    """The star amid its commonest satellites, each named by how it differs. Area is objects."""
    satellites = cluster.satellites[:_SATELLITES]
    angles = np.pi / 2 - (np.arange(len(satellites)) + 0.5) * 2 * np.pi / max(len(satellites), 4)
    xs, ys = np.cos(angles), np.sin(angles)
    largest = max(one.count for one in (cluster.star, *satellites))
    colour = cluster_colour(cluster.number - 1)

    def marks(described: Any, scale: float, **more: Any) -> dict[str, Any]:
        sizes = [scale * (9 + 26 * math.sqrt(one.count / largest)) for one in described]
        texts = [f"{wrapped(', '.join(one.values))}<br>{one.count:,}" for one in described]
        marker = {"size": sizes, "color": colour, "opacity": 1, "line": {"color": INK}, **more}
        return {"marker": marker, "hovertext": texts, "hoverinfo": "text"}

    spokes = trace(
        "scatter",
        x=[end for x in xs for end in (0, x, None)],
        y=[end for y in ys for end in (0, y, None)],
        mode="lines",
        line={"color": MUTED, "width": 1},
        hoverinfo="skip",
    )
    labels = [
        f"{wrapped(all_of(cluster.differences(one)), 22, 3)}<br>({one.count:,})"
        for one in satellites
    ]
    sides = ["middle right" if x > 0 else "middle left" for x in xs]
    around = trace(
        "scatter",
        x=xs,
        y=ys,
        mode="markers+text",
        text=labels,
        textposition=sides,
        **marks(satellites, 1),
    )
    centre = trace(
        "scatter", x=[0], y=[0], mode="markers", **marks([cluster.star], 1.3, symbol="star")
    )
    return sketch(
        [spokes, around | {"cliponaxis": False, "textfont": {"size": 12}}, centre],
        280,
        xaxis=axis(visible=False, range=[-2.9, 2.9]),
        yaxis=axis(visible=False, range=[-1.2, 1.2]),
    )


def overlaps(found: ObjectClusters) -> Sketch:
    """A dot marks each pair that has rules of its own, and opens them."""
    clusters = found.clusters[:MOST_OVERLAPS]
    shared = found.overlaps[: len(clusters), : len(clusters)]
    shares, numbers = shared / shared.diagonal()[:, None], [str(one.number) for one in clusters]
    names = [f"{one.number}: {wrapped(all_of(one.conditions))}" for one in clusters]
    texts = [
        [f"{percent(share)} of {row}<br>are in {names[at]}" for at, share in enumerate(own)]
        for row, own in zip(names, shares, strict=True)
    ]
    scale = [[0, "rgba(92,124,250,0.04)"], [1, ACCENT]]
    heat = trace(
        "heatmap",
        z=shares,
        zmin=0,
        zmax=1,
        colorscale=scale,
        xgap=1,
        ygap=1,
        text=texts,
        hoverinfo="text",
    )
    heat.update(colorbar={"tickformat": ".0%", "thickness": 10, "outlinewidth": 0})
    pairs = [pair for pair in found.pairs if pair[1] <= len(clusters)]
    cells = [(a - 1, b - 1) for pair in pairs for a, b in (pair, pair[::-1])]
    dots = trace(
        "scatter",
        x=[column for _, column in cells],
        y=[row for row, _ in cells],
        mode="markers",
        marker={"color": INK, "size": 7, "line": {"color": "white", "width": 1}},
        hovertext=[f"{texts[row][column]}<br>Click for their rules" for row, column in cells],
        hoverinfo="text",
        customdata=[f"stage=rules&rules_of={a}%2B{b}" for a, b in pairs for _ in range(2)],
    )
    across = name_axis(numbers, across=True) | {"tickangle": 0, "tickfont": {"size": 11}}
    down = name_axis(numbers) | {"tickfont": {"size": 11}}
    return sketch([heat, dots], max(280, 50 + 17 * len(clusters)), xaxis=across, yaxis=down)
