"""Figures of one cluster's items."""

from typing import Any

import numpy as np

from ..clustering.profile import Profile
from .style import MUTED, Sketch, axis, name_axis, sketch, wrapped

_HEIGHT = 350
_MOST_NODES, _MOST_ARROWS = 8, 10
_ARROW_SIDES = {(True, True): "end+start", (True, False): "end", (False, True): "start"}
_ARROW = {
    "axref": "x",
    "ayref": "y",
    "text": "",
    "arrowcolor": MUTED,
    "arrowhead": 2,
    "startarrowhead": 2,
    "arrowsize": 0.9,
    "startarrowsize": 0.9,
}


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
        xaxis=axis("Share of rules with the item", tickformat="~%", rangemode="tozero"),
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
    arrows = [
        {
            **_ARROW,
            "ax": places[a].real,
            "ay": places[a].imag,
            "x": places[c].real,
            "y": places[c].imag,
            "arrowside": _ARROW_SIDES[bool(links[a, c]), bool(links[c, a])],
            "arrowwidth": 1.2 + 1.6 * both_ways[a, c] / both_ways.max(),
            "startstandoff": sizes[a] / 2 + 2,
            "standoff": sizes[c] / 2 + 2,
        }
        for a, c in sorted(drawn)
        if both_ways[a, c]
    ]
    names = [
        {
            "x": place.real,
            "y": place.imag,
            "text": wrapped(item, 17, 3),
            "showarrow": False,
            "yanchor": "bottom" if place.imag > -0.1 else "top",
            "yshift": size / 2 if place.imag > -0.1 else -size / 2,
            "xshift": 30 * place.real,
            "font": {"size": 12},
        }
        for item, place, size in zip(profile.items, places, sizes, strict=False)
    ]
    nodes = {
        "type": "scatter",
        "x": places.real,
        "y": places.imag,
        "mode": "markers",
        "marker": {"size": sizes, "color": colour, "opacity": 1},
        "hovertext": [wrapped(item) for item in profile.items[:count]],
        "hoverinfo": "text",
    }
    across, up = axis(visible=False, range=[-1.9, 1.9]), axis(visible=False, range=[-1.6, 1.6])
    return sketch([nodes], _HEIGHT, xaxis=across, yaxis=up, annotations=arrows + names)
