"""A table's profiles by area, and the drivers of its outcome."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..finding_search.finding import percent
from ..summaries.drivers import DriversSummary, interval_text
from ..summaries.profiles import ProfilesSummary
from .style import ACCENT, INK, MUTED, Sketch, axis, cluster_colour, plain, sketch, wrapped

_LINE, _LETTERS = 17, 34  # pixels for a line of text; letters that fit on a phone
_LOWEST, _HIGHEST = 440, 900
_SHADE = "rgba(0,0,0,0.22)"


def profile_areas(
    summary: ProfilesSummary, names: Mapping[int, str] | None = None, opened: int | None = None
) -> Sketch:
    """A band for each profile, as high as it has rows. Its shaded part has the outcome."""
    profiles = summary.profiles
    shares = np.array([one.rows for one in profiles]) / sum(one.rows for one in profiles)
    titles = [f"{one.index + 1}. {(names or {}).get(one.index) or one.title}" for one in profiles]
    needed = [_LINE * (wrapped(title, _LETTERS).count("<br>") + 1) + 10 for title in titles]
    height = int(np.clip(np.max(needed / shares), _LOWEST, _HIGHEST))
    lines = np.maximum((shares * height - 8) // _LINE, 1).astype(int).tolist()
    captions = [
        f"<b>{wrapped(title, _LETTERS, most)}</b>"
        + (f"<br>{one.size}" if room > want + _LINE else "")
        for one, title, most, room, want in zip(
            profiles, titles, lines, shares * height, needed, strict=True
        )
    ]
    rates = [one.rate.share if one.rate else 0 for one in profiles]
    middles = (np.cumsum(shares) - shares / 2).tolist()
    band = {
        "type": "bar",
        "orientation": "h",
        "y": middles,
        "width": np.maximum(shares - 3 / height, 1 / height).tolist(),
    }
    fill = {
        "color": [cluster_colour(one.index) for one in profiles],
        "line": {"color": ACCENT, "width": [4 if one.index == opened else 0 for one in profiles]},
    }
    whole = {
        "x": [1] * len(profiles),
        "marker": fill,
        "hoverinfo": "text",
        "hovertext": [
            f"{wrapped(title)}<br>{one.size}" for title, one in zip(titles, profiles, strict=True)
        ],
        "customdata": [f"cluster={one.index + 1}" for one in profiles],
    }
    shaded = {"x": rates, "base": [1 - rate for rate in rates], "marker": {"color": _SHADE}}
    words = {"type": "scatter", "mode": "text", "y": middles, "textfont": {"color": INK}}
    figures = [f"<b>{percent(one.rate.share)}</b>" if one.rate else "" for one in profiles]
    unhovered: list[dict[str, Any]] = [
        band | shaded,
        words | {"x": [0.025] * len(profiles), "text": captions, "textposition": "middle right"},
        words | {"x": [0.985] * len(profiles), "text": figures, "textposition": "middle left"},
    ]
    traces = [band | whole, *(trace | {"hoverinfo": "skip"} for trace in unhovered)]
    return sketch(
        traces,
        height,
        barmode="overlay",
        margin={"l": 0, "r": 0, "t": 8, "b": 0},
        xaxis=axis(visible=False, range=[0, 1]),
        yaxis=axis(visible=False, range=[1, 0]),
    )


def driver_rates(summary: DriversSummary) -> Sketch:
    """A bar for each driver's rate with its interval, against the rate of all rows."""
    drivers, usual = summary.drivers, summary.overall.share
    places, rates = list(range(len(drivers))), [one.rate for one in drivers]
    bars = {
        "type": "bar",
        "orientation": "h",
        "y": places,
        "x": [rate.share for rate in rates],
        "marker": {"color": [ACCENT if one.holds else MUTED for one in drivers]},
        "error_x": {
            "array": [rate.interval[1] - rate.share for rate in rates],
            "arrayminus": [rate.share - rate.interval[0] for rate in rates],
        },
        "hoverinfo": "text",
        "hovertext": [f"{percent(rate.share)} ({interval_text(rate)})" for rate in rates],
    }
    line = {"type": "line", "x0": usual, "x1": usual, "y0": 0, "y1": 1, "yref": "paper"}
    return sketch(
        [bars],
        80 + 56 * len(drivers),
        shapes=[line | {"line": {"color": MUTED, "dash": "dash"}}],
        xaxis=axis(
            plain(f"Rate of {summary.outcome}; dashed: all rows"),
            tickformat=".0%",
            rangemode="tozero",
        ),
        yaxis=axis(
            tickvals=places,
            ticktext=[wrapped(f"{one.number}. {one.title}", _LETTERS, 3) for one in drivers],
            autorange="reversed",
            showgrid=False,
        ),
    )
