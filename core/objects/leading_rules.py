"""The few rules of a population that a reader should see first."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ..data.itemsets import group_equal
from ..data.rules import Rules
from ..ground.memo import remembered
from ..statistics.chance import ERROR_RATE
from ..statistics.rule_search import margin_of_chance
from .clusters import ObjectClusters
from .rule_counts import holds_beyond_chance

_LEAST_PHI, _LEAST_IMPROVEMENT = 0.1, 0.05
_BASE_GAIN = 0.02  # lets φ order the rules that gain nothing on the whole table


@remembered
def leading_rules(rules: Rules, found: ObjectClusters, numbers: tuple[int, ...]) -> np.ndarray:
    """The rows of the clear dependencies that no shorter rule explains, the best first.

    `numbers` are the object clusters whose members the rules were mined on.
    """
    predicts_view = _predicts_view(rules, found, numbers)
    phi, merit = _strength(rules, predicts_view)
    rows = np.flatnonzero(_improves_on_shorter(rules) & (phi >= _LEAST_PHI))
    rows = rows[holds_beyond_chance(rules.take(rows))]
    rows = rows[~selection_effects(rules.take(rows), found, numbers)]
    if picking := rules.data.picking:
        level = ERROR_RATE / max(len(rules), 1)
        rows = rows[picking.p_values(rules.take(rows), level) <= level]

    rows = rows[np.lexsort((-rules.measure("confidence", rows), -merit[rows].round(9)))]
    _, best_of_each_itemset = group_equal(rules.itemset[rows])
    rows = rows[best_of_each_itemset]
    is_expected = predicts_view[rows] | _repeats_restatement(rules, rows, found, numbers)
    is_expected |= _repeats_counts(rules, rows)
    unexpected, expected = rows[~is_expected], rows[is_expected]
    return np.hstack([_right_sides_in_turn(rules, part) for part in (unexpected, expected)])


def selection_effects(rules: Rules, found: ObjectClusters, numbers: tuple[int, ...]) -> np.ndarray:
    """Which rules predict a feature that the members were picked by, and hold only among them.

    Whoever is in one of two clusters and not in the first is in the second, so picking members
    makes such rules true by itself (Berkson 1946).
    """
    is_effect = _predicts_view(rules, found, numbers)
    is_effect[is_effect] = ~holds_beyond_chance(rules.take(is_effect), found.described)
    return is_effect


def _predicts_view(rules: Rules, found: ObjectClusters, numbers: tuple[int, ...]) -> np.ndarray:
    view = {name for number in numbers for name in found.numbered(number).features}
    return _uses(rules, rules.consequent, found, view)


def _uses(
    rules: Rules, itemsets: np.ndarray, found: ObjectClusters, features: Collection[str]
) -> np.ndarray:
    """Which of some of the rules' itemsets have an item of any of the features."""
    is_theirs = [found.described.feature_name(item) in features for item in rules.data.items]
    return np.array([*is_theirs, False])[rules.itemsets[itemsets]].any(axis=1)  # -1 pads


def _strength(rules: Rules, predicts_view: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each rule's φ and its merit. In a cluster, merit is what a rule gains on the whole table."""
    phi, whole = rules.measure("phi"), rules.whole_table
    if whole is None:
        return phi, phi
    overall = replace(rules, n_a=whole.n_a, n_b=whole.n_b, n_ab=whole.n_ab, stated_n=whole.n)
    phi = np.where(predicts_view, np.minimum(phi, overall.measure("phi")), phi)
    gain = np.maximum(rules.measure("confidence") - overall.measure("confidence"), 0)
    return phi, phi * (_BASE_GAIN + np.where(predicts_view, 0, gain))


def _improves_on_shorter(rules: Rules) -> np.ndarray:
    shorter = rules.shorter_confidence
    margin = np.maximum(_LEAST_IMPROVEMENT, margin_of_chance(shorter, rules.n_a))
    return rules.measure("confidence") >= shorter + margin


def _repeats_restatement(
    rules: Rules, rows: np.ndarray, found: ObjectClusters, numbers: tuple[int, ...]
) -> np.ndarray:
    """Of the rules between two features that say the same, the table's best one says it all."""
    repeats = np.zeros(len(rows), bool)
    for twins in found.restatements:
        has_one, has_other = (_uses(rules, rules.itemset[rows], found, [name]) for name in twins)
        between = np.flatnonzero(has_one & has_other)
        repeats[between if numbers else between[1:]] = True
    return repeats


def _repeats_counts(rules: Rules, rows: np.ndarray) -> np.ndarray:
    """A rule with the very counts of an earlier one is nearly always about the same objects."""
    counts = np.column_stack([rules.n_a[rows], rules.n_b[rows], rules.n_ab[rows]])
    repeats = np.ones(len(rows), bool)
    repeats[np.unique(counts, axis=0, return_index=True)[1]] = False
    return repeats


def _right_sides_in_turn(rules: Rules, rows: np.ndarray) -> np.ndarray:
    """Each right side's first rule, then each one's second, and so on."""
    sides = rules.consequent[rows]
    by_side = np.argsort(sides, kind="stable")
    turns = np.empty(len(rows), np.int64)
    turns[by_side] = np.arange(len(rows)) - np.searchsorted(sides[by_side], sides[by_side])
    return rows[np.argsort(turns, kind="stable")]
