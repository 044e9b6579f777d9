"""Transactions in strata, and the margins of each stratum's 2×2 table."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..compiled.kernels import in_threads, spans
from ..data.itemsets import group_equal, scramble
from ..data.sets.covers import ItemBits
from ..data.sets.group_bits import GroupBits
from ..data.sets.tolerance import Tolerance
from ..data.transactions import Transactions
from .chance import shared_moments

_CELLS_PER_TASK = 1 << 22
_RULES_PER_TASK = 1 << 15
_Counter = Callable[[ItemBits, np.ndarray], np.ndarray]


class Margins(NamedTuple):
    """Three tables with a column per stratum, and each test's row in each."""

    totals: np.ndarray
    total_row: np.ndarray
    lefts: np.ndarray
    left_row: np.ndarray
    rights: np.ndarray
    right_row: np.ndarray


class Strata:
    """The transactions, split by a number that each has, such as its size."""

    def __init__(
        self,
        data: Transactions,
        items: np.ndarray,
        of_transaction: np.ndarray,
        tolerance: Tolerance | None = None,
        values: np.ndarray | None = None,  # the strata, where some may be empty
    ) -> None:
        self.count_left = tolerance.count_by_group if tolerance else ItemBits.count_by_group
        totals = np.bincount(of_transaction, minlength=0 if values is None else values[-1] + 1)
        self.values = np.flatnonzero(totals) if values is None else values
        self.totals, self.of_transaction = totals[self.values], of_transaction
        # NumPy sorts 16-bit numbers by radix.
        order = np.argsort(of_transaction.astype(np.min_scalar_type(len(totals))), kind="stable")
        ends = pairwise([0, *np.cumsum(self.totals).tolist()])
        self.bits = GroupBits(data, items, [order[start:stop] for start, stop in ends])
        self.keys = scramble(len(data.items))

    def moments(self, given: np.ndarray, one: np.ndarray, other: np.ndarray) -> np.ndarray:
        """The moments of the count of `one` with `other`, among those that hold `given`."""

        def of_part(part: slice) -> np.ndarray:
            return shared_moments(*self.margins(given[part], one[part], other[part]))

        return self._in_parts(of_part, len(one))

    def share_ratios(self, given: np.ndarray, one: np.ndarray, other: np.ndarray) -> np.ndarray:
        """The share of `other` with `one`, over its share without (Greenland and Robins 1985).

        Observed / expected tends to 1 as strata get small, since a case adds to its own
        expectation. This ratio does not. Half a case on each side keeps it finite.
        """

        def of_part(part: slice) -> np.ndarray:
            margins = self.margins(given[part], one[part], other[part])
            joint, row = self.counts(np.hstack([given[part], one[part], other[part]]))
            joint, totals = joint[row], np.maximum(margins.totals[margins.total_row], 1)
            with_one = np.divide(margins.lefts[margins.left_row], totals, dtype=np.float32)
            without = margins.rights[margins.right_row] - joint
            above, below = joint * (1 - with_one), without * with_one
            return (above.sum(axis=1) + 0.5) / (below.sum(axis=1) + 0.5)

        return self._in_parts(of_part, len(one))

    def _in_parts(self, work: Callable[[slice], np.ndarray], tests: int) -> np.ndarray:
        parts = spans(tests, min(_RULES_PER_TASK, _CELLS_PER_TASK // len(self.totals)))
        return np.hstack(list(in_threads(work, parts, "Testing rules against chance")))

    def margins(self, given: np.ndarray, one: np.ndarray, other: np.ndarray) -> Margins:
        return Margins(
            *self.counts(given),
            *self.counts(np.hstack([given, one]), self.count_left),
            *self.counts(np.hstack([given, other])),
        )

    def totals_of(self, itemsets: np.ndarray) -> np.ndarray:
        """Each itemset's count in all strata together."""
        counts, row = self.counts(itemsets)
        return counts.sum(axis=1)[row]

    def counts(
        self, itemsets: np.ndarray, count: _Counter = ItemBits.count_by_group
    ) -> tuple[np.ndarray, np.ndarray]:
        """Counts by stratum of the distinct itemsets, and each itemset's row among them."""
        if not itemsets.shape[1]:
            return self.totals[None].astype(np.int32), np.zeros(len(itemsets), np.int64)
        row, first = group_equal(self.keys[itemsets.T].sum(axis=0))
        return self.bits.count_by_group(itemsets[first], count), row


class StrataWithoutLeft(Strata):
    """Strata by size, where a basket's size is counted without the left side of the test.

    Among baskets of one size any two items seem to avoid each other, since one takes a place that
    the other could have had. Counted this way they do not.
    """

    def __init__(
        self, data: Transactions, items: np.ndarray, whole: np.ndarray, without_left: np.ndarray
    ) -> None:
        values = np.flatnonzero(np.bincount(np.append(whole, without_left)))
        super().__init__(data, items, without_left, values=values)
        self.whole = Strata(data, items, whole, values=values)

    def margins(self, given: np.ndarray, one: np.ndarray, other: np.ndarray) -> Margins:
        """Only whole rules are tested this way, so `given` is empty."""
        assert not given.shape[1]
        both, whole = np.hstack([one, other]), self.whole
        (lefts, left_row), (joint, joint_row) = self.counts(one), self.counts(both)
        totals = (whole.totals - whole.counts(one)[0] + lefts).astype(np.int32)
        rights, right_row = whole.counts(other)
        rights = rights[right_row] + (joint - whole.counts(both)[0])[joint_row]
        return Margins(totals, left_row, lefts, left_row, rights, np.arange(len(one)))


def item_tests(left: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """For each place in the left sides of several items: their rows, their rest, and that item.

    An item earns its place if it passes the test among the transactions that hold the rest.
    """
    for column in range(left.shape[1] if left.shape[1] > 1 else 0):
        rows = np.flatnonzero(left[:, max(column, 1)] >= 0)
        if len(sides := left[rows]):
            yield rows, np.delete(sides, column, axis=1), sides[:, column, None]
