"""The few rules of a population that a reader should see first."""

from collections.abc import Collection

import numpy as np

from ..itemsets import group_equal
from ..memo import remembered
from ..rules import Rules
from .clusters import ObjectClusters

_LEAST_PHI, _LEAST_IMPROVEMENT = 0.1, 0.05
_BASE_GAIN = 0.02  # lets φ order the rules that gain nothing on the whole table


@remembered
def telling(rules: Rules, found: ObjectClusters, numbers: tuple[int, ...]) -> np.ndarray:
    """The rows of clear dependencies that no shorter rule explains, taking right sides in turn.

    In clusters, the rules that are more confident than in the whole table lead.
    """
    confidence, score = rules.measure("confidence"), rules.measure("phi")
    improves = confidence >= rules.shorter_confidence + _LEAST_IMPROVEMENT
    rows = np.flatnonzero(improves & (score >= _LEAST_PHI))
    if whole := rules.whole_table:
        score = score * (_BASE_GAIN + np.maximum(confidence - whole.n_ab / whole.n_a, 0))
    rows = rows[np.lexsort((-confidence[rows], -score[rows].round(9)))]
    rows = rows[group_equal(rules.itemset[rows])[1]]

    is_expected = _expected(rules, rows, found, numbers)
    right = 2 * rules.consequent[rows].astype(np.int64) + is_expected
    by_right = np.argsort(right, kind="stable")
    turn = np.empty(len(rows), np.int64)
    turn[by_right] = np.arange(len(rows)) - np.searchsorted(right[by_right], right[by_right])
    return rows[np.lexsort((turn, is_expected))]


def _expected(
    rules: Rules, rows: np.ndarray, found: ObjectClusters, numbers: tuple[int, ...]
) -> np.ndarray:
    """Rules that predict what the members were picked by, or that link twin features once more."""
    described = found.described
    names = [described.table.features[described.feature_of[item]].name for item in rules.data.items]

    def uses(itemset: np.ndarray, features: Collection[str]) -> np.ndarray:
        is_theirs = np.array([name in features for name in names] + [False])
        return is_theirs[rules.itemsets[itemset[rows]]].any(axis=1)

    view = {name for number in numbers for name in found.clusters[number - 1].features}
    is_expected = uses(rules.consequent, view)
    for one, other in found.restatements:
        links = np.flatnonzero(uses(rules.itemset, [one]) & uses(rules.itemset, [other]))
        is_expected[links[0 if numbers else 1 :]] = True
    return is_expected
