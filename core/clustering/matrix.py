"""Jaccard similarities of all pairs of sets, either stored or computed a few rows at a time.

The algorithms read whole rows through `blocks` and `sweep`, so each is written once for both.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from queue import Empty, SimpleQueue
from typing import NamedTuple

import numpy as np

from ..compiled.kernels import at_once, in_threads, kernel, spans, thread_count
from ..data.sets.bitsets import Bitsets
from .inverted import InvertedIndex

_SPARSE = 1 / 128  # the share of set bits below which an inverted index is worth building
_MOST_ENTRIES = 100_000_000  # of the indexes behind a computed matrix
_MOST_STEPS = 4  # per cell of a computed matrix; each algorithm reads it many times
_CELLS_PER_BLOCK = 1 << 20
_CELLS_PER_THREAD = 1 << 21  # fewer are done before a thread has started


@dataclass(frozen=True, eq=False)
class ComputedMatrix:
    """It takes no more memory than the sets do."""

    indexes: list[InvertedIndex]  # one for each section of the elements
    sizes: np.ndarray

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, rows: np.ndarray) -> np.ndarray:
        return self.fill(rows, np.empty((len(rows), len(self)), np.float32))

    def diagonal(self) -> np.ndarray:
        return np.ones(len(self), np.float32)

    def fill(self, rows: np.ndarray, values: np.ndarray) -> np.ndarray:
        counts = values[: len(rows)].view(np.int32)
        counts.fill(0)
        for index in self.indexes:
            index.add_rows(rows, counts)
        _divide(counts, self.sizes[rows], self.sizes)
        return values


Matrix = np.ndarray | ComputedMatrix  # float32; `matrix[rows]` is an array either way


class Sized(NamedTuple):
    matrix: Matrix
    sizes: np.ndarray  # int32, of the sets


def stored(sections: Iterable[Bitsets], count: int) -> Sized:
    """The matrix of `count` sets, given their bits a section at a time."""
    counts = np.zeros((count, count), np.int32)
    for sets in sections:
        _quicker(sets).add_lower_triangle(counts)
    sizes = counts.diagonal().copy()

    def mirror(tile: slice) -> None:
        _mirror(counts, tile.start, tile.stop)

    def divide(tile: slice) -> None:
        _divide(counts[tile], sizes[tile], sizes)

    for step in (mirror, divide):
        list(in_threads(step, spans(count, _CELLS_PER_THREAD // count), "Comparing rules"))
    return Sized(counts.view(np.float32), sizes)


def computed(sections: Iterable[Bitsets], count: int) -> Sized | None:
    """Like `stored`, or None where the sets share too much for that to be quick."""
    indexes, sizes, steps = [], np.zeros(count, np.int32), 0.0
    for sets in sections:
        sizes += sets.sizes
        if sizes.sum() > _MOST_ENTRIES:
            return None
        indexes.append(InvertedIndex.of(sets))
        if (steps := steps + indexes[-1].steps) > _MOST_STEPS * count**2:
            return None
    return Sized(ComputedMatrix(indexes, sizes), sizes)


def _quicker(sets: Bitsets) -> Bitsets | InvertedIndex:
    if sets.sizes.sum() > _SPARSE * 64 * sets.bits.size:
        return sets
    index = InvertedIndex.of(sets)
    return index if 2 * index.steps < np.count_nonzero(sets.bits) * len(sets) else sets


class Block(NamedTuple):
    """Of the rows asked for, those in `part` are `values[at]`."""

    values: np.ndarray
    at: np.ndarray
    part: slice


def blocks(matrix: Matrix, rows: np.ndarray) -> Iterator[Block]:
    """Some rows of a matrix, in order. A block lasts until the next is asked for."""
    if isinstance(matrix, np.ndarray):
        yield Block(matrix, rows, slice(None))
        return
    # Fresh memory costs more than the rows do, so each block's is handed on to a later one.
    height, spare = max(_CELLS_PER_BLOCK // len(matrix), 1), SimpleQueue[np.ndarray]()

    def compute(part: slice) -> Block:
        try:
            values = spare.get_nowait()
        except Empty:
            values = np.empty((height, len(matrix)), np.float32)
        return Block(matrix.fill(rows[part], values), np.arange(part.stop - part.start), part)

    for block in in_threads(compute, spans(len(rows), height), "Comparing rules"):
        yield block
        spare.put(block.values)


def sweep(matrix: Matrix, rows: np.ndarray, work: Callable[[Block, slice], None]) -> None:
    """Call `work` on some rows' blocks and spans of columns. Each column gets its rows in order."""
    count = len(matrix)
    for block in blocks(matrix, rows):
        threads = max(min(thread_count(), len(block.at) * count // _CELLS_PER_THREAD), 1)
        at_once(partial(work, block), spans(count, -(-count // threads)))


@kernel
def _mirror(counts: np.ndarray, start: int, stop: int) -> None:
    """Fill some rows right of the diagonal from the lower triangle, 16 columns at a time."""
    for first in range(start, len(counts), 16):
        last = np.uint64(min(first + 16, len(counts)))
        for row in range(start, stop):
            for column in range(np.uint64(max(first, row)), last):
                counts[row, column] = counts[column, row]


@kernel
def _divide(counts: np.ndarray, row_sizes: np.ndarray, sizes: np.ndarray) -> None:
    """Overwrite numbers of shared elements with the bits of their float32 similarities."""
    for row in range(len(counts)):
        cells, size = counts[row], row_sizes[row]
        for column in range(len(cells)):
            union = np.int32(size + sizes[column] - cells[column])
            cells[column] = np.float32(np.float32(cells[column]) / np.float32(union)).view(np.int32)
