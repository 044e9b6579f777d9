"""The graph and the heat map of the correlations between measures."""

from itertools import product

import numpy as np

from ..data.formulas.catalogue import MEASURES
from ..measures.correlation import Correlation
from .links import pair_change
from .style import (
    INK,
    Sketch,
    axis,
    cluster_colour,
    colour_scale,
    name_axis,
    sketch,
    trace,
    wrapped,
)

# The graph is laid out in pixels at its narrowest; the style sheet keeps it at least this wide.
WIDTH, HEIGHT = 660, 680
_NAME_WIDTH, _CHARACTER, _LINE = 17, 6.3, 14  # characters; pixels; pixels
_LABEL = complex(24, 12)
_BESIDE = np.array([12j, -12j, 18j, -18j])  # for an edge too short to carry its label
_ACROSS_NAME = np.linspace(-0.4, 0.4, 5)
_ALONG = np.linspace(0, 1, 41)
_FROM_MIDDLE = np.argsort(abs(_ALONG - 0.5), kind="stable")


def family_colours(correlation: Correlation) -> dict[str, str]:
    """Measures that stand alone are grey."""
    return {
        key: cluster_colour(number if len(family.measures) > 1 else -1)
        for number, family in enumerate(correlation.clusters)
        for key in family.measures
    }


def r_text(r: float) -> str:
    return "r is undefined" if np.isnan(r) else f"r = {r:.3f}"


def measure_graph(correlation: Correlation, layout: np.ndarray) -> Sketch:
    keys, colours = correlation.keys, family_colours(correlation)
    places = layout @ [WIDTH, HEIGHT * 1j]
    names = [wrapped(MEASURES[key].label, _NAME_WIDTH) for key in keys]
    lines = [name.split("<br>") for name in names]
    boxes = [complex(_CHARACTER * max(map(len, text)) + 8, _LINE * len(text) + 6) for text in lines]

    edges = sorted(correlation.strongly_positive, key=lambda edge: -edge.r)
    curves = [
        _curve(places[keys.index(edge.first)], places[keys.index(edge.second)]) for edge in edges
    ]
    spots, is_free = _label_spots(curves, list(places), boxes)
    strokes = []
    for colour in dict.fromkeys(colours[edge.first] for edge in edges):
        own = [
            curve[::5]
            for curve, edge in zip(curves, edges, strict=True)
            if colours[edge.first] == colour
        ]
        path = np.concatenate([[*curve, complex(np.nan, np.nan)] for curve in own]).round(1)
        line = {"color": colour, "width": 1.2, "shape": "spline"}
        strokes.append(
            trace("scatter", x=path.real, y=path.imag, mode="lines", line=line, hoverinfo="skip")
        )
    edge_labels = trace(
        "scatter",
        x=spots.real,
        y=spots.imag,
        mode="markers+text",
        marker={"size": 16, "opacity": 0},
        text=[
            f"{edge.r:.2f}".lstrip("0") if free else ""
            for edge, free in zip(edges, is_free, strict=True)
        ],
        textfont={"size": 10},
        hovertext=[_pair_text(correlation, edge.first, edge.second) for edge in edges],
        hoverinfo="text",
        customdata=[pair_change(edge.first, edge.second) for edge in edges],
    )
    # A name is wider than a marker, so several lie along it.
    targets = (places[:, None] + np.outer(np.real(boxes), _ACROSS_NAME)).ravel().round(1)
    of_target = np.repeat(keys, len(_ACROSS_NAME)).tolist()
    nodes = trace(
        "scatter",
        x=targets.real,
        y=targets.imag,
        mode="markers",
        marker={"size": 30, "opacity": 0},
        hovertext=[wrapped(MEASURES[key].help, 44) for key in of_target],
        hoverinfo="text",
        customdata=[f"family={key}" for key in of_target],
    )
    pills = [
        {"x": place.real, "y": place.imag, "text": name, "bgcolor": colours[key], "borderpad": 2}
        | {"showarrow": False, "font": {"size": 11, "color": INK}}
        for key, name, place in zip(keys, names, places, strict=True)
    ]
    across, up = axis(visible=False, range=[0, WIDTH]), axis(visible=False, range=[0, HEIGHT])
    return sketch(
        [*strokes, edge_labels, nodes], HEIGHT + 16, xaxis=across, yaxis=up, annotations=pills
    )


def _curve(start: complex, end: complex) -> np.ndarray:
    """A slight bow, so that an edge is not hidden behind the measures in line with it."""
    return start + (end - start) * (_ALONG + 0.3j * _ALONG * (1 - _ALONG))


def _label_spots(
    curves: list[np.ndarray], centres: list[complex], sizes: list[complex]
) -> tuple[np.ndarray, list[bool]]:
    """A point on each curve for its label, and whether the label is clear of everything there."""
    spots, is_free = np.empty(len(curves), complex), [False] * len(curves)
    for index in np.argsort([abs(curve[-1] - curve[0]) for curve in curves], kind="stable"):
        choices = curves[index][_FROM_MIDDLE]
        choices = np.append(choices, choices[0] + _BESIDE)
        offsets, room = choices[:, None] - centres, (np.array(sizes) + _LABEL) / 2
        clear = ((abs(offsets.real) > room.real) | (abs(offsets.imag) > room.imag)).all(axis=1)
        spots[index], is_free[index] = choices[clear.argmax()], bool(clear.any())
        if is_free[index]:
            centres, sizes = [*centres, spots[index]], [*sizes, _LABEL]
    return spots, is_free


def _pair_text(correlation: Correlation, first: str, second: str) -> str:
    value = r_text(correlation.pair(first, second).r)
    return f"{MEASURES[first].label}<br>{MEASURES[second].label}<br><b>{value}</b>"


def heat_map(correlation: Correlation) -> Sketch:
    order = correlation.order
    rows = [correlation.keys.index(key) for key in order]
    pairs, shape = list(product(order, order)), (len(order), len(order))
    cells = trace(
        "heatmap",
        z=correlation.r[np.ix_(rows, rows)].astype(np.float32),
        zmin=-1,
        zmax=1,
        colorscale=colour_scale(["#B35806", "#FDB863", "#F7F7F7", "#92C5DE", "#2166AC"]),
        colorbar={"orientation": "h", "thickness": 10, "outlinewidth": 0, "y": 1, "ypad": 4},
        hovertext=np.reshape([_pair_text(correlation, *pair) for pair in pairs], shape).tolist(),
        hoverinfo="text",
        customdata=np.reshape([pair_change(*pair) for pair in pairs], shape).tolist(),
    )
    outlines = []
    for family in correlation.clusters:
        if len(family.measures) > 1:
            start = min(map(order.index, family.measures)) - 0.5
            end = start + len(family.measures)
            outlines.append(
                {
                    "type": "rect",
                    "x0": start,
                    "y0": start,
                    "x1": end,
                    "y1": end,
                    "line": {"color": INK},
                }
            )
    labels = [MEASURES[key].label for key in order]
    names = name_axis(labels, 26) | {"tickfont": {"size": 10}}
    across = name_axis(labels, 26, across=True) | {"tickangle": -90, "tickfont": {"size": 9}}
    return sketch([cells], HEIGHT + 16, xaxis=across, yaxis=names, shapes=outlines)
