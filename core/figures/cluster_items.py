"""Figures of one cluster's items."""

import math
from collections import defaultdict
from typing import Any

import numpy as np

from ..clustering.profile import Profile
from .style import MUTED, Sketch, axis, name_axis, sketch, wrapped

_HEIGHT = 350
_MOST_NODES, _MOST_ARROWS = 8, 10
_ARROW_WIDTHS = (1.2, 2, 2.8)


def item_bars(profile: Profile, colour: str) -> Sketch:
    def bars(name: str, shares: np.ndarray, fill: str, width: float) -> dict[str, Any]:
        texts = [
            f"{wrapped(item)}<br>{name}: {x:.0%}"
            for item, x in zip(profile.items, shares, strict=True)
        ]
        return {
            "type": "bar",
            "x": shares,
            "name": name,
            "orientation": "h",
            "marker": {"color": fill},
            "width": width,
            "hovertext": texts,
            "hoverinfo": "text",
        }

    return sketch(
        [
            bars("This cluster", profile.within, colour, 0.75),
            bars("All rules", profile.overall, "#6C757D", 0.25),
        ],
        min(_HEIGHT, 110 + 40 * len(profile.items)),
        barmode="overlay",
        showlegend=True,
        xaxis=axis("Share of rules", tickformat="~%", rangemode="tozero"),
        yaxis=name_axis(profile.items, 42),
    )


def item_graph(profile: Profile, colour: str) -> Sketch:
    """The commonest items on a ring, with an arrow from a to c for the commonest a ⇒ c patterns."""
    count = min(len(profile.items), _MOST_NODES)
    links, sizes = profile.links[:count, :count], 12 + 20 * np.sqrt(profile.within[:count])
    places = np.exp(1j * (np.pi / 2 - 2 * np.pi * np.arange(count) / count))
    both_ways = np.triu(links + links.T)
    # Each item's strongest tie is drawn, and then the strongest of the rest.
    drawn = {tuple(sorted(pair)) for pair in enumerate((links + links.T).argmax(axis=1))}
    strongest = np.argsort(-both_ways, axis=None, kind="stable")[:_MOST_ARROWS]
    drawn |= set(zip(*np.unravel_index(strongest, links.shape), strict=True))
    paths: dict[float, list[int]] = defaultdict(list)  # a width → the nodes of its arrows
    for a, c in sorted(pair for pair in drawn if both_ways[pair]):
        width = _ARROW_WIDTHS[math.ceil(len(_ARROW_WIDTHS) * both_ways[a, c] / both_ways.max()) - 1]
        for start, end in ((a, c), (c, a)):
            paths[width] += [start, end] if links[start, end] else []
    sides = list(map(_outer_side, places))
    nodes = {
        "type": "scatter",
        "x": places.real,
        "y": places.imag,
        "mode": "markers+text",
        "marker": {"size": sizes, "color": colour, "opacity": 1},
        "text": [
            wrapped(item, 12 if side.startswith("middle") else 17, 3)
            for item, side in zip(profile.items, sides, strict=False)
        ],
        "textposition": sides,
        "textfont": {"size": 12},
        "cliponaxis": False,
        "hovertext": [wrapped(item) for item in profile.items[:count]],
        "hoverinfo": "text",
    }
    arrows = [_arrows(places[path], sizes[path], width) for width, path in paths.items()]
    across, up = axis(visible=False, range=[-2, 2]), axis(visible=False, range=[-1.5, 1.5])
    return sketch([*arrows, nodes], _HEIGHT, xaxis=across, yaxis=up)


def _outer_side(place: complex) -> str:
    if abs(place.imag) < 0.3:
        return "middle right" if place.real > 0 else "middle left"
    return "top center" if place.imag > 0 else "bottom center"


def _arrows(ends: np.ndarray, sizes: np.ndarray, width: float) -> dict[str, Any]:
    """From each even end to the next. Plotly draws annotations ten times as slowly as this."""
    points = np.column_stack([ends[::2], ends[1::2], np.full(len(ends) // 2, complex("nan+nanj"))])
    heads = np.outer(np.ones(len(points)), [0, 7 + 2 * width, 0]).ravel()
    marker = {"symbol": "arrow", "angleref": "previous", "color": MUTED, "opacity": 1}
    return {
        "type": "scatter",
        "x": points.real.ravel(),
        "y": points.imag.ravel(),
        "mode": "lines+markers",
        "line": {"color": MUTED, "width": width},
        "marker": marker
        | {"size": heads, "standoff": sizes[1::2].repeat(3) / 2, "line": {"width": 0}},
        "hoverinfo": "skip",
    }
