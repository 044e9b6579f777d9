"""Sets compared through their elements, so that two sets that share nothing cost nothing."""

from dataclasses import dataclass

import numpy as np

from ..compiled.intrinsics import large, lowest_bit, zeroed
from ..compiled.kernels import in_threads, kernel, spans
from ..data.sets.bitsets import Bitsets

_ROWS_PER_TASK = 512
_AHEAD = 64


@dataclass(frozen=True, eq=False)
class InvertedIndex:
    """Set s has `elements[starts[s]:starts[s + 1]]`; `holders` lists each element's sets alike."""

    starts: np.ndarray
    elements: np.ndarray
    holder_starts: np.ndarray
    holders: np.ndarray  # ascending for each element
    shifts: np.ndarray  # as in `Bitsets`

    @classmethod
    def of(cls, sets: Bitsets) -> "InvertedIndex":
        return cls(*_invert(sets.bits, int(sets.sizes.sum())), sets.shifts)

    @property
    def steps(self) -> float:
        """The work of comparing every set with every other."""
        return float(np.square(np.diff(self.holder_starts), dtype=float).sum())

    def add_rows(self, rows: np.ndarray, counts: np.ndarray, lower_only: bool = False) -> None:
        """Add to `counts[i]` what set `rows[i]` shares with each set."""
        lists = (self.starts, self.elements, self.holder_starts, self.holders, self.shifts)
        _add_rows(*lists, rows, counts, lower_only)

    def add_lower_triangle(self, counts: np.ndarray) -> None:
        rows = np.arange(len(counts))

        def add(part: slice) -> None:
            self.add_rows(rows[part], counts[part], lower_only=True)

        list(in_threads(add, spans(len(rows), _ROWS_PER_TASK), "Comparing rules"))


@kernel
def _invert(bits: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    count, words = bits.shape
    starts, elements = zeroed(np.empty(count + 1, np.int64)), large(np.empty(most, np.uint32))
    ends, total = zeroed(np.empty(64 * words + 2, np.int64)), 0
    for row in range(count):
        for word in range(words):
            left = bits[row, word]
            while left:
                element = 64 * word + lowest_bit(left)
                elements[total], total, left = element, total + 1, left & left - np.uint64(1)
                ends[element + 2] += 1
        starts[row + 1] = total
    for element in range(64 * words):
        ends[element + 2] += ends[element + 1]
    holders = large(np.empty(total, np.uint32))
    for row in range(count):
        for at in range(starts[row], starts[row + 1]):
            holders[ends[elements[at] + 1]] = row
            ends[elements[at] + 1] += 1
    return starts, elements, ends[:-1], holders


@kernel
def _add_rows(
    starts: np.ndarray,
    elements: np.ndarray,
    holder_starts: np.ndarray,
    holders: np.ndarray,
    shifts: np.ndarray,
    rows: np.ndarray,
    counts: np.ndarray,
    lower_only: bool,
) -> None:
    earliest = np.empty(_AHEAD, np.uint32)
    for index in range(len(rows)):
        row, target = rows[index], counts[index]
        last = row if lower_only else len(target)
        for start in range(starts[row], starts[row + 1], _AHEAD):
            own = elements[start : min(start + _AHEAD, starts[row + 1])]
            # Fetching each list's head first lets the waits for memory overlap.
            for at in range(len(own)):
                earliest[at] = holders[holder_starts[own[at]]]
            for at in range(len(own)):
                weight = np.int32(1 << shifts[own[at] >> 6])
                target[earliest[at]] += weight
                first, stop = holder_starts[own[at]] + 1, holder_starts[own[at] + 1]
                for place in range(np.uint64(first), np.uint64(stop)):
                    if holders[place] > last:
                        break
                    target[holders[place]] += weight
