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
    design_effects,
    share_ratio,
    size_bands,
    strength_test,
    tie,
)
from .shares import KIND_ERROR_RATE, Sample, Tests

MOST_RULES = 500_000
_LEAST_RIGHT, _LEAST_LEFT = 5, 15  # transactions in each segment, for a rule to be compared
_CELLS_PER_TASK = 1 << 20


def compare_rules(
    data: Transactions, is_member: np.ndarray, sample: Sample, items: np.ndarray
) -> Tests:
    """Test the rules between `items` that both segments hold often enough."""
    bands, members = size_bands(sample.sizes), np.flatnonzero(is_member)
    count = int(bands.max()) + 1
    cell = sample.is_second * count + bands
    bits = GroupBits(data, items, [members[cell == number] for number in range(2 * count)])
    everyone = np.bincount(cell, minlength=2 * count).reshape(1, 2, count)

    def counts(itemsets: np.ndarray) -> np.ndarray:
        return bits.count_by_group(np.ascontiguousarray(itemsets)).reshape(-1, 2, count)

    alone = counts(items[:, None])
    least = alone.sum(axis=2).min(axis=1)
    rules = candidates(restricted(data, is_member, items[least >= _LEAST_RIGHT]), 2, MOST_RULES)
    pairs = rules.itemsets[np.column_stack([rules.antecedent, rules.consequent]), 0]
    pairs = pairs[np.isin(pairs[:, 0], items[least >= _LEAST_LEFT])]

    def test(rows: slice | np.ndarray, effect: Effect = 1) -> tuple[np.ndarray, ...]:
        n_a, n_b = alone[np.searchsorted(items, pairs[rows].T)]
        n_ab = counts(pairs[rows])
        shares = n_ab.sum(axis=2), n_a.sum(axis=2), share_ratio(n_ab, n_a)
        table = everyone, n_a, n_b, n_ab
        return *shares, strength_test(*table, effect), tie(*table)

    parts = spans(len(pairs), _CELLS_PER_TASK // (2 * count))
    columns = zip(*in_threads(test, parts, "Comparing segments"), strict=True)
    hits, totals, ratio, p_value, ties = map(np.concatenate, columns)
    # A rule and its reverse ask whether one odds ratio differs, so they count as one test.
    left, right = pairs.T
    pair, first = group_equal(pair_keys(left, right))
    level = KIND_ERROR_RATE * allowances(ties[first])[pair]
    if sample.customers is not None and len(rows := np.flatnonzero(p_value <= level)):
        *_, by_customers, _ = test(rows, _effects(sample, sample.customers, bands, pairs[rows]))
        p_value[rows] = np.maximum(p_value[rows], by_customers)
    return Tests(left, right, hits, totals, ratio, p_value, level)


def pair_keys(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """A number for each pair of items, whichever comes first."""
    low, high = np.sort([left, right], axis=0).astype(np.int64)
    return (low << 32) + high


def _effects(
    sample: Sample, customers: np.ndarray, bands: np.ndarray, pairs: np.ndarray
) -> np.ndarray:
    """The design effect of each rule's confidence, among the transactions with its left item."""
    by_item, effects = sample.lines.tocsc(), np.empty(len(pairs))
    for left in np.unique(pairs[:, 0]):
        rows, is_own = by_item[:, [left]].indices, pairs[:, 0] == left
        held, units = sample.lines[rows][:, pairs[is_own, 1]], customers[rows]
        effects[is_own] = design_effects(
            held,
            np.ones(len(rows)),
            np.unique(units, return_inverse=True)[1],
            bands[rows],
            sample.is_second[rows],
        )
    return effects
