"""Tests of whether rules of two items are stronger in one of two segments."""

import numpy as np

from ..compiled.kernels import in_threads, spans
from ..data.itemsets import group_equal
from ..data.sets.group_bits import GroupBits
from ..data.transactions import Transactions
from ..finding_search.candidates import candidates, restricted
from ..statistics.contrast import (
    Effect,
    allowances,
    least_p_value,
    share_ratio,
    strength_test,
    tie,
)
from .design_effects import group_sums
from .shares import KIND_ERROR_RATE, Sample, Tests

MOST_RULES = 500_000
_LEAST_RIGHT, _LEAST_LEFT = 5, 15  # transactions in each segment, for a rule to be compared
_HUGE = 5  # times the average size
_CELLS_PER_TASK = 1 << 19


def compare_rules(data: Transactions, sample: Sample, items: np.ndarray) -> Tests:
    """Test the rules between `items` that both segments hold often enough.

    A rule's confidence must differ as it stands, and few do. Only those are counted by size.
    It must also differ without the huge baskets, which hold most pairs of rare items by accident.
    """
    count = int(sample.bands.max()) + 1
    cell = sample.is_second * count + sample.bands
    everyone = np.bincount(cell, minlength=2 * count).reshape(1, 2, count)
    alone = group_sums(sample.lines, items, cell, 2 * count).reshape(-1, 2, count)
    pairs, together = _candidates(data, sample, items, alone.sum(axis=2).min(axis=1))
    left, right = np.searchsorted(items, pairs.T)

    # A rule and its reverse ask whether one odds ratio differs, so they count as one test.
    pair, first = group_equal(pair_keys(left, right))
    ties = tie(everyone.sum(axis=1), alone.sum(axis=1), left[first], right[first], together[first])
    level = KIND_ERROR_RATE * allowances(ties)[pair]
    hits, totals = _by_segment(data, sample, pairs[first], together[first])[pair], alone.sum(axis=2)
    totals, ratio, p_value = totals[left], np.full(len(pairs), np.nan), np.ones(len(pairs))

    if len(rows := np.flatnonzero(least_p_value(hits, totals) <= level)):
        groups = [np.sort(sample.rows[cell == number]) for number in range(2 * count)]
        bits = GroupBits(data, np.unique(pairs[rows]), groups)
        usual = sample.bands[sample.sizes <= _HUGE * sample.sizes.mean()].max() + 1

        def test(own: np.ndarray, effect: Effect = 1) -> None:
            n_a, n_b = alone[left[own]], alone[right[own]]
            n_ab = bits.count_by_group(pairs[own]).reshape(-1, 2, count)
            ratio[own] = share_ratio(n_ab, n_a)
            table = everyone, n_a, n_b, n_ab
            p_value[own] = strength_test(*table, effect)
            if usual < count:
                n, n_a, n_b, n_ab = (counts[..., :usual] for counts in table)
                again = strength_test(n, n_a, n_b, n_ab, effect)
                p_value[own] = np.maximum(p_value[own], again)

        parts = spans(len(rows), _CELLS_PER_TASK // (2 * count))
        list(in_threads(lambda part: test(rows[part]), parts, "Comparing segments"))
        if sample.customers is not None and len(passing := np.flatnonzero(p_value <= level)):
            by_baskets = p_value.copy()
            test(passing, _effects(sample, pairs[passing]))
            p_value = np.maximum(p_value, by_baskets)
    unmarked = np.zeros(len(pairs), bool)
    return Tests(items[left], items[right], hits, totals, ratio, p_value, level, unmarked)


def pair_keys(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """A number for each pair of items, whichever comes first."""
    return (np.minimum(left, right).astype(np.int64) << 32) + np.maximum(left, right)


def _candidates(
    data: Transactions, sample: Sample, items: np.ndarray, least: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each rule's two items, and its count. `least` is an item's count where it is rarer."""
    is_member = np.bincount(sample.rows, minlength=len(data)) > 0
    rules = candidates(restricted(data, is_member, items[least >= _LEAST_RIGHT]), 2, MOST_RULES)
    pairs = rules.itemsets[np.column_stack([rules.antecedent, rules.consequent]), 0]
    is_kept = np.isin(pairs[:, 0], items[least >= _LEAST_LEFT])
    return pairs[is_kept], rules.n_ab[is_kept]


def _by_segment(
    data: Transactions, sample: Sample, pairs: np.ndarray, together: np.ndarray
) -> np.ndarray:
    """Each pair's count in the two segments. Only the smaller one has to be read."""
    smaller = int(sample.is_second.mean() < 0.5)
    hits = np.zeros((len(pairs), 2), np.int64)
    if len(pairs):
        rows = np.sort(sample.rows[sample.is_second == smaller])
        hits[:, smaller] = GroupBits(data, np.unique(pairs), [rows]).count_by_group(pairs)[:, 0]
    hits[:, 1 - smaller] = together - hits[:, smaller]
    return hits


def _effects(sample: Sample, pairs: np.ndarray) -> np.ndarray:
    """The design effect of each rule's confidence, among the transactions with its left item."""
    lefts, effects = np.unique(pairs[:, 0]), np.empty(len(pairs))
    by_left = sample.lines[:, lefts].tocsc()
    for left, rows in zip(lefts, np.split(by_left.indices, by_left.indptr[1:-1]), strict=True):
        is_own = pairs[:, 0] == left
        effects[is_own] = sample.effects(sample.lines, pairs[is_own, 1], rows)
    return effects
