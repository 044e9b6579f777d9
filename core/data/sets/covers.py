"""Which transactions hold an itemset: its cover, as the AND of its items' bitsets."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from ...compiled.intrinsics import large, popcount
from ...compiled.kernels import in_threads, kernel, spans
from ...ground.memo import remembered
from ..itemsets import group_equal, renumbering, scramble
from ..transactions import Transactions
from .bitsets import Bitsets

_WORDS_PER_TASK = 1 << 18
# Transactions handled at a time. Whole words, but no power of two, whose rows would clash in cache.
_SECTION = 64 * 2_040
_BITS_KEPT = 1 << 33  # 1 GiB; beyond that, sections are packed again whenever they are needed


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
        for group, start in zip(groups if len(items) else (), starts, strict=False):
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
class _Section:
    item_bits: ItemBits
    shifts: np.ndarray
    combine: Combine

    def __call__(self, patterns: np.ndarray) -> Bitsets:
        return Bitsets(self.combine(self.item_bits, patterns), self.shifts)

    def in_parts(
        self, patterns: np.ndarray, digest: Callable[[np.ndarray], np.ndarray] = np.asarray
    ) -> Iterator[tuple[slice, np.ndarray]]:
        """Digest covers a few at a time: all of them at once may not fit in memory."""
        parts = spans(len(patterns), _WORDS_PER_TASK // (len(self.shifts) + 1))
        stage = "Finding each rule's transactions"
        return in_threads(lambda part: (part, digest(self(patterns[part]).bits)), parts, stage)

    def unions(self, patterns: np.ndarray, group: np.ndarray, count: int) -> Bitsets:
        """The union of the covers in each of `count` groups."""
        unions = np.zeros((count, len(self.shifts)), np.uint64)
        for part, covers in self.in_parts(patterns):
            _unite(covers, group[part], unions)
        return Bitsets(unions, self.shifts)


@dataclass(frozen=True, eq=False)
class Covers:
    """Covers of patterns, by default itemsets, that need two or more of a given list of items.

    Transactions that agree on those items share bits: m copies take one bit for each binary
    digit of m. On census tables that shortens every cover several times over.
    """

    data: Transactions
    items: np.ndarray
    combine: Combine
    transactions: np.ndarray
    copies: np.ndarray  # how many transactions each of those stands for

    @classmethod
    def over(
        cls, data: Transactions, items: np.ndarray, combine: Combine = ItemBits.holding_all
    ) -> "Covers":
        keys, marks = np.zeros(len(data.items), np.uint64), np.zeros(len(data.items), np.int64)
        keys[items], marks[items] = scramble(len(items))[:-1], 1 << 16
        # Sorting by the 16 items that split the data most evenly leaves many words empty.
        splitting = items[np.argsort(np.abs(2 * data.item_counts[items] - len(data)))[:16]]
        marks[splitting] += 1 << np.arange(len(splitting))[::-1]
        key, mark = _sum_keys(data.offsets, data.codes, keys, marks)
        relevant = np.flatnonzero(mark >> 16 >= 2)
        group, first = group_equal(key[relevant])
        distinct, copies = relevant[first], np.bincount(group)
        for part in spans(len(distinct), _SECTION):
            order = np.argsort(mark[distinct[part]].astype(np.uint16), kind="stable")
            distinct[part], copies[part] = distinct[part][order], copies[part][order]
        return cls(data, items, combine, distinct, copies)

    def sections(self) -> Iterator[_Section]:
        """For each run of transactions, a function from patterns to their covers in that run."""
        fits = len(self.items) * len(self.transactions) <= _BITS_KEPT
        for part in spans(len(self.transactions), _SECTION):
            yield self._kept(part.start) if fits else self._section(part.start)

    def of(self, patterns: np.ndarray) -> Bitsets:
        parts = [section(patterns) for section in self.sections()]
        return Bitsets(np.hstack([p.bits for p in parts]), np.hstack([p.shifts for p in parts]))

    def fingerprints(self, patterns: np.ndarray) -> np.ndarray:
        """A 64-bit key per pattern that is equal where the covers are."""
        keys = np.zeros(len(patterns), np.uint64)
        for seed, section in enumerate(self.sections()):
            salted = partial(_fingerprint, scramble(len(section.shifts), seed))
            for part, own in section.in_parts(patterns, salted):
                keys[part] += own
        return keys

    def count_any(self, patterns: np.ndarray) -> int:
        """How many transactions hold at least one of the patterns."""
        return int(self.count_any_by_group(patterns, np.zeros(len(patterns), np.int64), 1)[0])

    def count_any_by_group(self, patterns: np.ndarray, group: np.ndarray, count: int) -> np.ndarray:
        return np.sum([s.unions(patterns, group, count).sizes for s in self.sections()], axis=0)

    def holding_any(self, patterns: np.ndarray) -> np.ndarray:
        """A mask of the transactions that hold at least one of the patterns."""
        group = np.zeros(len(patterns), np.int64)
        words = np.hstack([s.unions(patterns, group, 1).bits for s in self._apart.sections()])
        bits = np.unpackbits(words.view(np.uint8), count=len(self.data), bitorder="little")
        return bits.view(bool)

    @cached_property
    def _apart(self) -> "Covers":
        """The same covers with bit t for transaction t."""
        everyone = np.arange(len(self.data))
        return replace(self, transactions=everyone, copies=np.ones(len(everyone), np.int8))

    @remembered
    def _kept(self, start: int) -> _Section:
        return self._section(start)

    def _section(self, start: int) -> _Section:
        part = slice(start, start + _SECTION)
        transactions, copies = self.transactions[part], self.copies[part]
        digits = np.arange(int(copies.max(initial=1)).bit_length())
        groups = [transactions[copies >> digit & 1 == 1] for digit in digits]
        item_bits = ItemBits.pack(self.data, self.items, groups)
        return _Section(item_bits, np.repeat(digits, np.diff(item_bits.starts)), self.combine)


@kernel
def _sum_keys(
    offsets: np.ndarray, codes: np.ndarray, keys: np.ndarray, marks: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Per transaction, the sum of its items' keys and that of their marks."""
    count = len(offsets) - 1
    key_sums, mark_sums = large(np.empty(count, np.uint64)), large(np.empty(count, np.int64))
    for transaction in range(count):
        key, mark = np.uint64(0), 0
        for at in range(np.uint64(offsets[transaction]), np.uint64(offsets[transaction + 1])):
            key += keys[np.uint32(codes[at])]
            mark += marks[np.uint32(codes[at])]
        key_sums[transaction], mark_sums[transaction] = key, mark
    return key_sums, mark_sums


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
        for at in range(np.uint64(offsets[transaction]), np.uint64(offsets[transaction + 1])):
            # No branch: an item without a row adds nothing to the first.
            target = row[np.uint32(codes[at])]
            bits[np.uint32(max(target, 0)), word] |= bit * np.uint64(target >= 0)


@kernel
def _intersect(bits: np.ndarray, itemsets: np.ndarray) -> np.ndarray:
    covers = large(np.empty((len(itemsets), bits.shape[1]), np.uint64))
    for index in range(len(itemsets)):
        _intersect_into(covers[index], bits, itemsets[index])
    return covers


@kernel
def _intersect_into(cover: np.ndarray, bits: np.ndarray, itemset: np.ndarray) -> None:
    for word in range(len(cover)):
        cover[word] = ~np.uint64(0)
    for item in itemset:
        if item >= 0:
            for word in range(len(cover)):
                cover[word] &= bits[item, word]


@kernel
def _unite(covers: np.ndarray, group: np.ndarray, unions: np.ndarray) -> None:
    for index in range(len(covers)):
        union, cover = unions[group[index]], covers[index]
        for word in range(len(cover)):
            union[word] |= cover[word]


@kernel
def _count_by_group(bits: np.ndarray, itemsets: np.ndarray, starts: np.ndarray) -> np.ndarray:
    counts = np.empty((len(itemsets), len(starts) - 1), np.int32)
    cover = np.empty(bits.shape[1], np.uint64)
    for index in range(len(itemsets)):
        _intersect_into(cover, bits, itemsets[index])
        for group in range(len(starts) - 1):
            count = 0
            for word in range(np.uint64(starts[group]), np.uint64(starts[group + 1])):
                count += popcount(cover[word])
            counts[index, group] = count
    return counts


@kernel
def _fingerprint(salts: np.ndarray, covers: np.ndarray) -> np.ndarray:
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
