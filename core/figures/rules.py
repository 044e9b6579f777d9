"""Figures of a rule set."""

from functools import cache

import numpy as np

from ..data.formulas.catalogue import evaluate
from ..data.itemsets import JOINER
from ..data.rules import Rules
from ..data.wording import item_words
from ..ground.memo import remembered
from ..ground.phrases import shortened
from ..selection.values import shared_tables
from .links import rule_change
from .style import Sketch, axis, colour_scale, plain, sketch

_MOST_POINTS, _GRID = 1_500, 40
_LIFT_COLOURS = ["#3B528B", "#21918C", "#5EC962", "#E5C700"]  # viridis without its extremes


@remembered
def plotted_rows(rules: Rules) -> np.ndarray:
    """All rules, or else the extremes and the rule of highest lift in each cell of a grid."""
    if len(rules) <= _MOST_POINTS:
        return np.arange(len(rules))
    tables, _, first_rule = shared_tables(rules)
    across, up, lift = np.log(tables.n_ab), evaluate("confidence", tables), evaluate("lift", tables)
    column, row = (
        ((x - x.min()) / (np.ptp(x) or 1) * (_GRID - 1)).astype(int) for x in (across, up)
    )
    cell, top = column * _GRID + row, np.zeros(_GRID**2)
    np.maximum.at(top, cell, lift)
    leaders = np.flatnonzero(lift == top[cell])
    extremes = [pick(x) for x in (across, up, lift) for pick in (np.argmin, np.argmax)]
    chosen = np.union1d(leaders[np.unique(cell[leaders], return_index=True)[1]], extremes)
    return first_rule[chosen]


@remembered
def support_by_confidence(rules: Rules) -> Sketch:
    rows = plotted_rows(rules)
    rows = rows[np.argsort(rules.measure("lift", rows), kind="stable")]
    lift, plotted = rules.measure("lift", rows), rules.spelled(rows)
    ticks = np.geomspace(lift[0], lift[-1], 4)
    scale = {"tickvals": np.log(ticks), "ticktext": [f"{tick:.3g}" for tick in ticks]}
    line = cache(lambda item: plain(shortened(item_words(rules.data, item), 56)))
    texts = (
        "<br>".join([*map(line, rule.antecedent), "⇒ " + JOINER.join(map(line, rule.consequent))])
        for rule in plotted
    )
    points = {
        "type": "scatter",
        "x": rules.measure("support", rows),
        "y": rules.measure("confidence", rows),
        "mode": "markers",
        "marker": {
            "size": 7 if len(rows) > 300 else 10,
            "opacity": 0.85,
            "color": np.log(lift),
            "colorscale": colour_scale(_LIFT_COLOURS),
            "colorbar": {"title": {"text": "Lift"}, "thickness": 12, "outlinewidth": 0, **scale},
        },
        "text": [f"{text}<br>lift {x:.2f}" for text, x in zip(texts, lift.tolist(), strict=True)],
        "customdata": list(map(rule_change, plotted)),
        "hovertemplate": "%{text}, support %{x:.2%}, confidence %{y:.1%}<extra></extra>",
    }
    return sketch(
        [points],
        380,
        xaxis=axis(
            "Support (log scale)",
            type="log",
            tickformat=".2~p",
            **_log_ticks(rules.measure("support", rows)),
        ),
        yaxis=axis("Confidence", tickformat="~%"),
    )


def _log_ticks(shares: np.ndarray) -> dict[str, np.ndarray]:
    """Ticks at 1, 2 and 5 times a power of ten, where the range holds enough of them."""
    ticks = np.outer(10.0 ** np.arange(-8, 1), [1, 2, 5]).ravel()
    inside = np.count_nonzero((ticks >= shares.min()) & (ticks <= shares.max()))
    return {"tickvals": ticks} if inside >= 3 else {}
