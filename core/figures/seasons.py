"""Themes by month."""

from collections.abc import Sequence

import numpy as np

from ..change_detection.season import MONTH_NAMES, Seasons
from ..finding_search.finding import percent
from ..ground.phrases import shortened
from ..theme_search.titles import SEPARATOR
from .style import Sketch, name_axis, plain, sketch

_MOST_THEMES = 15
_WIDTH, _NARROW_WIDTH = 34, 17  # of a title, in letters
_MOST_MONTHS, _MOST_WITH_FIGURES = 36, 15
_SHADES = [
    [0, "rgba(92,124,250,0.04)"],
    [0.3, "rgba(92,124,250,0.16)"],
    [1, "rgba(92,124,250,0.8)"],
]


def themes_by_month(found: Seasons, titles: Sequence[str], is_narrow: bool = False) -> Sketch:
    """A heat map of shares. The shade sets a month against the theme's usual one."""
    shares, months = found.shares[:_MOST_THEMES, -_MOST_MONTHS:], found.months[-_MOST_MONTHS:]
    usual = np.median(shares, axis=1, keepdims=True)
    usual = np.maximum(usual, shares.max(axis=1, keepdims=True) / 4 + 1e-9)
    names = [f"{number}. {title}" for number, title in enumerate(titles[: len(shares)], 1)]
    heat = {
        "type": "heatmap",
        "z": (shares / usual).round(2).tolist(),
        "zmin": 0.6,
        "zmax": 2,
        "colorscale": _SHADES,
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "text": [[f"{100 * share:.0f}" for share in row] for row in shares],
        "texttemplate": "%{text}" if len(months) <= _MOST_WITH_FIGURES else "",
        "textfont": {"size": 11, "color": "#1A1B1E"},
        "hovertext": [
            [
                f"{plain(name)}<br>{month}: {percent(share)} of {found.theme_nouns}"
                for month, share in zip(months, row, strict=True)
            ]
            for name, row in zip(names, shares, strict=True)
        ],
        "hoverinfo": "text",
    }
    step = (1 if len(months) <= _MOST_WITH_FIGURES else 3) * (2 if is_narrow else 1)
    width = _NARROW_WIDTH if is_narrow else _WIDTH
    across = name_axis(months, across=True) | {
        "tickvals": list(range(0, len(months), step)),
        "ticktext": _ticks(months[::step]),
        "tickangle": 0,
        "tickfont": {"size": 11},
    }
    return sketch(
        [heat],
        48 + 27 * len(shares),
        xaxis=across,
        yaxis=name_axis([_short(name, width) for name in names], width),
    )


def _short(name: str, width: int) -> str:
    """As many whole parts of a title as fit."""
    while len(name) > width and SEPARATOR in name:
        name = name.rpartition(SEPARATOR)[0]
    return shortened(name, width)


def _ticks(months: Sequence[str]) -> list[str]:
    """Each month's name, with the year where that changes."""
    return [
        MONTH_NAMES[int(month[-2:]) - 1][:3]
        + ("" if month[:-3] == last[:-3] else f"<br>{month[:-3]}")
        for last, month in zip(["", *months], months, strict=False)
    ]
