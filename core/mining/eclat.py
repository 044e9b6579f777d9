"""Frequent itemsets by Eclat (Zaki 2000) on projected bitsets.

Items are ranked rarest first. For each one, only the transactions that hold it are taken, the
later items are counted there, and the search runs on short bitsets over just those transactions.
That suits dense and sparse data alike, and makes every item an independent task.
"""

from contextlib import closing
from typing import Any, NamedTuple

import numpy as np

from ..compiled.intrinsics import large, lowest_bit, popcount
from ..compiled.kernels import in_threads, intrinsic, kernel, spans, thread_count
from ..data.itemsets import renumbering
from ..data.transactions import Transactions
from .tails import START, STOP, STRIDE, index_tails

PARENT, ITEM, COUNT = range(3)
NEXT, END, SHIFT = range(3)  # of the siblings being extended; a node less SHIFT is its row of bits
COUNTER, IS_FREQUENT, MARKS = range(3)  # a task's scratch rows
LONGEST = 30  # a longer itemset has more frequent subsets than any budget allows
_CELLS_PER_TASK = 20_000
_WORDS_PER_TAIL, _WORDS_PER_CELL = 30, 3  # what counting costs, in words of bitsets compared
_FEW_ITEMS = 256  # bitsets for so few cost less than counting which of them are frequent


class TooMany(Exception):
    """The search passed its budget."""


class Trie(NamedTuple):
    """Frequent itemsets as a prefix tree. Node r is the single item of rank r.

    A node's children come after it, adjacent and in rank order.
    """

    nodes: np.ndarray  # int32 rows of (parent node or -1, item rank, count)
    items: np.ndarray  # rank → item code
    was_cut: bool  # whether frequent itemsets longer than the limit exist


def frequent_itemsets(
    data: Transactions, allowed: np.ndarray, min_count: int, max_length: int, budget: int
) -> Trie:
    """All itemsets of `allowed` items in at least `min_count` transactions, or `TooMany`.

    None of them holds a pair of `data.conflicts`.
    """
    items = ranked_items(data, allowed, min_count)
    return grow(data, items, len(items), min_count, max_length, budget)


def ranked_items(data: Transactions, allowed: np.ndarray, min_count: int) -> np.ndarray:
    """The frequent ones of the allowed items, rarest first."""
    items = np.flatnonzero(allowed & (data.item_counts >= min_count))
    return items[np.argsort(data.item_counts[items], kind="stable")]


def grow(
    data: Transactions, items: np.ndarray, roots: int, min_count: int, max_length: int, budget: int
) -> Trie:
    """Every one of `items`, and the frequent itemsets that start with one of the first `roots`."""
    tails = index_tails(data, items)
    conflicts = _conflict_lists(renumbering(items, len(data.items))[data.conflicts], len(items))
    arrays, found, was_cut = (tails.cells, tails.bounds, tails.firsts, *conflicts), 0, False

    def search(part: slice) -> tuple[np.ndarray, bool, bool]:
        limits = (min_count, min(max_length, LONGEST + 1), budget - found, was_cut)
        scratch = np.zeros((3, len(items) + 1), np.uint64)
        return _search(*arrays, scratch, part.start, part.stop, *limits)

    counts = data.item_counts[items]
    parts = [np.column_stack([np.full(len(items), -1), np.arange(len(items)), counts])]
    task_count = min(16 * thread_count(), counts.sum() // _CELLS_PER_TASK + thread_count())
    tasks = spans(roots, -(-roots // int(task_count)))
    with closing(in_threads(search, tasks, "Finding frequent itemsets")) as results:
        for nodes, cut, overflowed in results:
            if overflowed or found + len(nodes) > budget:
                raise TooMany
            _shift_parents(nodes, len(items) + found)
            parts.append(nodes)
            found, was_cut = found + len(nodes), was_cut or cut
    return Trie(np.concatenate(parts, dtype=np.int32), items, was_cut)


def _conflict_lists(pairs: np.ndarray, item_count: int) -> tuple[np.ndarray, np.ndarray]:
    """The later ranks that conflict with each rank, ascending, and where each one's list starts.

    Every list is closed by `item_count`.
    """
    pairs = np.sort(pairs[(pairs >= 0).all(axis=1)]).astype(np.int64)
    firsts = np.arange(item_count) * (item_count + 1)
    keys = np.sort(np.append(firsts[pairs[:, 0]] + pairs[:, 1], firsts + item_count))
    return keys % (item_count + 1), np.searchsorted(keys, firsts)


@kernel
def _shift_parents(nodes: np.ndarray, first_row: int) -> None:
    for node in range(len(nodes)):
        parent = nodes[node, PARENT]
        nodes[node, PARENT] = ~parent if parent < 0 else parent + first_row


@kernel
def _search(
    cells: np.ndarray,
    bounds: np.ndarray,
    firsts: np.ndarray,
    conflicts: np.ndarray,
    first_conflict: np.ndarray,
    scratch: np.ndarray,
    first_root: int,
    last_root: int,
    min_count: int,
    max_length: int,
    budget: int,
    was_cut: bool,
) -> tuple[np.ndarray, bool, bool]:
    """Return the roots' descendants, whether any was too long, and whether the budget ran out.

    A parent is a row of the result, or ~rank for a root.
    """
    item_count = len(first_conflict)
    nodes = np.empty((item_count, 3), np.int32)
    used: Any = np.int64(0)  # numba would compile the callees once more for a literal 0
    partners = np.empty(item_count, np.uint32)
    gathered = np.empty(64 * (item_count + STRIDE), np.uint32)
    for root in range(first_root, last_root):
        tails = _tails_of(bounds, firsts, root)
        if item_count - root > _FEW_ITEMS:
            size = _count_later(cells, tails, min_count, gathered, scratch, partners)
        else:
            size = item_count - root - 1
            for slot in range(size):
                partners[slot] = root + 1 + slot
        if not size:
            continue
        words = (len(tails) + 63) // 64
        bits = np.empty((min(max_length - 1, size) * size, words), np.uint64)
        _project(cells, tails, gathered, partners, size, scratch[MARKS], bits)

        nodes, first_pair, conflict = _with_room(nodes, used, size), used, first_conflict[root]
        for slot in range(size):
            item, count = partners[slot], 0
            while conflicts[conflict] < item:
                conflict += 1
            for word in range(words):
                bits[used - first_pair, word] = bits[slot, word]
                count += popcount(bits[slot, word])
            nodes[used, PARENT], nodes[used, ITEM], nodes[used, COUNT] = ~root, item, count
            if count >= min_count and conflicts[conflict] != item:
                used += 1
        projection, apart = (bits, cells, tails), (conflicts, first_conflict)
        limits, room = (min_count, max_length, budget), (gathered, scratch, partners)
        nodes, used, was_cut = _extend(
            projection, apart, limits, room, nodes, first_pair, used, was_cut
        )
        if used > budget:
            break
    return nodes[:used], was_cut, used > budget


@kernel
def _tails_of(bounds: np.ndarray, firsts: np.ndarray, root: int) -> np.ndarray:
    count = 0
    for block in range(len(firsts)):
        count += firsts[block, root + 1] - firsts[block, root]
    tails, count = np.empty((count, 2), np.uint32), 0
    for block in range(len(firsts)):
        for at in range(firsts[block, root], firsts[block, root + 1]):
            tail, source = np.uint64(count), np.uint64(at)
            tails[tail, START], tails[tail, STOP] = bounds[source, START], bounds[source, STOP]
            count += 1
    return tails


@intrinsic
def _copy_stride(_context: Any, target: Any, _to: Any, source: Any, _start: Any) -> Any:
    """`target[to : to + STRIDE] = source[start : start + STRIDE]`, as a few vector moves."""
    from numba import int64, void
    from numba.core import cgutils

    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        to, start = (
            builder.gep(context.make_array(kind)(context, builder, array).data, [at])
            for kind, array, at in ((target, *arguments[:2]), (source, *arguments[2:]))
        )
        cgutils.raw_memcpy(builder, to, start, cgutils.intp_t(STRIDE), 4)

    return void(target, int64, source, int64), emit


@kernel
def _gather(cells: np.ndarray, tails: np.ndarray, word: int, gathered: np.ndarray) -> int:
    """Put 64 tails end to end. A loop over each would mispredict its end, which costs more."""
    size = 0
    for tail in range(64 * word, min(64 * word + 64, len(tails))):
        start, stop = np.int64(tails[np.uint64(tail), START]), tails[np.uint64(tail), STOP]
        at = start
        while at < stop:
            _copy_stride(gathered, size + at - start, cells, at)
            at += STRIDE
        size += stop - start
    return size


@kernel
def _count_later(
    cells: np.ndarray,
    tails: np.ndarray,
    min_count: int,
    gathered: np.ndarray,
    scratch: np.ndarray,
    frequent: np.ndarray,
) -> int:
    """List the items that are in `min_count` of the tails, in rank order, by way of a bitset.

    Counts start from that of the row ends, which none has passed, so they need no clearing.
    """
    counter, is_frequent, row_end = scratch[COUNTER], scratch[IS_FREQUENT], len(frequent)
    zero, one = counter[row_end], np.uint64(1)
    enough = zero + np.uint64(min_count)
    size, lowest = 0, row_end
    for word in range((len(tails) + 63) // 64):
        for at in range(_gather(cells, tails, word, gathered)):
            item = gathered[at]
            count = counter[item]
            counter[item] = count = (count if count > zero else zero) + one
            if count == enough and item != row_end:
                is_frequent[item // 64] |= one << np.uint64(item % 64)
                size, lowest = size + 1, min(lowest, item)
    word = lowest // 64
    for slot in range(size):
        while not is_frequent[word]:
            word += 1
        rest = is_frequent[word]
        frequent[slot] = 64 * word + lowest_bit(rest)
        is_frequent[word] = rest & rest - one
    return size


@kernel
def _project(
    cells: np.ndarray,
    tails: np.ndarray,
    gathered: np.ndarray,
    partners: np.ndarray,
    size: int,
    marks: np.ndarray,
    bits: np.ndarray,
) -> None:
    """Write the bitsets over the tails of the first `size` partners."""
    row_end = len(partners)
    for word in range(bits.shape[1]):
        for slot in range(size):
            marks[partners[slot]] = 0
        bit = np.uint64(1)
        for at in range(_gather(cells, tails, word, gathered)):
            item = gathered[at]
            marks[item] |= bit
            bit <<= np.uint64(item == row_end)
        for slot in range(size):
            bits[slot, word] = marks[partners[slot]]


@kernel
def _extend(
    projection: tuple[np.ndarray, np.ndarray, np.ndarray],
    apart: tuple[np.ndarray, np.ndarray],
    limits: tuple[int, int, int],
    room: tuple[np.ndarray, np.ndarray, np.ndarray],
    nodes: np.ndarray,
    first_pair: int,
    used: int,
    was_cut: bool,
) -> tuple[np.ndarray, int, bool]:
    """Depth-first search from the nodes since `first_pair`, whose bitsets lead `bits`.

    It looks one item past `max_length` until the first frequent itemset there shows a cut,
    and stops once it is over budget.
    """
    (bits, cells, tails), (conflicts, first_conflict) = projection, apart
    (min_count, max_length, budget), (gathered, scratch, frequent) = limits, room
    cell_count = 0
    for tail in range(len(tails)):
        cell_count += tails[tail, STOP] - tails[tail, START]
    counting_cost = _WORDS_PER_TAIL + _WORDS_PER_CELL * cell_count // len(tails)
    stack, words, one = np.empty((LONGEST, 3), np.int32), bits.shape[1], np.uint64(1)
    level = 0
    stack[0, NEXT], stack[0, END], stack[0, SHIFT] = first_pair, used, first_pair
    while level >= 0 and used <= budget:
        own, stop, shift = stack[level, NEXT], stack[level, END], stack[level, SHIFT]
        length = level + 3
        if own + 1 >= stop or length > max_length + (not was_cut):
            level -= 1
            continue
        stack[level, NEXT] += 1
        if used + stop - own > len(nodes):
            nodes = _with_room(nodes, used, stop - own)
        first_child, conflict = used, first_conflict[nodes[own, ITEM]]
        row, child_row = np.uint64(own - shift), np.uint64(stop - shift)
        # With many siblings and few transactions, counting in those rules most siblings out.
        enough = np.uint64(0)
        if nodes[own, COUNT] * counting_cost < (stop - own) * words:
            enough = scratch[COUNTER, len(frequent)] + np.uint64(min_count)
            held = _marked(tails, bits[row], nodes[own, COUNT])
            size = _count_later(cells, held, min_count, gathered, scratch, frequent)
            if frequent[size - 1] == nodes[own, ITEM]:
                continue
        for other in range(own + 1, stop):
            item, other_row, count = nodes[np.uint64(other), ITEM], np.uint64(other - shift), 0
            if scratch[COUNTER, np.uint32(item)] < enough:
                continue
            while conflicts[np.uint64(conflict)] < item:
                conflict += 1
            if conflicts[np.uint64(conflict)] == item:
                continue
            for word in range(words):
                count += popcount(bits[row, word] & bits[other_row, word])
            if count < min_count:
                continue
            if length > max_length:
                was_cut = True
                break
            if length > LONGEST or 1 << length - 1 > budget + 1:  # its subsets are frequent too
                return nodes, budget + 1, was_cut
            if length < max_length + (not was_cut):
                for word in range(words):
                    bits[child_row, word] = bits[row, word] & bits[other_row, word]
                child_row += one
            nodes[used, PARENT], nodes[used, ITEM], nodes[used, COUNT] = own, item, count
            used += 1
        if used - first_child > 1:
            level += 1
            stack[level, NEXT], stack[level, END] = first_child, used
            stack[level, SHIFT] = first_child - (stop - shift)
    return nodes, used, was_cut


@kernel
def _marked(tails: np.ndarray, bits: np.ndarray, count: int) -> np.ndarray:
    """The `count` tails whose bits are set."""
    marked, word, rest = np.empty((count, 2), np.uint32), 0, bits[0]
    for at in range(count):
        while not rest:
            word += 1
            rest = bits[word]
        tail = 64 * word + lowest_bit(rest)
        marked[at, START], marked[at, STOP] = tails[tail, START], tails[tail, STOP]
        rest &= rest - np.uint64(1)
    return marked


@kernel
def _with_room(rows: np.ndarray, used: int, more: int) -> np.ndarray:
    """The `used` rows, in an array with room for `more`."""
    if used + more <= len(rows):
        return rows
    larger = large(np.empty((2 * (used + more), 3), np.int32))
    for row in range(used):
        for column in range(3):
            larger[row, column] = rows[row, column]
    return larger
