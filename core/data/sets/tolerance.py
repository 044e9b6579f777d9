"""Covers that forgive: a transaction may miss some of an itemset's features, up to a weight."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ...compiled.intrinsics import large, zeroed
from ...compiled.kernels import kernel
from ...ground.errors import LimitError
from ..transactions import Transactions
from .bitsets import Bitsets
from .covers import ItemBits

_MOST_ALLOWANCES = 256


def exactly(weight: float) -> Fraction:
    """The decimal that was typed, so that 0.1 and 0.2 fit in 0.3."""
    return Fraction(str(weight))


@dataclass(frozen=True, eq=False)
class Tolerance:
    """A transaction misses a feature if it lacks any of the itemset's items of that feature.

    An allowance is what is left of the tolerance after some misses. They are numbered upwards,
    so the last is the whole tolerance.
    """

    feature: np.ndarray  # int32, of each item
    after_miss: np.ndarray  # int32, features × allowances: the allowance then left, or -1

    @classmethod
    def of(cls, feature: np.ndarray, weights: Sequence[float], most: Fraction) -> "Tolerance":
        costs, reachable = list(map(exactly, weights)), {most}
        for cost in costs:
            reachable |= {left - cost for left in reachable if left >= cost}
            if len(reachable) > _MOST_ALLOWANCES:
                raise LimitError(
                    f"The features' weights add up in more than {_MOST_ALLOWANCES} ways. "
                    "Use rounder weights, or allow less disagreement."
                )
        allowances = np.array(sorted(reachable))
        after = [np.searchsorted(allowances, allowances - cost, "right") - 1 for cost in costs]
        return cls(feature.astype(np.int32), np.array(after, np.int32))

    def covers(self, item_bits: ItemBits, itemsets: np.ndarray) -> np.ndarray:
        """A bitset per itemset. One that is all forgiven has its spare bits set too."""
        rows, features = item_bits.row[itemsets], self.feature[itemsets]
        return _forgiving(item_bits.bits, rows, features, self.after_miss)

    def rule_covers(self, item_bits: ItemBits, patterns: np.ndarray) -> np.ndarray:
        """A pattern is a left side and then, at the same width, a right side, which must match."""
        left, right = np.hsplit(patterns, 2)
        return self.covers(item_bits, left) & item_bits.holding_all(right)

    def count_by_group(self, item_bits: ItemBits, itemsets: np.ndarray) -> np.ndarray:
        """`ItemBits.count_by_group` for left sides."""
        own = np.arange(len(itemsets), dtype=np.int32)
        covers = ItemBits(self.covers(item_bits, itemsets), own, item_bits.starts)
        return covers.count_by_group(own[:, None])

    def holding(self, data: Transactions, itemset: np.ndarray) -> np.ndarray:
        """A mask of the transactions that an itemset covers."""
        item_bits = ItemBits.pack(data, itemset[itemset >= 0], [np.arange(len(data))])
        return unpacked(self.covers(item_bits, itemset[None])[0], len(data))

    def forgives_all(self, itemsets: np.ndarray) -> np.ndarray:
        """Which itemsets are so light that they cover a transaction with none of their items."""
        row = np.append(np.zeros_like(self.feature), np.int32(-1))
        nothing = ItemBits(np.zeros((1, 1), np.uint64), row, np.arange(2))
        return self.covers(nothing, itemsets)[:, 0] > 0


def packed(mask: np.ndarray) -> np.ndarray:
    return np.packbits(np.pad(mask, (0, -len(mask) % 64)), bitorder="little").view(np.uint64)


def unpacked(words: np.ndarray, count: int) -> np.ndarray:
    return np.unpackbits(words.view(np.uint8), count=count, bitorder="little").view(bool)


def shared_counts(some: np.ndarray, others: np.ndarray) -> np.ndarray:
    """How many bits each of some bitsets shares with each of the others."""
    shifts = np.zeros(some.shape[1], np.int64)
    return Bitsets(some, shifts).shared(Bitsets(others, shifts))


@kernel
def _forgiving(
    bits: np.ndarray, rows: np.ndarray, features: np.ndarray, after_miss: np.ndarray
) -> np.ndarray:
    """`within[a]` holds the transactions whose misses so far weigh at most allowance a."""
    words, allowances, everyone = bits.shape[1], after_miss.shape[1], ~np.uint64(0)
    covers = large(np.empty((len(rows), words), np.uint64))
    within = zeroed(np.empty((allowances + 1, words), np.uint64))  # row -1 stays empty
    matching = np.empty(words, np.uint64)
    for index in range(len(rows)):
        within[:allowances] = everyone
        for at in range(rows.shape[1]):
            feature, is_first = features[index, at], rows[index, at] >= 0
            for earlier in range(at):
                is_first &= features[index, earlier] != feature
            if not is_first:
                continue
            matching[:] = everyone
            for later in range(at, rows.shape[1]):
                if rows[index, later] >= 0 and features[index, later] == feature:
                    held = bits[rows[index, later]]
                    for word in range(words):
                        matching[word] &= held[word]
            for allowance in range(allowances - 1, -1, -1):
                target, forgiven = within[allowance], within[after_miss[feature, allowance]]
                for word in range(words):
                    target[word] = target[word] & matching[word] | forgiven[word]
        cover, result = covers[index], within[allowances - 1]
        for word in range(words):
            cover[word] = result[word]
    return covers
