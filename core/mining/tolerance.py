"""The search for rules whose left side may be missed in a few features.

Such a side cannot be projected on one of its items, since a transaction may lack any of them.
It still only loses transactions as it grows, so left sides are grown while some right side
stays frequent with them.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..compiled.kernels import spans
from ..data.itemsets import group_equal, lengths, row_order, scramble, text_order
from ..data.rules import Rules, Stage, Thresholds
from ..data.sets.covers import ItemBits
from ..data.sets.tolerance import Tolerance, shared_counts
from ..data.transactions import Transactions
from ..ground.errors import LimitError
from ..ground.progress import report
from .eclat import TooMany
from .generation import BARRED_LEFT, BARRED_RIGHT, SATISFIES_LEFT, SATISFIES_RIGHT
from .search import Search

_MOST_ITEMS = 5_000
_CELLS_AT_ONCE = 1 << 20


@dataclass(frozen=True, eq=False)
class TolerantRules:
    left: np.ndarray
    right: np.ndarray
    n_a: np.ndarray
    n_b: np.ndarray
    n_ab: np.ndarray
    was_cut: bool
    tolerance: Tolerance

    def __len__(self) -> int:
        return len(self.n_ab)

    @property
    def confidence(self) -> np.ndarray:
        return self.n_ab / self.n_a

    def as_rules(self, data: Transactions, used: Thresholds, notices: tuple[str, ...]) -> Rules:
        # Read without a sign, the padding sorts last.
        whole = np.sort(np.hstack([self.left, self.right]).view(np.uint32)).view(np.int32)
        every = _stacked([self.left, self.right, whole])
        number, first = group_equal(scramble(len(data.items))[every].sum(axis=1))
        order = text_order(every[first], data.items)
        rows = np.argsort(order).astype(np.int32)[number].reshape(3, -1)
        by_text = row_order(np.ascontiguousarray(rows[:2].T))
        left, right, both = (row[by_text] for row in rows)
        return Rules(
            data,
            every[first[order]],
            *(left, right, both),
            *(self.n_a[by_text], self.n_b[by_text], self.n_ab[by_text]),
            thresholds=used,
            funnel=(Stage("candidates", len(self)),),
            notices=notices,
            tolerance=self.tolerance,
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class TolerantSearch(Search):
    tolerance: Tolerance
    is_set: np.ndarray  # of each feature; only a set may be on both sides of a rule

    def run(self, min_count: int, max_rules: int, max_itemsets: int) -> TolerantRules:
        rights = self._right_sides(min_count, max_itemsets)
        right_bits, right_lengths = self._bits.holding_all(rights), lengths(rights)
        n_b, is_wanted = _sizes(right_bits), self._any_with(SATISFIES_RIGHT, rights)
        fits = ~self._clashes[rights].any(axis=1).T  # items × right sides

        nothing = np.empty(0, np.int64)
        parts = [(rights[:0], nothing, nothing, nothing)]
        found, searched, was_cut = 0, 0, False
        waiting = [self._batches(self._singles(BARRED_LEFT), len(rights))]
        while waiting:
            if (lefts := next(waiting[-1], None)) is None:
                waiting.pop()
                continue
            is_too_long = lefts.shape[1] + right_lengths > self.max_length
            if was_cut and is_too_long.all():
                waiting.pop()
                continue
            report("Finding rules within the tolerance")
            covers = self.tolerance.covers(self._bits, lefts)
            n_a, n_ab = _sizes(covers), shared_counts(covers, right_bits)
            is_frequent = (n_ab >= min_count) & fits[lefts].all(axis=1)
            was_cut |= bool(is_frequent[:, is_too_long].any())
            is_frequent &= ~is_too_long
            may_stand = self._any_with(SATISFIES_LEFT, lefts) & ~self.tolerance.forgives_all(lefts)
            row, column = np.nonzero(is_frequent & may_stand[:, None] & is_wanted)
            is_confident = n_ab[row, column] / n_a[row] >= self.min_confidence
            row, column = row[is_confident], column[is_confident]
            parts.append((lefts[row], column, n_a[row], n_ab[row, column]))
            found, searched = found + len(row), searched + len(lefts)
            if found > max_rules or searched > max_itemsets:
                raise TooMany
            # A side is taken from a real object, so some transaction holds all of it.
            longer = self._extended(lefts[is_frequent.any(axis=1)], BARRED_LEFT, 1)
            waiting.append(self._batches(longer, len(rights)))

        left_parts, *columns = zip(*parts, strict=True)
        right, n_a, n_ab = map(np.concatenate, columns)
        sides = (_stacked(list(left_parts)), rights[right])
        return TolerantRules(*sides, n_a, n_b[right], n_ab, was_cut, self.tolerance)

    @cached_property
    def _bits(self) -> ItemBits:
        data = self.data
        if len(data.items) > _MOST_ITEMS:
            raise LimitError(
                f"A tolerance works with at most {_MOST_ITEMS:,} value clusters, and there are "
                f"{len(data.items):,}. Leave out or group the features that have many."
            )
        return ItemBits.pack(data, np.arange(len(data.items)), [np.arange(len(data))])

    @cached_property
    def _clashes(self) -> np.ndarray:
        """Which items never meet in a rule, with a last row for the padding."""
        feature, (one, other) = self.tolerance.feature, self.data.conflicts.T
        clashes = (feature[:, None] == feature) & ~self.is_set[feature]
        clashes[one, other] = clashes[other, one] = True
        np.fill_diagonal(clashes, True)
        return np.pad(clashes, [(0, 1), (0, 0)])

    def _any_with(self, role: int, itemsets: np.ndarray) -> np.ndarray:
        return (np.append(self.roles, 0)[itemsets] & role).any(axis=1)

    def _singles(self, barred: int) -> np.ndarray:
        return np.flatnonzero(self.roles & barred == 0).astype(np.int32)[:, None]

    def _batches(self, itemsets: np.ndarray, partners: int) -> Iterator[np.ndarray]:
        step = _CELLS_AT_ONCE // max(*self._bits.bits.shape, partners)
        return (itemsets[part] for part in spans(len(itemsets), step) if len(itemsets))

    def _extended(self, itemsets: np.ndarray, barred: int, least: int) -> np.ndarray:
        """The itemsets with one later item, that at least so many transactions hold."""
        is_later = np.arange(len(self.roles)) > itemsets[:, -1:]
        is_free = (self.roles & barred == 0) & ~self._clashes[itemsets].any(axis=1)
        counts = shared_counts(self._bits.holding_all(itemsets), self._bits.bits)
        row, item = np.nonzero(is_later & is_free & (counts >= least))
        return np.column_stack([itemsets[row], item.astype(np.int32)])

    def _right_sides(self, min_count: int, budget: int) -> np.ndarray:
        singles = self._singles(BARRED_RIGHT)
        levels = [singles[self.data.item_counts[singles[:, 0]] >= min_count]]
        while len(levels[-1]) and len(levels) < min(self.max_consequent, self.max_length - 1):
            batches = self._batches(levels[-1], 0)
            levels.append(np.vstack([self._extended(b, BARRED_RIGHT, min_count) for b in batches]))
            if sum(map(len, levels)) * len(self.roles) > 16 * budget:
                raise TooMany
        return _stacked(levels)


def _sizes(bits: np.ndarray) -> np.ndarray:
    return np.bitwise_count(bits).sum(axis=1, dtype=np.int64)


def _stacked(parts: list[np.ndarray]) -> np.ndarray:
    """Itemsets in one matrix, as wide as the longest needs."""
    width = max(int(lengths(part).max(initial=1)) for part in parts)
    spare = [[(0, 0), (0, max(width - part.shape[1], 0))] for part in parts]
    padded = (np.pad(part, pad, constant_values=-1) for part, pad in zip(parts, spare, strict=True))
    return np.vstack([part[:, :width] for part in padded])
