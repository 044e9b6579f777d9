"""Which rules beat chance once basket size is allowed for.

Big baskets hold more of everything, so nearly every rule has a lift above 1. Here the two sides
are compared only within transactions of one size.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..compiled.kernels import in_threads, spans
from ..data.itemsets import group_equal, lengths, scramble
from ..data.rules import Rules
from ..data.sets.covers import ItemBits
from ..data.sets.group_bits import GroupBits
from ..data.sets.tolerance import Tolerance
from ..data.transactions import Transactions
from ..ground.memo import remembered
from .chance import ERROR_RATE, Z_95, normal_tail, shared_moments, upper_tail

FALSE_DISCOVERY_RATE = ERROR_RATE
_CELLS_PER_TASK = 1 << 22
_RULES_PER_TASK = 1 << 15
_Counter = Callable[[ItemBits, np.ndarray], np.ndarray]


class Evidence(NamedTuple):
    observed: np.ndarray
    expected: np.ndarray
    p_value: np.ndarray  # the worst of the rule's own test and those of its antecedent's items

    @property
    def ratio_floor(self) -> np.ndarray:
        """The lower 95% bound of observed / expected, by Byar's approximation."""
        observed = self.observed
        shrink = 1 - 1 / (9 * observed) - Z_95 / (3 * np.sqrt(observed))
        return observed * shrink**3 / self.expected


def is_sound(rules: Rules) -> np.ndarray:
    """Benjamini and Hochberg's (1995) selection, at 5% false discoveries among the rules given."""
    p_value = evidence(rules).p_value
    ordered = np.sort(p_value)
    passing = ordered[ordered <= FALSE_DISCOVERY_RATE * np.arange(1, len(rules) + 1) / len(rules)]
    return p_value <= passing.max(initial=-1)


@remembered
def evidence(rules: Rules) -> Evidence:
    return evidence_below(rules, FALSE_DISCOVERY_RATE)


def evidence_below(rules: Rules, level: float) -> Evidence:
    """Test each rule. One is dropped as soon as its p-value is known to be above `level`."""
    if not len(rules):
        return Evidence(rules.n_ab, np.empty(0), np.empty(0))
    strata, observed = Strata(rules.data, rules.used_items, rules.tolerance), rules.n_ab
    left, right = (_side(rules, side) for side in (rules.antecedent, rules.consequent))
    own = strata.moments(left[:, :0], left, right)
    p_value = normal_tail(observed, *own[:2])
    tests = [(np.arange(len(rules)), own)]
    # Under a tolerance an item has no test of its own: without it, others would be forgiven.
    for column in range(left.shape[1] if left.shape[1] > 1 and not rules.tolerance else 0):
        rows = np.flatnonzero((left[:, max(column, 1)] >= 0) & (p_value <= level))
        rest = np.delete(left[rows], column, axis=1)
        order = np.lexsort(rest.T)  # tests among the same transactions share most of their counts
        rows, rest = rows[order], rest[order]
        found = strata.moments(rest, left[rows, column, None], right[rows])
        p_value[rows] = np.maximum(p_value[rows], normal_tail(observed[rows], *found[:2]))
        tests.append((rows, found))
    for rows, found in tests:
        is_open = p_value[rows] <= level
        rows = rows[is_open]
        p_value[rows] = np.maximum(p_value[rows], upper_tail(observed[rows], *found[:, is_open]))
    return Evidence(observed, own[0], p_value)


def _side(rules: Rules, side: np.ndarray) -> np.ndarray:
    width = lengths(rules.itemsets)[side].max()
    return rules.itemsets[:, :width].take(side, axis=0)


class Strata:
    """The transactions, split by size."""

    def __init__(
        self, data: Transactions, items: np.ndarray, tolerance: Tolerance | None = None
    ) -> None:
        self.count_left = tolerance.count_by_group if tolerance else ItemBits.count_by_group
        by_size = np.argsort(data.own_sizes, kind="stable")
        self.sizes, self.totals = np.unique(data.own_sizes, return_counts=True)
        self.bits = GroupBits(data, items, np.split(by_size, np.cumsum(self.totals)[:-1]))
        self.keys = scramble(len(data.items))

    def moments(self, given: np.ndarray, one: np.ndarray, other: np.ndarray) -> np.ndarray:
        """The moments of the count of `one` with `other`, among those that hold `given`."""

        def of_part(part: slice) -> np.ndarray:
            totals, total_row = self._counts(given[part])
            lefts, left_row = self._counts(np.hstack([given[part], one[part]]), self.count_left)
            rights, right_row = self._counts(np.hstack([given[part], other[part]]))
            return shared_moments(totals, total_row, lefts, left_row, rights, right_row)

        parts = spans(len(one), min(_RULES_PER_TASK, _CELLS_PER_TASK // len(self.totals)))
        return np.hstack(list(in_threads(of_part, parts, "Testing rules against chance")))

    def _counts(
        self, itemsets: np.ndarray, count: _Counter = ItemBits.count_by_group
    ) -> tuple[np.ndarray, np.ndarray]:
        """Counts by stratum of the distinct itemsets, and each itemset's row among them."""
        if not itemsets.shape[1]:
            return self.totals[None].astype(np.int32), np.zeros(len(itemsets), np.int64)
        row, first = group_equal(self.keys[itemsets.T].sum(axis=0))
        return self.bits.count_by_group(itemsets[first], count), row
