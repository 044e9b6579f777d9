"""Tests of whether items or clusters are commoner in one of two segments."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ..data.transactions import Transactions
from ..statistics.chance import ERROR_RATE
from ..statistics.contrast import (
    are_apart,
    beyond_size_test,
    design_effects,
    share_ratio,
    share_test,
    size_bands,
)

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

    @property
    def passes(self) -> np.ndarray:
        return self.p_value <= self.level


@dataclass(frozen=True, eq=False)
class Sample:
    """The transactions of the two segments."""

    lines: Any  # a sparse matrix, with a row for each of them and a column for each item
    is_second: np.ndarray
    sizes: np.ndarray  # those that are allowed for
    customers: np.ndarray | None  # numbered from 0

    @classmethod
    def of(cls, data: Transactions, masks: np.ndarray, by_customer: bool) -> "Sample":
        members = np.flatnonzero(masks.any(axis=0))
        sizes = np.ones(len(members), int) if data.is_tabular else data.own_sizes[members]
        customers = customer_numbers(data)[members] if by_customer else None
        return cls(line_matrix(data)[members], masks[1, members], sizes, customers)

    @property
    def sizes_are_apart(self) -> bool:
        return are_apart(self.sizes, self.is_second)

    def without(self, items: np.ndarray) -> "Sample":
        """The same transactions, with sizes that do not count some items."""
        return replace(self, sizes=self.sizes - self.lines[:, items].sum(axis=1))

    def regardless_of_size(self) -> "Sample":
        return replace(self, sizes=np.ones_like(self.sizes))


def line_matrix(data: Transactions) -> Any:
    """A sparse matrix with a 1 where a transaction holds an item."""
    from scipy.sparse import csr_array

    ones = np.ones(len(data.codes), np.int32)
    return csr_array((ones, data.codes, data.offsets), (len(data), len(data.items)))


def mask_matrix(masks: Iterable[np.ndarray]) -> Any:
    """A sparse matrix with a column for each mask."""
    from scipy.sparse import csc_array, hstack

    return hstack([csc_array(mask[:, None], dtype=np.int32) for mask in masks], format="csr")


def customer_numbers(data: Transactions) -> np.ndarray:
    """Each transaction's customer. One without a known customer has a number of its own."""
    codes = data.customers.codes if data.customers else np.zeros(len(data), int)
    return np.where(codes > 0, codes, codes.max(initial=0) + np.cumsum(codes == 0))


def tally(hits: Any, groups: np.ndarray, count: int) -> np.ndarray:
    """The sums of a sparse matrix's rows by group: a row per column, and a column per group."""
    from scipy.sparse import csr_array

    rows = len(groups)
    members = csr_array((np.ones(rows, np.int32), (groups, np.arange(rows))), (count, rows))
    return (members @ hits).toarray().T


def compare_shares(sample: Sample, subjects: np.ndarray, held: Any) -> Tests:
    """Test each column of the sparse matrix `held`, which has a row for each transaction."""
    is_apart, is_second = sample.sizes_are_apart, sample.is_second
    bands = np.zeros_like(sample.sizes) if is_apart else size_bands(sample.sizes)
    count = int(bands.max()) + 1
    cells = is_second * count + bands
    hits = tally(held, cells, 2 * count).reshape(-1, 2, count)
    totals = np.broadcast_to(np.bincount(cells, minlength=2 * count).reshape(2, count), hits.shape)
    means = np.bincount(is_second, sample.sizes) / np.bincount(is_second)

    def test(rows: Any, effect: Any) -> np.ndarray:
        if is_apart:
            return beyond_size_test(hits[rows], totals[rows], means, effect)
        return share_test(hits[rows], totals[rows], effect)

    p_value = test(slice(None), 1)
    level = np.full(len(subjects), KIND_ERROR_RATE / max(len(subjects), 1))
    if sample.customers is not None and len(rows := np.flatnonzero(p_value <= level)):
        once = np.ones(len(bands))
        effect = design_effects(held[:, rows], once, sample.customers, bands, is_second)
        p_value[rows] = np.maximum(p_value[rows], test(rows, effect))
    ratio = np.full(len(subjects), np.nan) if is_apart else share_ratio(hits, totals)
    counts = hits.sum(axis=2), totals.sum(axis=2)
    return Tests(np.full_like(subjects, -1), subjects, *counts, ratio, p_value, level)


def compare_items(
    sample: Sample, items: np.ndarray, is_in_size: np.ndarray
) -> tuple[Tests, np.ndarray]:
    """The tests, and the items that differ so much that they were taken out of the size.

    A bag that one store adds to its baskets makes every other item look rare there, among baskets
    of one size. So the largest differences are settled first, and the rest are tested again at a
    size that does not count those items (the purification of Holland and Thayer 1988).
    """
    held = sample.lines[:, items]
    tests = compare_shares(sample, items, held)
    is_settled = np.zeros(len(items), bool)
    for _ in range(_MOST_ROUNDS):
        is_open = tests.passes & is_in_size[items] & ~is_settled
        gaps = np.ptp(tests.hits / tests.totals, axis=1) * is_open
        if gaps.sum() <= _NEGLIGIBLE * sample.sizes.mean():
            break
        is_settled |= gaps >= gaps.max() / 2
        again = compare_shares(sample.without(items[is_settled]), items, held)
        for column in ("ratio", "p_value"):
            getattr(tests, column)[~is_settled] = getattr(again, column)[~is_settled]
    return tests, items[is_settled]
