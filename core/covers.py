"""Which transactions hold an itemset: its cover, as the AND of its items' bitsets."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from .bitsets import Bitsets
from .itemsets import group_equal, renumbering, scramble
from .kernels import in_threads, kernel, popcount, spans
from .transactions import Transactions

_WORDS_PER_TASK = 1 << 22


@dataclass(frozen=True, eq=False)
class ItemBits:
    """A bitset per item, over groups of transactions that each start on a new word."""

    bits: np.ndarray  # uint64, items × words
    row: np.ndarray  # item code → row of `bits`
    starts: np.ndarray  # each group's first word, then the number of words

    @classmethod
    def pack(
        cls, data: Transactions, items: np.ndarray, groups: Sequence[np.ndarray]
    ) -> "ItemBits":
        row = renumbering(items, len(data.items))
        starts = np.cumsum([0, *(-(-len(group) // 64) for group in groups)])
        bits = np.zeros((len(items), starts[-1]), np.uint64)
        for group, start in zip(groups, starts, strict=False):
            _set_bits(data.offsets, data.codes, row, group, start, bits)
        return cls(bits, row, starts)

    def holding_all(self, itemsets: np.ndarray) -> np.ndarray:
        """A row of bits per itemset: the transactions that hold all of its items."""
        return _intersect(self.bits, self.row[itemsets])

    def count_by_group(self, itemsets: np.ndarray) -> np.ndarray:
        """How many transactions of each group hold each non-empty itemset."""
        return _count_by_group(self.bits, self.row[itemsets], self.starts)


Combine = Callable[[ItemBits, np.ndarray], np.ndarray]  # a row of bits for each pattern


@dataclass(frozen=True, eq=False)
class Covers:
    """Covers of itemsets that have two or more of a given list of items.

    Transactions that agree on those items share bits: m copies take one bit for each binary
    digit of m. On census tables that shortens every cover several times over.
    """

    item_bits: ItemBits
    shifts: np.ndarray
    combine: Combine = ItemBits.holding_all
    data: Transactions = None  # type: ignore[assignment]

    @classmethod
    def over(
        cls, data: Transactions, items: np.ndarray, combine: Combine = ItemBits.holding_all
    ) -> "Covers":
        keys = np.zeros(len(data.items), np.uint64)
        keys[items] = scramble(len(items))[:-1]
        transaction_keys, held = _sum_keys(data.offsets, data.codes, keys)
        relevant = np.flatnonzero(held >= 2)
        group, first = group_equal(transaction_keys[relevant])
        # Large transactions side by side leave more of the other words empty.
        order = np.argsort(held[relevant[first]].astype(np.uint16), kind="stable")
        distinct, copies = relevant[first[order]], np.bincount(group)[order]
        digits = np.arange(int(copies.max(initial=1)).bit_length())
        item_bits = ItemBits.pack(data, items, [distinct[copies >> d & 1 == 1] for d in digits])
        return cls(item_bits, np.repeat(digits, np.diff(item_bits.starts)), combine, data)

    def of(self, itemsets: np.ndarray) -> Bitsets:
        return Bitsets(self.combine(self.item_bits, itemsets), self.shifts)

    def fingerprints(self, itemsets: np.ndarray) -> np.ndarray:
        """A 64-bit key per itemset that is equal where the covers are."""
        salts = scramble(len(self.shifts))
        return np.concatenate(self._in_parts(lambda bits: _fingerprint(bits, salts), itemsets))

    def count_any(self, itemsets: np.ndarray) -> int:
        """How many transactions hold at least one of the itemsets."""
        union = np.bitwise_or.reduce(self._in_parts(np.bitwise_or.reduce, itemsets))
        return int(Bitsets(union[None], self.shifts).sizes[0])

    def holding_any(self, itemsets: np.ndarray) -> np.ndarray:
        """A mask of the transactions that hold at least one of the itemsets."""
        items, count = np.flatnonzero(self.item_bits.row >= 0), len(self.data)
        bits = ItemBits.pack(self.data, items, [np.arange(count)])
        apart = Covers(bits, np.zeros(bits.starts[-1], np.int64), self.combine)
        union = np.bitwise_or.reduce(apart._in_parts(np.bitwise_or.reduce, itemsets))
        return np.unpackbits(union.view(np.uint8), count=count, bitorder="little").view(bool)

    def _in_parts(
        self, digest: Callable[[np.ndarray], np.ndarray], itemsets: np.ndarray
    ) -> list[np.ndarray]:
        """Digest covers a few at a time: all of them at once may not fit in memory."""
        parts = spans(len(itemsets), _WORDS_PER_TASK // (len(self.shifts) + 1))
        stage = "Finding each rule's transactions"
        return list(in_threads(lambda part: digest(self.of(itemsets[part]).bits), parts, stage))


@kernel
def _sum_keys(
    offsets: np.ndarray, codes: np.ndarray, keys: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Per transaction, the sum of its items' keys and how many of them are not 0."""
    count = len(offsets) - 1
    sums, held = np.empty(count, np.uint64), np.empty(count, np.int64)
    for transaction in range(count):
        total, found = np.uint64(0), 0
        for at in range(offsets[transaction], offsets[transaction + 1]):
            key = keys[codes[at]]
            total += key
            found += key != 0
        sums[transaction], held[transaction] = total, found
    return sums, held


@kernel
def _set_bits(
    offsets: np.ndarray,
    codes: np.ndarray,
    row: np.ndarray,
    transactions: np.ndarray,
    first_word: int,
    bits: np.ndarray,
) -> None:
    for place, transaction in enumerate(transactions):
        word, bit = first_word + (place >> 6), np.uint64(1) << np.uint64(place & 63)
        for at in range(offsets[transaction], offsets[transaction + 1]):
            if row[codes[at]] >= 0:
                bits[row[codes[at]], word] |= bit


@kernel
def _intersect(bits: np.ndarray, itemsets: np.ndarray) -> np.ndarray:
    covers = np.empty((len(itemsets), bits.shape[1]), np.uint64)
    for index in range(len(itemsets)):
        cover = covers[index]
        cover[:] = ~np.uint64(0)
        for item in itemsets[index]:
            if item >= 0:
                for word, held in enumerate(bits[item]):
                    cover[word] &= held
    return covers


@kernel
def _count_by_group(bits: np.ndarray, itemsets: np.ndarray, starts: np.ndarray) -> np.ndarray:
    counts = np.empty((len(itemsets), len(starts) - 1), np.int32)
    for index in range(len(itemsets)):
        cover = _intersect(bits, itemsets[index : index + 1])[0]
        for group in range(len(starts) - 1):
            count = 0
            for word in range(np.uint64(starts[group]), np.uint64(starts[group + 1])):
                count += popcount(cover[word])
            counts[index, group] = count
    return counts


@kernel
def _fingerprint(covers: np.ndarray, salts: np.ndarray) -> np.ndarray:
    """Sum each cover's salted words, mixed by the SplitMix64 finaliser (Steele et al. 2014)."""
    keys = np.empty(len(covers), np.uint64)
    for index in range(len(covers)):
        key = np.uint64(0)
        for word in range(covers.shape[1]):
            mixed = covers[index, word] + salts[word]
            mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
            mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
            key += mixed ^ (mixed >> np.uint64(31))
        keys[index] = key
    return keys
