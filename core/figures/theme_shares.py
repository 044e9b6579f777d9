"""One theme's share of the order lines, by month or by place."""

from collections.abc import Sequence

import numpy as np

from .style import MUTED, Sketch, axis, name_axis, sketch, wrapped

_TITLE = "Share of all items"


def by_month(months: Sequence[str], shares: np.ndarray, overall: float, colour: str) -> Sketch:
    """`months` are such as 2011-03. A dashed line marks the `overall` share."""
    bars = _bars(months, shares, colour) | {"x": [f"{month}-01" for month in months], "y": shares}
    return sketch(
        [bars],
        220,
        xaxis=axis(type="date", tickformat="%b<br>%Y", showgrid=False),
        yaxis=axis(_TITLE, tickformat="~%"),
        shapes=[_line(xref="paper", x0=0, x1=1, y0=overall, y1=overall)],
    )


def by_place(names: Sequence[str], shares: np.ndarray, overall: float, colour: str) -> Sketch:
    return sketch(
        [_bars(names, shares, colour) | {"x": shares, "orientation": "h"}],
        max(220, 60 + 22 * len(names)),
        xaxis=axis(_TITLE, tickformat="~%"),
        yaxis=name_axis(names, 20),
        shapes=[_line(yref="paper", y0=0, y1=1, x0=overall, x1=overall)],
    )


def _bars(names: Sequence[str], shares: np.ndarray, colour: str) -> Sketch:
    texts = [f"{wrapped(name)}: {share:.1%}" for name, share in zip(names, shares, strict=True)]
    return {"type": "bar", "marker": {"color": colour}, "hovertext": texts, "hoverinfo": "text"}


def _line(**place: object) -> Sketch:
    return {"type": "line", "line": {"color": MUTED, "dash": "dash", "width": 1.5}, **place}
