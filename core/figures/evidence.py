"""A rule over time."""

import numpy as np

from ..statistics.chance import share_interval
from ..statistics.periods import Periods
from .style import ACCENT, MUTED, Sketch, axis, sketch, trace

_BAND = "rgba(92,124,250,0.18)"


def course(periods: Periods, left: np.ndarray, right: np.ndarray) -> Sketch:
    """Above, how often the rule is right, with its interval. Below, how often it occurs."""
    n, n_a, n_b, n_ab = (periods.tally(x) for x in (slice(None), left, right, left & right))
    starts, met = np.datetime_as_string(periods.starts), n_a > 0
    low, high = share_interval(n_ab[met], n_a[met])
    band = trace(
        "scatter",
        x=[*starts[met], *starts[met][::-1]],
        y=[*high, *low[::-1]],
        fill="toself",
        fillcolor=_BAND,
        mode="none",
        hoverinfo="skip",
        showlegend=False,
    )
    confidence = trace(
        "scatter",
        x=starts[met],
        y=n_ab[met] / n_a[met],
        name="How often the rule holds",
        mode="lines+markers",
        line={"color": ACCENT},
        text=[
            f"{a}: {b:,} of {c:,}" for a, b, c in zip(starts[met], n_ab[met], n_a[met], strict=True)
        ],
        hovertemplate="%{text} (%{y:.0%})<extra></extra>",
    )
    base_rate = trace(
        "scatter",
        x=starts,
        y=n_b / n,
        name="Its right side in all the data",
        mode="lines",
        line={"color": MUTED, "dash": "dot"},
        hovertemplate="%{y:.1%} of all<extra></extra>",
    )
    supporting = trace(
        "bar",
        x=starts,
        y=n_ab,
        yaxis="y2",
        marker={"color": ACCENT},
        showlegend=False,
        hovertemplate="%{x}: %{y:,} supporting<extra></extra>",
    )
    return sketch(
        [band, confidence, base_rate, supporting],
        290,
        showlegend=True,
        xaxis=axis(type="date", anchor="y2", showgrid=False),
        yaxis=axis("Share", tickformat=".0%", rangemode="tozero", domain=[0.36, 1]),
        yaxis2=axis("Cases", domain=[0, 0.28], nticks=3),
    )
