"""Rank parallel coordinates: an axis per measure, a line per rule, and rank 1 on top."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from ...core import Rules
from ...core.data.formulas.catalogue import MEASURES
from ..rule_panel.links import rule_change
from .style import ACCENT, MARKS, axis, figure, name_axis, wrapped


def rank_lines(
    rules: Rules, rows: np.ndarray, keys: Sequence[str], ranks: np.ndarray, opened: int | None
) -> go.Figure:
    """Rules with the same ranks share a line. Earlier rules are drawn stronger, and on top."""
    alike: dict[bytes, list[int]] = {}
    for at, line in enumerate(ranks):
        alike.setdefault(line.tobytes(), []).append(at)
    lines = []
    for place, group in enumerate(alike.values()):
        is_open = opened in rows[group]
        others = f"<br><i>and {len(group) - 1} with the same ranks</i>" if len(group) > 1 else ""
        lines.append(
            go.Scatter(
                y=ranks[group[0]],
                mode="lines+markers",
                line={"color": MARKS[3] if is_open else ACCENT, "width": 4 if is_open else 1.5},
                marker={"size": min(5 + len(group), 12)},
                opacity=1 if is_open else max(0.9 - 0.04 * place, 0.3),
                zorder=int(is_open),
                meta=wrapped(str(rules[rows[group[0]]]), most_lines=3) + others,
                hovertemplate="%{meta}<br><b>rank %{y:,}</b><extra></extra>",
                customdata=[rule_change(rules[rows[group[0]]])] * len(keys),
            )
        )
    across = name_axis([MEASURES[key].label for key in keys], 26, across=True) | {"showgrid": True}
    lowest = np.log10(np.nanmax(ranks, initial=10)) + 0.1
    down = axis("Rank (log scale)", type="log", range=[lowest, -0.1], dtick=1, tickformat=",d")
    return figure(lines[::-1], 460, xaxis=across, yaxis=down)
