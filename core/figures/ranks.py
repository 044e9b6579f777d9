"""Rank parallel coordinates: an axis per measure, a line per rule, and rank 1 on top."""

from collections.abc import Sequence

import numpy as np

from ..data.formulas.catalogue import MEASURES
from ..data.rules import Rules
from ..data.wording import rule_words
from .links import rule_change
from .style import ACCENT, MARKS, Sketch, axis, name_axis, sketch, trace, wrapped

_POINTS_ACROSS, _POINTS_DOWN = 40, 12  # plotly finds a point within 20 pixels


def rank_lines(
    rules: Rules, rows: np.ndarray, keys: Sequence[str], ranks: np.ndarray, opened: int | None
) -> Sketch:
    """Rules with the same ranks share a line. Earlier rules are drawn stronger, and on top."""
    alike: dict[bytes, list[int]] = {}
    for at, line in enumerate(ranks):
        alike.setdefault(line.tobytes(), []).append(at)
    lines, lowest = [], np.log10(np.nanmax(ranks, initial=10)) + 0.1
    for place, group in enumerate(alike.values()):
        is_open, rule, line = opened in rows[group], rules[rows[group[0]]], ranks[group[0]]
        text = wrapped(rule_words(rules.data, rule), most_lines=3)
        if len(group) > 1:
            text += f"<br><i>and {len(group) - 1} with the same ranks</i>"
        colour = MARKS[3] if is_open else ACCENT
        look = {
            "opacity": 1 if is_open else max(0.9 - 0.04 * place, 0.3),
            "meta": {"text": text, "opens": rule_change(rule)},
        }
        x, y = _along(line, lowest)
        lines += [
            trace(
                "scatter",
                y=line,
                mode="markers",
                marker={"size": min(5 + len(group), 12), "color": colour},
                hovertemplate="%{meta.text}<br><b>rank %{y:,}</b><extra></extra>",
                zorder=int(is_open),
                **look,
            ),
            trace(
                "scatter",
                x=x,
                y=y,
                mode="lines",
                line={"color": colour, "width": 4 if is_open else 1.5},
                hovertemplate="%{meta.text}<extra></extra>",
                zorder=int(is_open),
                **look,
            ),
        ]
    across = name_axis([MEASURES[key].label for key in keys], 26, across=True) | {"showgrid": True}
    down = axis("Rank (log scale)", type="log", range=[lowest, -0.1], dtick=1, tickformat=",d")
    return sketch(lines[::-1], 460, xaxis=across, yaxis=down)


def _along(ranks: np.ndarray, lowest: float) -> tuple[np.ndarray, np.ndarray]:
    """Points close enough together on a line that a click anywhere on it reaches one."""
    levels, axes = np.log10(ranks), np.arange(len(ranks))
    steepness = np.nan_to_num(abs(np.diff(levels))) / lowest
    steps = np.ceil(_POINTS_ACROSS / len(ranks) + _POINTS_DOWN * steepness).astype(int)
    parts = (at + np.arange(count) / count for at, count in enumerate(steps))
    x = np.concatenate([*parts, axes[-1:]])
    return x.astype(np.float32), (10 ** np.interp(x, axes, levels)).astype(np.float32)
