"""The few rules of a population that a reader should see first."""

import math
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ..data.itemsets import group_equal, lengths
from ..data.rules import Rules
from ..ground.memo import remembered
from ..statistics.chance import ERROR_RATE, Z_95
from .clusters import ObjectClusters

_LEAST_PHI, _LEAST_IMPROVEMENT = 0.1, 0.05
_BASE_GAIN = 0.02  # lets φ order the rules that gain nothing on the whole table


@remembered
def leading_rules(rules: Rules, found: ObjectClusters, numbers: tuple[int, ...]) -> np.ndarray:
    """The rows of clear dependencies that no shorter rule explains, taking right sides in turn.

    In clusters, the rules that are more confident than in the whole table lead. One that predicts
    what the members were picked by may only echo that, so it must hold in the whole table too.
    """
    described = found.described
    names = [described.table.features[described.feature_of[item]].name for item in rules.data.items]

    def uses(side: np.ndarray, features: Collection[str]) -> np.ndarray:
        is_theirs = np.array([name in features for name in names] + [False])
        return is_theirs[rules.itemsets].sum(axis=1)[side] > 0

    view = {name for number in numbers for name in found.clusters[number - 1].features}
    predicts_view = uses(rules.consequent, view)
    confidence = rules.measure("confidence")
    score = phi = rules.measure("phi")
    if whole := rules.whole_table:
        overall = replace(rules, n_a=whole.n_a, n_b=whole.n_b, n_ab=whole.n_ab, stated_n=whole.n)
        phi = np.where(predicts_view, np.minimum(phi, overall.measure("phi")), phi)
        gain = np.maximum(confidence - overall.measure("confidence"), 0)
        score = phi * (_BASE_GAIN + gain * ~predicts_view)
    shorter = rules.shorter_confidence
    margin = np.maximum(_LEAST_IMPROVEMENT, Z_95 * np.sqrt(shorter * (1 - shorter) / rules.n_a))
    rows = _beyond_chance(
        rules, np.flatnonzero((confidence >= shorter + margin) & (phi >= _LEAST_PHI))
    )
    rows = rows[np.lexsort((-confidence[rows], -score[rows].round(9)))]
    rows = rows[group_equal(rules.itemset[rows])[1]]

    is_expected = predicts_view[rows]
    for twins in found.restatements:  # one rule between twin features says it all
        itemsets = rules.itemset[rows]
        links = np.flatnonzero(uses(itemsets, twins[:1]) & uses(itemsets, twins[1:]))
        is_expected[links[0 if numbers else 1 :]] = True
    return rows[np.lexsort((_turns(2 * rules.consequent[rows] + is_expected), is_expected))]


def _beyond_chance(rules: Rules, rows: np.ndarray) -> np.ndarray:
    """Fisher's test, with Bonferroni's allowance for every rule of that length that could be."""
    items, sizes = len(rules.data.items), lengths(rules.itemsets)[rules.itemset[rows]]
    tried = np.array([float(math.comb(items, size)) for size in range(sizes.max(initial=0) + 1)])
    return rows[rules.measure("fisher_p", rows) * tried[sizes] <= ERROR_RATE]


def _turns(keys: np.ndarray) -> np.ndarray:
    """How many equal keys come before each."""
    order = np.argsort(keys, kind="stable")
    turns = np.empty(len(keys), np.int64)
    turns[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    return turns
