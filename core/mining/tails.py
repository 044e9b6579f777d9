"""For each item, the rest of every transaction that holds it."""

from typing import NamedTuple

import numpy as np

from ..compiled.kernels import in_threads, kernel, spans
from ..data.itemsets import renumbering
from ..data.transactions import Transactions

STRIDE = 16  # cells that the search reads at once, even past the end of a row
START, STOP = range(2)
_CELLS_PER_BLOCK = 1 << 16


class Tails(NamedTuple):
    """Transactions are indexed in blocks, which fit the processor's cache and need no merging."""

    cells: np.ndarray  # uint32: each transaction's ascending ranks, closed by the number of ranks
    bounds: np.ndarray  # uint32 rows of (start, stop) in `cells`, from just behind an occurrence
    firsts: np.ndarray  # rank r has the bounds firsts[b, r] up to firsts[b, r + 1] in block b


def index_tails(data: Transactions, items: np.ndarray) -> Tails:
    """Index some items, whose places in `items` are their ranks."""
    cell_count, rank = len(data.codes), renumbering(items, len(data.items))
    block_count = cell_count // max(_CELLS_PER_BLOCK, 16 * len(items)) + 1
    blocks = spans(len(data), -(-len(data) // block_count))
    tails = Tails(
        np.empty(cell_count + len(data) + STRIDE, np.uint32),
        np.empty((cell_count, 2), np.uint32),
        np.zeros((len(blocks), len(items) + 2), np.int64),
    )

    def fill(number: int) -> None:
        first, last = blocks[number].start, blocks[number].stop
        offsets, rows = data.offsets[first : last + 1], np.empty((last - first, 2), np.uint32)
        _fill(
            offsets, data.codes, rank, first, rows, tails.cells, tails.bounds, tails.firsts[number]
        )

    list(in_threads(fill, range(len(blocks)), "Indexing transactions"))
    return tails


@kernel
def _fill(
    offsets: np.ndarray,
    codes: np.ndarray,
    rank: np.ndarray,
    first_transaction: int,
    rows: np.ndarray,
    cells: np.ndarray,
    bounds: np.ndarray,
    firsts: np.ndarray,
) -> None:
    """Index one block by transposing it twice, which sorts each row."""
    item_count, end = len(firsts) - 2, offsets[0] + first_transaction
    for row in range(len(rows)):
        rows[row, START] = end
        for at in range(offsets[row], offsets[row + 1]):
            item = rank[np.uint32(codes[np.uint64(at)])]
            firsts[np.uint64(item + 2)] += 1
            end += item >= 0
        cells[end] = item_count
        end += 1
        rows[row, STOP] = end
    firsts[0] = firsts[1] = offsets[0]
    for item in range(item_count):
        firsts[item + 2] += firsts[item + 1]
    for row in range(len(rows)):
        for at in range(offsets[row], offsets[row + 1]):
            after = np.uint64(rank[np.uint32(codes[np.uint64(at)])] + 1)
            if after:
                bounds[np.uint64(firsts[after]), START] = row
                firsts[after] += 1
    for item in range(item_count):
        for at in range(firsts[item], firsts[item + 1]):
            tail = np.uint64(at)
            holder = bounds[tail, START]
            cell = rows[holder, START]
            cells[cell] = item
            rows[holder, START] = bounds[tail, START] = cell + 1
            bounds[tail, STOP] = rows[holder, STOP]
