"""Many sets as rows of bits, and the Jaccard similarity between them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .kernels import in_threads, kernel, popcount, spans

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

    def jaccard(self, others: "Bitsets") -> np.ndarray:
        """float64 similarities, a row for each of these sets and a column for each other one."""
        result = np.empty((len(self), len(others)))
        for tile in spans(len(others), _TILE):
            others._fill(result, tile, self, len(self))
        return result

    def jaccard_matrix(self) -> np.ndarray:
        """float32 similarities of all pairs."""
        result = np.empty((len(self), len(self)), np.float32)

        def fill(tile: slice) -> None:
            self._fill(result, tile, self, tile.stop)
            result[tile, : tile.start] = result[: tile.start, tile].T

        # Later tiles have more rows above them, so they start first.
        list(in_threads(fill, spans(len(self), _TILE)[::-1], "Comparing rules"))
        return result

    def _fill(self, result: np.ndarray, tile: slice, rows: "Bitsets", row_count: int) -> None:
        columns = np.ascontiguousarray(self.bits[tile].T)
        bits, sizes = rows.bits[:row_count], rows.sizes
        _jaccard(bits, sizes, columns, self.sizes[tile], self.shifts, result, tile.start)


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
def _jaccard(
    rows: np.ndarray,
    row_sizes: np.ndarray,
    columns: np.ndarray,
    column_sizes: np.ndarray,
    shifts: np.ndarray,
    result: np.ndarray,
    first_column: int,
) -> None:
    """Compare each row with the sets in `columns`, which is stored words × sets.

    The inner loop runs across sets, so it vectorises however short they are, and a row's empty
    words cost nothing, which makes sparse data cheap.
    """
    words, count = columns.shape
    shared = np.empty(count, np.int64)
    filled = np.zeros(words + 1, np.int64)
    for row in range(len(rows)):
        filled_count = 0
        for word in range(words):
            filled[filled_count] = word
            filled_count += rows[row, word] != 0
        shared[:] = 0
        # Two words a pass halve the traffic on `shared`; an odd last one is paired with nothing.
        for at in range(0, filled_count, 2):
            paired = at + 1 < filled_count
            one, two = filled[at], filled[at + paired]
            bits_one, bits_two = rows[row, one], rows[row, two] if paired else np.uint64(0)
            shift_one, shift_two = shifts[one], shifts[two]
            for column in range(count):
                shared[column] += (popcount(bits_one & columns[one, column]) << shift_one) + (
                    popcount(bits_two & columns[two, column]) << shift_two
                )
        target, size = result[row, first_column:], row_sizes[row]
        for column in range(count):
            target[column] = shared[column] / (size + column_sizes[column] - shared[column])
