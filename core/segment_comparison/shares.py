"""Tests of whether items or clusters are commoner in one of two segments."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..data.transactions import Transactions
from ..ground.memo import remembered
from ..statistics.chance import ERROR_RATE
from ..statistics.contrast import are_apart, beyond_size_test, share_ratio, share_test, size_bands
from .design_effects import design_effects, group_sums

KIND_ERROR_RATE = ERROR_RATE / 3  # for each of rules, clusters and items
_MOST_ROUNDS = 6
_NEGLIGIBLE = 0.01  # of an average basket's size


class Tests(NamedTuple):
    """A row for each item, cluster or rule."""

    left: np.ndarray  # item codes, or -1
    right: np.ndarray  # item codes or clusters
    hits: np.ndarray  # tests × segments
    totals: np.ndarray
    ratio: np.ndarray  # at equal size; nan where no sizes can be compared
    p_value: np.ndarray
    level: np.ndarray  # the p-value that a test must reach
    rests_on_regulars: np.ndarray  # it would pass if every transaction had its own customer

    @property
    def passes(self) -> np.ndarray:
        return self.p_value <= self.level


@dataclass(frozen=True, eq=False)
class Sample:
    """The transactions of the two segments. Those of one customer are neighbours."""

    rows: np.ndarray  # their places in the data
    lines: Any  # a sparse matrix, with a row for each of them and a column for each item
    is_second: np.ndarray
    sizes: np.ndarray  # those that are allowed for
    customers: np.ndarray | None

    @classmethod
    def of(cls, data: Transactions, masks: np.ndarray, by_customer: bool) -> "Sample":
        rows, customers = by_customers(data, masks[0] | masks[1])
        sizes = np.ones(len(rows), int) if data.is_tabular else data.own_sizes[rows]
        lines = line_matrix(data)[rows]
        return cls(rows, lines, masks[1, rows], sizes, customers if by_customer else None)

    @cached_property
    def sizes_are_apart(self) -> bool:
        return are_apart(self.sizes, self.is_second)

    @cached_property
    def bands(self) -> np.ndarray:
        """Each transaction's band of size. There is one band where no sizes can be compared."""
        return np.zeros_like(self.sizes) if self.sizes_are_apart else size_bands(self.sizes)

    def effects(self, held: Any, columns: np.ndarray, rows: np.ndarray | None = None) -> np.ndarray:
        """The design effects of some columns of a matrix like `lines`, in all or some rows."""
        if self.customers is None:
            return np.ones(len(columns))
        rows = np.arange(len(self.rows)) if rows is None else rows
        by_row = self.customers[rows], self.bands[rows], self.is_second[rows]
        return design_effects(held, columns, rows, *by_row)

    def without(self, items: np.ndarray) -> "Sample":
        """The same transactions, with sizes that do not count some items."""
        if not len(items):
            return self
        is_left_out = np.isin(np.arange(self.lines.shape[1]), items)
        return replace(self, sizes=self.sizes - self.lines @ is_left_out)

    def regardless_of_size(self) -> "Sample":
        return replace(self, sizes=np.ones_like(self.sizes))


def line_matrix(data: Transactions) -> Any:
    """A sparse matrix with a 1 where a transaction holds an item."""
    from scipy.sparse import csr_array

    ones = np.ones(len(data.codes), np.int32)
    return csr_array((ones, data.codes, data.offsets), (len(data), len(data.items)))


def mask_matrix(masks: Iterable[np.ndarray]) -> Any:
    """A sparse matrix with a column for each mask."""
    from scipy.sparse import csc_array

    lengths, rows = zip(*((len(mask), np.flatnonzero(mask)) for mask in masks), strict=True)
    starts = np.cumsum([0, *map(len, rows)])
    entries = np.ones(starts[-1], np.int32), np.concatenate(rows), starts
    return csc_array(entries, (lengths[0], len(rows))).tocsr()


def by_customers(data: Transactions, among: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The transactions of a mask, ordered by customer, and a number for each one's customer."""
    order, customers = _customer_order(data)
    return order[among[order]], customers[among[order]]


@remembered
def _customer_order(data: Transactions) -> tuple[np.ndarray, np.ndarray]:
    """A transaction without a known customer has a number of its own."""
    codes = data.customers.codes if data.customers else np.zeros(len(data), int)
    numbers = np.where(codes > 0, codes, codes.max(initial=0) + np.cumsum(codes == 0))
    order = np.argsort(numbers, kind="stable")
    return order, numbers[order]


def compare_shares(
    sample: Sample, held: Any, columns: np.ndarray, effects: np.ndarray | None = None
) -> Tests:
    """Test some columns of the sparse matrix `held`, which has a row for each transaction.

    `effects` are the columns' design effects, if they are known already.
    """
    is_apart, is_second, bands = sample.sizes_are_apart, sample.is_second, sample.bands
    count = int(bands.max()) + 1
    cells = is_second * count + bands
    hits = group_sums(held, columns, cells, 2 * count).reshape(-1, 2, count)
    totals = np.broadcast_to(np.bincount(cells, minlength=2 * count).reshape(2, count), hits.shape)
    means = np.bincount(is_second, sample.sizes) / np.bincount(is_second)

    def test(rows: Any, effect: Any) -> np.ndarray:
        if is_apart:
            return beyond_size_test(hits[rows], totals[rows], means, effect)
        return share_test(hits[rows], totals[rows], effect)

    p_value = test(slice(None), 1)
    level = np.full(len(columns), KIND_ERROR_RATE / max(len(columns), 1))
    by_baskets = p_value <= level
    if by_baskets.any():
        effects = sample.effects(held, columns) if effects is None else effects
        p_value[by_baskets] = np.maximum(p_value[by_baskets], test(by_baskets, effects[by_baskets]))
    ratio = np.full(len(columns), np.nan) if is_apart else share_ratio(hits, totals)
    counts, no_left = (hits.sum(axis=2), totals.sum(axis=2)), np.full_like(columns, -1)
    return Tests(no_left, columns, *counts, ratio, p_value, level, by_baskets & (p_value > level))


def compare_items(
    sample: Sample, items: np.ndarray, is_in_size: np.ndarray
) -> tuple[Tests, np.ndarray]:
    """The tests, and the items that differ so much that they were taken out of the size.

    A bag that one store adds to its baskets makes every other item look rare there, among baskets
    of one size. So the largest differences are settled first, and the rest are tested again at a
    size that does not count those items (the purification of Holland and Thayer 1988).
    """
    effects = sample.effects(sample.lines, items)
    tests = compare_shares(sample, sample.lines, items, effects)
    is_settled = np.zeros(len(items), bool)
    for _ in range(_MOST_ROUNDS):
        is_open = tests.passes & is_in_size[items] & ~is_settled
        gaps = np.ptp(tests.hits / tests.totals, axis=1) * is_open
        if gaps.sum() <= _NEGLIGIBLE * sample.sizes.mean():
            break
        is_settled |= gaps >= gaps.max() / 2
        again = compare_shares(sample.without(items[is_settled]), sample.lines, items, effects)
        for column in ("ratio", "p_value", "rests_on_regulars"):
            getattr(tests, column)[~is_settled] = getattr(again, column)[~is_settled]
    return tests, items[is_settled]
