"""Rules from frequent itemsets (Agrawal and Srikant 1994)."""

from contextlib import closing

import numpy as np

from ..kernels import in_threads, kernel, spans
from .eclat import COUNT, ITEM, LONGEST, PARENT, TooMany, Trie

# What an item may do in a rule, as bit flags.
BARRED_LEFT, BARRED_RIGHT, SATISFIES_LEFT, SATISFIES_RIGHT = 1, 2, 4, 8
LEFT, RIGHT, WHOLE = range(3)
PATH, PATH_ITEM, MOVED, RIGHT_NODE = range(4)
_NODES_PER_TASK = 8_192


def split_itemsets(
    trie: Trie, roles: np.ndarray, min_confidence: float, max_consequent: int, budget: int
) -> np.ndarray:
    """Each confident rule as the nodes of its left side, right side and whole, or `TooMany`."""
    nodes, roles, single_count = trie.nodes, roles[trie.items], len(trie.items)
    children = np.empty((len(nodes), 2), np.int32)
    _find_children(nodes, single_count, children)
    found, parts = 0, []

    def split(part: slice) -> np.ndarray:
        """Room for one rule per item of an itemset is enough, unless right sides are longer."""
        limits = (
            single_count + part.start,
            single_count + part.stop,
            min_confidence,
            max_consequent,
        )
        room = min(_NODES_PER_TASK * LONGEST, budget + 1)
        while True:
            rules = np.empty((room + 2, 3), np.int32)
            count = _split(nodes, children, roles, *limits, rules)
            if count < room:
                return rules[:count].copy()
            if found + count > budget:
                raise TooMany
            room = min(8 * room, budget + 1)

    tasks = spans(len(nodes) - single_count, _NODES_PER_TASK)
    with closing(in_threads(split, tasks, "Forming rules")) as results:
        for rules in results:
            parts.append(rules)
            found += len(rules)
            if found > budget:
                raise TooMany
    return np.concatenate(parts)


@kernel
def _find_children(nodes: np.ndarray, single_count: int, children: np.ndarray) -> None:
    """Write where each node's children start and stop. A leaf's row is left as it is."""
    for node in range(single_count, len(nodes)):
        children[np.uint32(nodes[np.uint64(node), PARENT]), 1] = node + 1
    for node in range(len(nodes) - 1, single_count - 1, -1):
        children[np.uint32(nodes[np.uint64(node), PARENT]), 0] = node


@kernel
def _split(
    nodes: np.ndarray,
    children: np.ndarray,
    roles: np.ndarray,
    first: int,
    last: int,
    min_confidence: float,
    max_consequent: int,
    rules: np.ndarray,
) -> int:
    """Write the rules of some nodes until `rules` is nearly full, and return their number.

    Siblings are taken together. Their parent's items are split in every way that may be
    confident, and each sibling's own item joins either side. Confidence only falls as the right
    side grows. A side is a bit mask over the parent's path, or its node; -1 is the empty set.
    """
    # without[d, j] is the node of path[: d + 1] less its item j; most rows serve the next parent.
    without, stack = np.empty((LONGEST, LONGEST), np.int32), np.empty((LONGEST, 4), np.int32)
    found = known = 0

    def look_up(start: int, stop: int, item: int) -> int:
        span = stop - start
        while span > 1:
            half = span >> 1
            start += half * (nodes[np.uint64(start + half), ITEM] <= item)
            span -= half
        return start

    def child(node: int, item: int) -> int:
        return item if node < 0 else look_up(children[node, 0], children[node, 1], item)

    while first < last:
        parent, stop = nodes[first, PARENT], first + 1
        while stop < last and nodes[stop, PARENT] == parent:
            stop += 1
        length, node = 0, parent
        while node >= 0:
            node, length = nodes[node, PARENT], length + 1
        shared, node = length, parent
        while shared and (shared > known or stack[shared - 1, PATH] != node):
            shared -= 1
            stack[shared, PATH], stack[shared, PATH_ITEM] = node, nodes[node, ITEM]
            node = nodes[node, PARENT]
        known = length
        for depth in range(shared, length):
            for at in range(depth):
                without[depth, at] = child(without[depth - 1, at], stack[depth, PATH_ITEM])
            without[depth, depth] = nodes[stack[depth, PATH], PARENT]
        barred_left = barred_right = good_left = good_right = 0
        for at in range(length):
            role = roles[stack[at, PATH_ITEM]]
            barred_left |= (role & BARRED_LEFT != 0) << at
            barred_right |= (role & BARRED_RIGHT != 0) << at
            good_left |= (role & SATISFIES_LEFT != 0) << at
            good_right |= (role & SATISFIES_RIGHT != 0) << at

        right, size, at, left_node, stack[0, RIGHT_NODE] = 0, 0, 0, parent, -1
        while True:
            left, right_node = (1 << length) - 1 - right, stack[size, RIGHT_NODE]
            is_free = not left & barred_left
            left_is_good, right_is_good = left & good_left != 0, right & good_right != 0
            may_grow, start = size == 0, children[max(left_node, 0), 0]
            for whole in range(first, stop):
                item, count = nodes[np.uint64(whole), ITEM], nodes[np.uint64(whole), COUNT]
                role = roles[np.uint32(item)]
                if size:
                    joined = item
                    if left:
                        joined = look_up(start, children[left_node, 1] - (stop - 1 - whole), item)
                        start = joined + 1
                    is_confident = count / nodes[np.uint64(joined), COUNT] >= min_confidence
                    may_grow |= is_confident
                    row = np.uint64(found)
                    rules[row, LEFT], rules[row, RIGHT], rules[row, WHOLE] = (
                        joined,
                        right_node,
                        whole,
                    )
                    found += (
                        is_confident
                        & (is_free & right_is_good & (role & BARRED_LEFT == 0))
                        & (left_is_good | (role & SATISFIES_LEFT != 0))
                    )
                if size < max_consequent and is_free and left_is_good:
                    row = np.uint64(found)
                    rules[row, LEFT], rules[row, WHOLE] = left_node, whole
                    rules[row, RIGHT] = child(right_node, item)
                    found += (
                        (count / nodes[left_node, COUNT] >= min_confidence)
                        & (role & BARRED_RIGHT == 0)
                        & (right_is_good | (role & SATISFIES_RIGHT != 0))
                    )
                if found + 2 >= len(rules):
                    return found
            if not may_grow or size == max_consequent:
                at = length
            while (at < length and barred_right >> at & 1) or (at == length and size):
                if at == length:
                    size -= 1
                    at = stack[size, MOVED]
                    right ^= 1 << at
                at += 1
            if at == length:
                break
            stack[size + 1, RIGHT_NODE] = child(stack[size, RIGHT_NODE], stack[at, PATH_ITEM])
            stack[size, MOVED], size, right = at, size + 1, right | 1 << at
            left_node = without[length - 1, at]
            if size > 1:
                left_node = -1
                for kept in range(length):
                    if not right >> kept & 1:
                        left_node = child(left_node, stack[kept, PATH_ITEM])
            at += 1
        first = stop
    return found
