"""Rules as nodes of the itemset tree, and their way into canonical order."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from ..itemsets import renumbering, text_order, used_items
from ..kernels import in_parts, kernel
from ..rules import Rules, Stage, Thresholds
from ..sorting import STAGE, row_order
from ..transactions import Transactions
from .eclat import COUNT, ITEM, LONGEST, PARENT, Trie
from .generation import LEFT, RIGHT, WHOLE


@dataclass(frozen=True, eq=False)
class NodeRules:
    trie: Trie
    rules: np.ndarray  # the nodes of each rule's left side, right side and whole

    @property
    def n_ab(self) -> np.ndarray:
        return self.trie.nodes[self.rules[:, WHOLE], COUNT]

    @property
    def confidence(self) -> np.ndarray:
        return self.n_ab / self.trie.nodes[self.rules[:, LEFT], COUNT]

    @property
    def was_cut(self) -> bool:
        return self.trie.was_cut

    def __len__(self) -> int:
        return len(self.rules)

    def as_rules(self, data: Transactions, used: Thresholds, notices: tuple[str, ...]) -> Rules:
        nodes = self.trie.nodes
        needed = used_items(self.rules, len(nodes))
        itemsets = _spelled(self.trie, needed)
        order = text_order(itemsets, data.items)
        needed = needed[order]
        row_of_node, counts = renumbering(needed, len(nodes)), nodes[needed, COUNT]

        rows = np.empty_like(self.rules)
        in_parts(partial(_renumber, self.rules, row_of_node, rows), len(rows), STAGE)
        by_text = row_order(rows, width=2)
        sides, sizes = np.empty((3, len(rows)), np.int32), np.empty((3, len(rows)), np.int64)
        in_parts(partial(_to_columns, rows, by_text, counts, sides, sizes), len(rows), STAGE)
        return Rules(
            data,
            itemsets.take(order, axis=0),
            *(sides[LEFT], sides[RIGHT], sides[WHOLE]),
            *(sizes[LEFT], sizes[RIGHT], sizes[WHOLE]),
            thresholds=used,
            funnel=(Stage("candidates", len(rows)),),
            notices=notices,
        )


def _spelled(trie: Trie, wanted: np.ndarray) -> np.ndarray:
    """The itemsets of some nodes, given in ascending order, as padded rows of item codes."""
    itemsets = np.full((len(wanted), _longest(trie.nodes, wanted)), -1, np.int32)
    in_parts(partial(_spell, trie.nodes, trie.items, wanted, itemsets), len(wanted), STAGE)
    return itemsets


@kernel
def _longest(nodes: np.ndarray, wanted: np.ndarray) -> int:
    longest, previous = 1, -1
    for row in range(len(wanted)):
        node, length = nodes[wanted[row], PARENT], 1
        if node != previous:
            previous = node
            while node >= 0:
                node, length = nodes[node, PARENT], length + 1
            longest = max(longest, length)
    return longest


@kernel
def _spell(
    nodes: np.ndarray,
    items: np.ndarray,
    wanted: np.ndarray,
    itemsets: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """Insert each node's item into its parent's itemset, which serves the siblings too."""
    spelled, length, parent = np.empty((1, LONGEST), np.int32), 0, -1

    def insert(node: int, length: int, target: np.ndarray, row: int) -> None:
        item = items[nodes[node, ITEM]]
        for at in range(length):
            held = spelled[0, at]
            target[row, at], item = min(held, item), max(held, item)
        target[row, length] = item

    for row in range(start, stop):
        node = nodes[wanted[row], PARENT]
        if node != parent:
            parent, length = node, 0
            while node >= 0:
                insert(node, length, spelled, 0)
                node, length = nodes[node, PARENT], length + 1
        insert(wanted[row], length, itemsets, row)


@kernel
def _renumber(
    rules: np.ndarray, row_of_node: np.ndarray, rows: np.ndarray, start: int, stop: int
) -> None:
    for rule in range(start, stop):
        for side in range(3):
            rows[np.uint64(rule), side] = row_of_node[np.uint32(rules[np.uint64(rule), side])]


@kernel
def _to_columns(
    rows: np.ndarray,
    order: np.ndarray,
    counts: np.ndarray,
    sides: np.ndarray,
    sizes: np.ndarray,
    start: int,
    stop: int,
) -> None:
    for rule in range(start, stop):
        place = np.uint64(rule)
        source = np.uint64(order[place])
        for side in range(3):
            row = rows[source, side]
            sides[side, place], sizes[side, place] = row, counts[np.uint32(row)]
