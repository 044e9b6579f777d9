"""Frequent itemsets by Eclat (Zaki 2000) on projected bitsets.

Items are ranked rarest first. For each one, only the transactions that hold it are taken, the
later items are counted there, and the search runs on short bitsets over just those transactions.
That suits dense and sparse data alike, and makes every item an independent task.
"""

from contextlib import closing
from typing import NamedTuple

import numpy as np

from ..itemsets import renumbering
from ..kernels import in_threads, kernel, popcount, spans, thread_count
from ..transactions import Transactions

PARENT, ITEM, COUNT = range(3)
LONGEST = 30  # a longer itemset has more frequent subsets than any budget allows
_CELLS_PER_TASK = 20_000


class TooMany(Exception):
    """The search passed its budget."""


class Trie(NamedTuple):
    """Frequent itemsets as a prefix tree. Node r is the single item of rank r.

    A node's children are adjacent and in rank order.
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
    counts = data.item_counts[items]
    starts = np.concatenate([[0], np.cumsum(counts)])
    rank = renumbering(items, len(data.items))
    rows, places = _index(data.offsets, data.codes, rank, starts)
    conflicts = _conflict_lists(rank[data.conflicts], len(items))

    found, was_cut = 0, False

    def search(roots: slice) -> tuple[np.ndarray, bool, bool]:
        limits = (min_count, min(max_length, LONGEST + 1), max(budget - found, 0), was_cut)
        return _search(rows, places, starts, *conflicts, roots.start, roots.stop, *limits)

    parts = [np.column_stack([np.full(len(items), -1), np.arange(len(items)), counts])]
    task_count = min(16 * thread_count(), len(rows) // _CELLS_PER_TASK + thread_count())
    tasks = spans(roots, -(-roots // task_count))
    with closing(in_threads(search, tasks, "Finding frequent itemsets")) as results:
        for nodes, cut, overflowed in results:
            parents = nodes[:, PARENT]
            nodes[:, PARENT] = np.where(parents < 0, ~parents, parents + len(items) + found)
            parts.append(nodes)
            found, was_cut = found + len(nodes), was_cut or cut
            if overflowed or found > budget:
                raise TooMany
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
def _index(
    offsets: np.ndarray, codes: np.ndarray, rank: np.ndarray, starts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Rewrite transactions as ascending ranks, each row closed by -1, by transposing twice.

    `places[starts[r]:starts[r + 1]]` point just behind every occurrence of rank r in those rows.
    """
    count = len(offsets) - 1
    places, next_place = np.empty(starts[-1], np.uint32), starts.copy()
    rows, next_cell = np.empty(starts[-1] + count, np.int32), np.empty(count, np.uint32)
    end = 0
    for transaction in range(count):
        next_cell[transaction] = end
        for at in range(offsets[transaction], offsets[transaction + 1]):
            item = rank[codes[at]]
            if item >= 0:
                places[next_place[item]] = transaction
                next_place[item] += 1
                end += 1
        rows[end] = -1
        end += 1
    for item in range(len(starts) - 1):
        for at in range(starts[item], starts[item + 1]):
            transaction = places[at]
            rows[next_cell[transaction]] = item
            next_cell[transaction] += 1
            places[at] = next_cell[transaction]
    return rows, places


@kernel
def _search(
    rows: np.ndarray,
    places: np.ndarray,
    starts: np.ndarray,
    conflicts: np.ndarray,
    first_conflict: np.ndarray,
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
    item_count = len(starts) - 1
    nodes, used = np.empty((budget, 3), np.int32), 0  # memory is taken only as it is written
    counter, scratch = np.zeros(item_count, np.int32), np.zeros(item_count, np.uint64)
    frequent = np.empty(item_count, np.int32)
    for root in range(first_root, last_root):
        tails = places[starts[root] : starts[root + 1]]
        kept, conflict = 0, first_conflict[root]
        for item in frequent[: _count_later(rows, tails, min_count, counter, frequent)]:
            while conflicts[conflict] < item:
                conflict += 1
            frequent[kept] = item
            kept += conflicts[conflict] != item
        partners = frequent[:kept]
        if used + len(partners) > budget:
            return nodes[:0].copy(), was_cut, True
        for item in partners:
            nodes[used, PARENT], nodes[used, ITEM], nodes[used, COUNT] = ~root, item, counter[item]
            used += 1
        levels = min(max_length, len(partners) + 1)
        bits = np.empty((levels, len(partners), (len(tails) + 63) // 64), np.uint64)
        _project(rows, tails, partners, counter, scratch, bits[0])
        used, was_cut = _extend(
            bits, conflicts, first_conflict, nodes, used, min_count, max_length, was_cut
        )
        if used < 0:
            return nodes[:0].copy(), was_cut, True
    return nodes[:used].copy(), was_cut, False


@kernel
def _count_later(
    rows: np.ndarray, tails: np.ndarray, min_count: int, counter: np.ndarray, frequent: np.ndarray
) -> int:
    """Count the items in the rows' tails; list those that reach `min_count`, in rank order."""
    found = 0
    for tail in tails:
        at = np.uint64(tail)
        while rows[at] >= 0:
            item = np.uint32(rows[at])
            counter[item] += 1
            if counter[item] == min_count:
                slot = found
                while slot and frequent[slot - 1] > item:
                    frequent[slot] = frequent[slot - 1]
                    slot -= 1
                frequent[slot] = item
                found += 1
            at += np.uint64(1)
    return found


@kernel
def _project(
    rows: np.ndarray,
    tails: np.ndarray,
    partners: np.ndarray,
    counter: np.ndarray,
    scratch: np.ndarray,
    bits: np.ndarray,
) -> None:
    """Write each partner's bitset over the tails, and clear `counter` on the way."""
    for word in range(bits.shape[1]):
        for item in partners:
            scratch[item] = 0
        for place in range(64 * word, min(64 * word + 64, len(tails))):
            at, bit = np.uint64(tails[place]), np.uint64(1) << np.uint64(place & 63)
            while rows[at] >= 0:
                later = np.uint32(rows[at])
                scratch[later] |= bit
                counter[later] = 0
                at += np.uint64(1)
        for slot in range(len(partners)):
            bits[slot, word] = scratch[partners[slot]]


@kernel
def _extend(
    bits: np.ndarray,
    conflicts: np.ndarray,
    first_conflict: np.ndarray,
    nodes: np.ndarray,
    used: int,
    min_count: int,
    max_length: int,
    was_cut: bool,
) -> tuple[int, bool]:
    """Depth-first search from the newest nodes, whose bitsets are `bits[0]`. -1 is over budget.

    It looks one item past `max_length` until the first frequent itemset there shows a cut.
    """
    levels, partner_count, words = bits.shape
    first, size = np.empty(levels, np.int64), np.empty(levels, np.int64)
    done = np.zeros(levels, np.int64)
    level, first[0], size[0] = 0, used - partner_count, partner_count
    while level >= 0:
        own, length = done[level], level + 3
        if own + 1 >= size[level] or length > max_length + (not was_cut):
            level -= 1
            continue
        done[level] += 1
        first_child, conflict = used, first_conflict[nodes[first[level] + own, ITEM]]
        for other in range(own + 1, size[level]):
            item = nodes[first[level] + other, ITEM]
            while conflicts[conflict] < item:
                conflict += 1
            if conflicts[conflict] == item:
                continue
            count = 0
            for word in range(words):
                count += popcount(bits[level, own, word] & bits[level, other, word])
            if count < min_count:
                continue
            if length > max_length:
                was_cut = True
                break
            if used == len(nodes) or length > LONGEST:
                return -1, was_cut
            if length < max_length + (not was_cut):
                child = np.uint64(used - first_child)
                for word in range(words):
                    bits[level + 1, child, word] = bits[level, own, word] & bits[level, other, word]
            nodes[used, PARENT], nodes[used, COUNT] = first[level] + own, count
            nodes[used, ITEM] = item
            used += 1
        if used - first_child > 1:
            level += 1
            first[level], size[level], done[level] = first_child, used - first_child, 0
    return used, was_cut
