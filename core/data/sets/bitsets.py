"""Many sets as rows of bits, and how many elements they share."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...compiled.intrinsics import popcount, zeroed
from ...compiled.kernels import in_threads, kernel, spans

_TILE = 192  # sets compared at a time, so that their bits stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Bitsets:
    """A bit in word w stands for 2 ** shifts[w] elements that always occur together."""

    bits: np.ndarray  # uint64, sets × words
    shifts: np.ndarray  # int64

    def __len__(self) -> int:
        return len(self.bits)

    @cached_property
    def sizes(self) -> np.ndarray:
        return _sizes(self.bits, self.shifts)

    @classmethod
    def of_itemsets(cls, itemsets: np.ndarray, item_count: int) -> "Bitsets":
        words = item_count // 64 + 1
        bits = np.zeros((len(itemsets), words), np.uint64)
        for column in itemsets.T:
            rows = np.flatnonzero(column >= 0)
            bits[rows, column[rows] // 64] |= np.uint64(1) << (column[rows] % 64).astype(np.uint64)
        return cls(bits, np.zeros(words, np.int64))

    def shared(self, few: "Bitsets") -> np.ndarray:
        """The number of shared elements, in a row for each of these sets and a column for `few`."""
        counts = np.zeros((len(self), len(few)), np.int32)
        for tile in spans(len(few), _TILE):
            _add_shared(self.bits, _aligned(few.bits[tile].T), self.shifts, counts, tile.start)
        return counts

    def add_lower_triangle(self, counts: np.ndarray) -> None:
        """Add what each two sets share to `counts`. Cells above the diagonal become arbitrary."""

        def add(tile: slice) -> None:
            rows, columns = slice(tile.start, None), _aligned(self.bits[tile].T)
            _add_shared(self.bits[rows], columns, self.shifts, counts[rows], tile.start)

        list(in_threads(add, spans(len(self), _TILE), "Comparing rules"))


def _aligned(words: np.ndarray) -> np.ndarray:
    """A copy that starts on a cache line: a vector load across two lines costs double."""
    room = np.empty(words.size + 8, np.uint64)
    start = -room.ctypes.data % 64 // 8
    copy = room[start : start + words.size].reshape(words.shape)
    copy[:] = words
    return copy


@kernel
def _sizes(bits: np.ndarray, shifts: np.ndarray) -> np.ndarray:
    sizes = np.empty(len(bits), np.int64)
    for row in range(len(bits)):
        size = 0
        for word in range(len(shifts)):
            size += popcount(bits[row, word]) << shifts[word]
        sizes[row] = size
    return sizes


@kernel
def _add_shared(
    rows: np.ndarray, columns: np.ndarray, shifts: np.ndarray, counts: np.ndarray, first_column: int
) -> None:
    """Compare each row with the sets in `columns`, which is stored words × sets.

    The inner loop runs across sets, so it vectorises however short they are, and a row's empty
    words cost nothing, which makes sparse data cheap.
    """
    words, count = columns.shape
    shared = zeroed(np.empty(count, np.int64))
    filled, held = zeroed(np.empty(words + 4, np.int64)), zeroed(np.empty(words + 4, np.uint64))
    for row in range(len(rows)):
        filled_count = 0
        for word in range(words):
            filled[filled_count], held[filled_count] = word, rows[row, word]
            filled_count += rows[row, word] != 0
        for at in range(filled_count, filled_count + 4):
            held[at] = 0
        # Four words a pass cut the traffic on `shared`; the last pass is padded with empty ones.
        for at in range(0, filled_count, 4):
            a, b, c, d = held[at], held[at + 1], held[at + 2], held[at + 3]
            i, j, k, m = filled[at], filled[at + 1], filled[at + 2], filled[at + 3]
            by_i, by_j, by_k, by_m = shifts[i], shifts[j], shifts[k], shifts[m]
            for column in range(count):
                shared[column] += (
                    (popcount(a & columns[i, column]) << by_i)
                    + (popcount(b & columns[j, column]) << by_j)
                    + (popcount(c & columns[k, column]) << by_k)
                    + (popcount(d & columns[m, column]) << by_m)
                )
        target = counts[row, first_column:]
        for column in range(count):
            target[column] += shared[column]
            shared[column] = 0
