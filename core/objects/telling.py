"""The few rules of a population that a reader should see first."""

from collections.abc import Collection

import numpy as np

from ..itemsets import group_equal
from ..memo import remembered
from ..rules import Rules

_LEAST_PHI, _LEAST_IMPROVEMENT = 0.1, 0.05


def telling(rules: Rules, view: Collection[str] = ()) -> np.ndarray:
    """Row numbers of clear dependencies that no shorter rule explains, with varied right sides.

    In a cluster, those that are more confident than in the whole table lead, and those that
    predict its `view` come last: the members were picked by it.
    """
    return _telling(rules, tuple(f"{feature}=" for feature in sorted(view)))


@remembered
def _telling(rules: Rules, view_prefixes: tuple[str, ...]) -> np.ndarray:
    confidence, phi = rules.measure("confidence"), rules.measure("phi")
    improves = confidence >= rules.shorter_confidence + _LEAST_IMPROVEMENT
    score = phi
    if whole := rules.whole_table:
        score = phi * (0.02 + np.maximum(confidence - whole.n_ab / whole.n_a, 0))
    rows = np.flatnonzero(improves & (phi >= _LEAST_PHI))
    rows = rows[np.lexsort((-confidence[rows], -score[rows].round(9)))]
    rows = rows[group_equal(rules.itemset[rows])[1]]
    rows = rows[np.argsort(rules.consequent[rows], kind="stable")]
    right = rules.consequent[rows]
    turn = np.arange(len(rows)) - np.searchsorted(right, right)
    in_view = np.array([item.startswith(view_prefixes) for item in rules.data.items] + [False])
    is_expected = in_view[rules.itemsets[right]].any(axis=1)
    return rows[np.lexsort((-score[rows], turn, is_expected))]
