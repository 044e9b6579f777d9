"""Figures of the measures' values: scatter plots and distributions."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np

from ..data.formulas.catalogue import MEASURES
from ..data.rules import Rules
from ..data.wording import rule_words
from ..ground.phrases import counted
from ..measures.study import Study
from .links import pair_change, rule_change
from .style import (
    ACCENT,
    MARKS,
    MUTED,
    Sketch,
    axis,
    colour_scale,
    name_axis,
    sketch,
    trace,
    wrapped,
)

_MATRIX_CELLS = 480  # across the whole scatter matrix
_PANEL_COLUMNS, _PANEL_HEIGHT = 4, 170


def _finite_pair(study: Study, first: str, second: str) -> tuple[np.ndarray, ...]:
    x, y = study.sample.values[first], study.sample.values[second]
    both = np.isfinite(x) & np.isfinite(y)
    return x[both], y[both], study.sample.rows[both]


def pair_scatter(study: Study, rules: Rules, first: str, second: str) -> Sketch:
    x, y, rows = _finite_pair(study, first, second)
    spelled = rules.spelled(rows)
    points = trace(
        "scatter",
        x=x.astype(np.float32),
        y=y.astype(np.float32),
        mode="markers",
        marker={"size": 6, "opacity": 0.55, "color": ACCENT},
        hovertext=[wrapped(rule_words(rules.data, rule), most_lines=3) for rule in spelled],
        customdata=list(map(rule_change, spelled)),
        hoverinfo="text",
    )
    return sketch(
        [points], 400, xaxis=axis(MEASURES[first].label), yaxis=axis(MEASURES[second].label)
    )


def scatter_matrix(study: Study, keys: Sequence[str]) -> Sketch:
    """Scatter plots below the diagonal and r above it, drawn as one picture of small cells."""
    side = min(_MATRIX_CELLS // len(keys), 90)
    picture = np.zeros((len(keys) * side,) * 2, np.uint8)
    spots = []
    for (column, first), (row, second) in combinations(enumerate(keys), 2):
        x, y, _ = _finite_pair(study, first, second)
        across, up = (_cells(values, side - 3) for values in (x, y))
        picture[(row + 1) * side - 2 - up, column * side + 1 + across] = 1
        r, change = study.correlation.pair(first, second).r, pair_change(first, second)
        names = f"{MEASURES[first].label}<br>{MEASURES[second].label}"
        spots += [(column, row, "", names, change), (row, column, f"{r:.2f}", names, change)]
    columns, rows, texts, hovers, changes = zip(*spots, strict=True)
    cells = trace(
        "heatmap",
        z=picture,
        x0=0.5 / side - 0.5,
        y0=0.5 / side - 0.5,
        dx=1 / side,
        dy=1 / side,
        colorscale=colour_scale(["rgba(0,0,0,0)", ACCENT]),
        showscale=False,
        hoverinfo="skip",
    )
    targets = trace(
        "scatter",
        x=columns,
        y=rows,
        mode="markers+text",
        marker={"size": 600 / len(keys), "opacity": 0},
        text=texts,
        textfont={"size": 12 if len(keys) < 20 else 9},
        hovertext=hovers,
        hoverinfo="text",
        customdata=changes,
    )
    borders = {"tickvals": np.arange(len(keys) + 1) - 0.5, "showgrid": True, "gridcolor": MUTED}
    labels = [MEASURES[key].label for key in keys]
    names_across, names_down = (
        name_axis(labels, across=way) | {"minor": borders} for way in (True, False)
    )
    return sketch(
        [cells, targets], min(300 + 45 * len(keys), 950), xaxis=names_across, yaxis=names_down
    )


def _cells(values: np.ndarray, last: int) -> np.ndarray:
    if not len(values):
        return np.empty(0, int)
    return np.rint((values - values.min()) / (np.ptp(values) or 1) * last).astype(int)


def distributions(study: Study, keys: Sequence[str]) -> Sketch:
    """Per measure, its histogram scaled to the tallest bar, and the share of rules at or above."""
    columns = min(_PANEL_COLUMNS, len(keys))
    rows = -(-len(keys) // columns)
    traces: list[Any] = []
    axes, titles = {}, []
    for index, key in enumerate(keys):
        found, (row, column) = study.distributions[key], divmod(index, columns)
        number = index + 1 if index else ""
        on = {"xaxis": f"x{number}", "yaxis": f"y{number}", "showlegend": not traces}
        across = [(column + 0.16) / columns, (column + 0.98) / columns]
        up = [1 - (row + 0.82) / rows, 1 - (row + 0.18) / rows]
        titles.append(
            {
                "x": across[0],
                "y": up[1],
                "text": f"<b>{MEASURES[key].label}</b>",
                "showarrow": False,
            }
            | {"xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom"}
        )
        axes[f"xaxis{number}"] = axis(domain=across, anchor=on["yaxis"], nticks=5, automargin=False)
        axes[f"yaxis{number}"] = axis(
            domain=up, anchor=on["xaxis"], range=[0, 1.05], tickformat="~%", dtick=0.5
        )
        if not found.finite:
            continue
        traces += [
            trace(
                "bar",
                x=(found.edges[:-1] + found.edges[1:]) / 2,
                y=found.counts / found.counts.max(),
                name="Histogram, scaled to its tallest bar",
                marker={"color": ACCENT, "line": {"width": 0}},
                hovertext=[counted(count, "rule") for count in found.counts.tolist()],
                hoverinfo="text",
                **on,
            ),
            trace(
                "scatter",
                x=found.edges,
                y=found.share_at_least,
                name="Share of rules at or above the value",
                mode="lines",
                line={"color": MARKS[3]},
                hovertemplate="%{y:.1%} score %{x:.3g} or more<extra></extra>",
                **on,
            ),
        ]
    return sketch(
        traces, 50 + _PANEL_HEIGHT * rows, showlegend=True, bargap=0.05, annotations=titles, **axes
    )
