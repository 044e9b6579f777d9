"""Rules from frequent itemsets (Agrawal and Srikant 1994)."""

from contextlib import closing

import numpy as np

from ..kernels import in_threads, kernel, spans
from .eclat import COUNT, ITEM, LONGEST, PARENT, TooMany, Trie

# What an item may do in a rule, as bit flags.
BARRED_LEFT, BARRED_RIGHT, SATISFIES_LEFT, SATISFIES_RIGHT = 1, 2, 4, 8
LEFT, RIGHT, WHOLE = range(3)
_NODES_PER_TASK = 4_096


def split_itemsets(
    trie: Trie, roles: np.ndarray, min_confidence: float, max_consequent: int, budget: int
) -> np.ndarray:
    """Each confident rule as the nodes of its left side, right side and whole, or `TooMany`."""
    children, roles = _children(trie.nodes), roles[trie.items]
    found, parts = 0, []

    def split(part: slice) -> np.ndarray:
        limits = (min_confidence, max_consequent, max(budget - found, 0) + 1)
        return _split(trie.nodes, children, roles, part.start, part.stop, *limits)

    tasks = spans(len(trie.nodes), _NODES_PER_TASK)
    with closing(in_threads(split, tasks, "Forming rules")) as results:
        for rules in results:
            parts.append(rules)
            found += len(rules)
            if found > budget:
                raise TooMany
    return np.concatenate(parts)


@kernel
def spell_out(nodes: np.ndarray, items: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The itemsets of the wanted nodes as padded rows of ascending item codes."""
    width = 1
    for node in wanted:
        length = 0
        while node >= 0:
            node, length = nodes[node, PARENT], length + 1
        width = max(width, length)
    itemsets = np.full((len(wanted), width), -1, np.int32)
    for row in range(len(wanted)):
        node, length = wanted[row], 0
        while node >= 0:
            item, slot = items[nodes[node, ITEM]], length
            while slot and itemsets[row, slot - 1] > item:
                itemsets[row, slot] = itemsets[row, slot - 1]
                slot -= 1
            itemsets[row, slot] = item
            node, length = nodes[node, PARENT], length + 1
    return itemsets


@kernel
def _children(nodes: np.ndarray) -> np.ndarray:
    """Each node's first child and number of children."""
    children = np.zeros((len(nodes), 2), np.int32)
    for node in range(len(nodes) - 1, -1, -1):
        parent = nodes[node, PARENT]
        if parent >= 0:
            children[parent, 0] = node
            children[parent, 1] += 1
    return children


@kernel
def _split(
    nodes: np.ndarray,
    children: np.ndarray,
    roles: np.ndarray,
    first_node: int,
    last_node: int,
    min_confidence: float,
    max_consequent: int,
    capacity: int,
) -> np.ndarray:
    """Grow each itemset's consequent item by item; confidence only falls as it grows.

    A side is a bit mask over the path from the node (bit 0) up to its root.
    """
    rules, found = np.empty((capacity, 3), np.int32), 0
    path, moved = np.empty(LONGEST, np.int32), np.empty(LONGEST, np.int64)

    def find(side: int, length: int) -> int:
        at = length - 1
        while not side >> at & 1:
            at -= 1
        node = nodes[path[at], ITEM]
        for later in range(at - 1, -1, -1):
            if not side >> later & 1:
                continue
            if node == path[later + 1]:
                node = path[later]
                continue
            item, node, span = nodes[path[later], ITEM], children[node, 0], children[node, 1]
            while span > 1:
                half = span >> 1
                node += half * (nodes[np.uint64(node + half), ITEM] <= item)
                span -= half
        return node

    for whole in range(first_node, last_node):
        length, node = 0, whole
        barred_left = barred_right = good_left = good_right = 0
        while node >= 0:
            role = roles[nodes[node, ITEM]]
            barred_left |= (role & BARRED_LEFT != 0) << length
            barred_right |= (role & BARRED_RIGHT != 0) << length
            good_left |= (role & SATISFIES_LEFT != 0) << length
            good_right |= (role & SATISFIES_RIGHT != 0) << length
            path[length] = node
            node, length = nodes[node, PARENT], length + 1
        most, right, size, at = min(max_consequent, length - 1), 0, 0, 0
        while size or (most and at < length):
            if size == most or at == length:
                size -= 1
                at = moved[size]
                right ^= 1 << at
            elif not barred_right >> at & 1:
                left = (1 << length) - 1 - right - (1 << at)
                antecedent = find(left, length)
                if nodes[whole, COUNT] / nodes[antecedent, COUNT] >= min_confidence:
                    right, moved[size], size = right | 1 << at, at, size + 1
                    if left & good_left and right & good_right and not left & barred_left:
                        rules[found, LEFT], rules[found, WHOLE] = antecedent, whole
                        rules[found, RIGHT] = find(right, length)
                        found += 1
                        if found == capacity:
                            return rules
            at += 1
    return rules[:found].copy()
