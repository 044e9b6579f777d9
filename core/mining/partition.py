"""Frequent itemsets on several machines, split by projected items (Li et al. 2008, "PFP").

An itemset belongs to its rarest item. A shard has some such roots, and of each transaction that
holds one, only the items from that root on. That is all it takes to count their itemsets exactly,
so every itemset is found once and no second pass is needed.
"""

from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..data.itemsets import renumbering
from ..data.transactions import Transactions
from ..ground.progress import listening, report
from ..ground.remote_tasks import machines
from . import eclat
from .eclat import ITEM, PARENT, TooMany, Trie

_FEWEST_SHARDS, _MOST_CELLS = 4, 10_000_000


class Shard(NamedTuple):
    """Items are ranks counted from the first root, and have no names."""

    data: Transactions
    roots: int
    budget: int


def frequent_itemsets(
    data: Transactions, allowed: np.ndarray, min_count: int, max_length: int, budget: int
) -> Trie:
    """What `eclat.frequent_itemsets` gives, from the machines at hand if there are any."""
    if (cluster := machines()) is None:
        return eclat.frequent_itemsets(data, allowed, min_count, max_length, budget)
    items = eclat.ranked_items(data, allowed, min_count)
    ranked = _Ranked(data, items)
    groups = ranked.groups(max(cluster.count, _FEWEST_SHARDS))
    singles = [np.full(len(items), -1), np.arange(len(items)), data.item_counts[items]]
    parts, found, was_cut = [np.column_stack(singles)], 0, False

    def shards() -> Iterator[Shard]:
        for first, last in groups:
            yield Shard(ranked.projected(first, last), last - first, budget - found)

    with closing(cluster.map(_grow, (min_count, max_length), shards())) as results:
        for done, (first, _) in enumerate(groups):
            report("Finding frequent itemsets on the cluster", done / len(groups))
            with listening(None):
                trie = next(results)
            if trie is None or found + len(nodes := trie.nodes[len(trie.items) :]) > budget:
                raise TooMany
            is_deep = nodes[:, PARENT] >= len(trie.items)
            nodes[:, PARENT] += first + found * is_deep
            nodes[:, ITEM] += first
            parts.append(nodes)
            found, was_cut = found + len(nodes), was_cut or trie.was_cut
    return Trie(np.concatenate(parts, dtype=np.int32), items, was_cut)


def _grow(limits: tuple[int, int], shard: Shard) -> Trie | None:
    try:
        ranks = np.arange(len(shard.data.items))
        return eclat.grow(shard.data, ranks, shard.roots, *limits, shard.budget)
    except TooMany:
        return None


class _Ranked:
    """The transactions as ascending ranks. A cell's tail runs from it to the end of its row."""

    def __init__(self, data: Transactions, items: np.ndarray) -> None:
        rank, self._item_count = renumbering(items, len(data.items)), len(items)
        cells = np.repeat(np.arange(len(data)), data.sizes) << 32 | rank[data.codes]
        cells = np.sort(cells[cells >= 0])  # an item without a rank has -1, which sets every bit
        self._ranks = cells.astype(np.int32)
        sizes = np.bincount(cells >> 32)
        self._ends = np.repeat(np.cumsum(sizes), sizes)
        self._conflicts = rank[data.conflicts]

    def groups(self, fewest: int) -> list[tuple[int, int]]:
        """Runs of roots whose tails add up to at most a share of the cells, or single roots."""
        tails = self._ends - np.arange(len(self._ranks))
        reach = np.append(0, np.cumsum(np.bincount(self._ranks, tails)))
        most, cuts = min(len(self._ranks) / fewest, _MOST_CELLS), [0]
        while (first := cuts[-1]) < self._item_count:
            cuts.append(
                max(int(np.searchsorted(reach, reach[first] + most, "right")) - 1, first + 1)
            )
        return list(pairwise(cuts))

    def projected(self, first: int, last: int) -> Transactions:
        cells = np.flatnonzero((self._ranks >= first) & (self._ranks < last))
        cells = cells[np.diff(self._ends[cells], prepend=0) > 0]  # the first in each row
        sizes = self._ends[cells] - cells
        offsets = np.append(0, np.cumsum(sizes))
        codes = self._ranks[np.repeat(cells - offsets[:-1], sizes) + np.arange(offsets[-1])]
        conflicts = self._conflicts[(self._conflicts >= first).all(axis=1)]
        names = ("",) * (self._item_count - first)
        return Transactions(names, offsets, codes - first, conflicts=conflicts - first)
