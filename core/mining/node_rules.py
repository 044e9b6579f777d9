"""Rules as nodes of the itemset tree, and their way into canonical order."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from ..compiled.kernels import at_once, in_parts, kernel, shares
from ..data.itemsets import text_order, used_items
from ..data.rules import Rules, Stage, Thresholds
from ..data.transactions import Transactions
from ..ground.progress import report
from .eclat import COUNT, ITEM, LONGEST, PARENT, Trie
from .generation import LEFT, RIGHT, WHOLE

ROW, SUPPORT = range(2)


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
        report("Sorting rules")
        nodes = self.trie.nodes
        needed = used_items(self.rules, len(nodes))
        spelled = _spelled(self.trie, needed)
        order = text_order(spelled, data.items)
        itemsets, places = np.empty_like(spelled), np.empty((len(nodes), 2), np.int32)
        in_parts(partial(_arrange, nodes, needed, spelled, order, itemsets, places), len(order))

        rules = self.rules
        for side in (RIGHT, LEFT):
            rules = _sorted_by(side, rules, places, len(itemsets))
        sides, counts = np.empty((3, len(rules)), np.int32), np.empty((3, len(rules)), np.int64)
        in_parts(partial(_to_columns, rules, places, sides, counts), len(rules))
        return Rules(
            data,
            itemsets,
            *(sides[LEFT], sides[RIGHT], sides[WHOLE]),
            *(counts[LEFT], counts[RIGHT], counts[WHOLE]),
            thresholds=used,
            funnel=(Stage("candidates", len(rules)),),
            notices=notices,
        )


def _spelled(trie: Trie, wanted: np.ndarray) -> np.ndarray:
    """The itemsets of some nodes, as padded rows of ascending item codes."""
    widths = [1]
    in_parts(
        lambda start, stop: widths.append(_longest(trie.nodes, wanted[start:stop])), len(wanted)
    )
    itemsets = np.empty((len(wanted), max(widths)), np.int32)
    in_parts(partial(_spell, trie.nodes, trie.items, wanted, itemsets), len(wanted))
    return itemsets


def _sorted_by(side: int, rules: np.ndarray, places: np.ndarray, row_count: int) -> np.ndarray:
    """A stable counting sort by the row of one side."""
    parts = [rules[share] for share in shares(len(rules))]
    slots, result = np.zeros((len(parts), row_count), np.int32), np.empty_like(rules)
    tasks = list(zip(parts, slots, strict=True))
    at_once(lambda task: _deal(*task, places, side, result[:0]), tasks)
    _counts_to_starts(slots)
    at_once(lambda task: _deal(*task, places, side, result), tasks)
    return result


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
        for column in range(length + 1, itemsets.shape[1]):
            itemsets[row, column] = -1


@kernel
def _arrange(
    nodes: np.ndarray,
    wanted: np.ndarray,
    spelled: np.ndarray,
    order: np.ndarray,
    itemsets: np.ndarray,
    places: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """Put the itemsets in order, and note each node's row beside its count."""
    for row in range(start, stop):
        source = np.uint64(order[row])
        node = np.uint64(wanted[source])
        places[node, ROW], places[node, SUPPORT] = row, nodes[node, COUNT]
        for column in range(spelled.shape[1]):
            itemsets[row, column] = spelled[source, column]


@kernel
def _deal(
    rules: np.ndarray, slots: np.ndarray, places: np.ndarray, side: int, result: np.ndarray
) -> None:
    """Advance each rule's slot, and put the rule there unless `result` is empty."""
    for rule in range(len(rules)):
        row = np.uint32(places[np.uint32(rules[rule, np.uint64(side)]), ROW])
        slot = np.uint32(slots[row])
        slots[row] = slot + 1
        if len(result):
            for column in range(3):
                result[slot, column] = rules[rule, column]


@kernel
def _counts_to_starts(slots: np.ndarray) -> None:
    start = 0
    for row in range(slots.shape[1]):
        for part in range(len(slots)):
            slots[part, row], start = start, start + slots[part, row]


@kernel
def _to_columns(
    rules: np.ndarray,
    places: np.ndarray,
    sides: np.ndarray,
    counts: np.ndarray,
    start: int,
    stop: int,
) -> None:
    for index in range(start, stop):
        for side in range(3):
            rule = np.uint64(index)
            node = np.uint32(rules[rule, side])
            sides[side, rule], counts[side, rule] = places[node, ROW], places[node, SUPPORT]
