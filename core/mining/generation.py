"""Rules from frequent itemsets (Agrawal and Srikant 1994)."""

from contextlib import closing

import numpy as np

from ..compiled.kernels import in_threads, kernel, spans
from .eclat import COUNT, ITEM, LONGEST, PARENT, TooMany, Trie

# What an item may do in a rule, as bit flags.
BARRED_LEFT, BARRED_RIGHT, SATISFIES_LEFT, SATISFIES_RIGHT = 1, 2, 4, 8
LEFT, RIGHT, WHOLE = range(3)
FIRST_CHILD, CHILDREN_END = range(2)
EMPTY = -1  # the node of the empty set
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
        settings = (
            single_count + part.start,
            single_count + part.stop,
            min_confidence,
            max_consequent,
        )
        scratch = np.empty((LONGEST, LONGEST), np.int64), np.empty((3, LONGEST), np.int64)
        room = min(_NODES_PER_TASK * LONGEST, budget + 1)  # enough for right sides of one item
        while True:
            rules = np.empty((room + 2, 3), np.int32)
            count = _split(nodes, children, roles, *settings, *scratch, rules)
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
        children[np.uint32(nodes[np.uint64(node), PARENT]), CHILDREN_END] = node + 1
    for node in range(len(nodes) - 1, single_count - 1, -1):
        children[np.uint32(nodes[np.uint64(node), PARENT]), FIRST_CHILD] = node


@kernel
def _split(
    nodes: np.ndarray,
    children: np.ndarray,
    roles: np.ndarray,
    first: int,
    last: int,
    min_confidence: float,
    max_consequent: int,
    without: np.ndarray,
    stacks: np.ndarray,
    rules: np.ndarray,
) -> int:
    """Write the rules of some nodes until `rules` is nearly full, and return their number.

    Siblings are taken together. Their parent's items are moved to the right one by one, while
    any sibling is confident, and each sibling's own item joins either side. `left` and `right`
    are bit masks over the parent's path.
    """
    path, moved, right_nodes = stacks[0], stacks[1], stacks[2]
    found, length, right_nodes[0] = 0, 0, EMPTY

    # Inner functions are inlined; calling a kernel with arrays would count references.
    def bisect(start: int, stop: int, item: int) -> int:
        """The one of some siblings that ends in `item`."""
        span = stop - start
        while span > 1:
            half = span >> 1
            start += half * (nodes[np.uint64(start + half), ITEM] <= item)
            span -= half
        return start

    def child(node: int, item: int) -> int:
        if node == EMPTY:
            return item
        start, stop = children[node, FIRST_CHILD], children[node, CHILDREN_END]
        return bisect(start, stop, item)

    def follow(node: int, known: int) -> int:
        """Write a node's `path` over one of length `known`, and return its length.

        `without[d, j]` becomes the node of the first d + 1 items less item j. Most rows can stay.
        """
        length, above = 0, node
        while above != EMPTY:
            above, length = nodes[above, PARENT], length + 1
        shared = length
        while shared and (shared > known or path[shared - 1] != node):
            shared -= 1
            path[shared], node = node, nodes[node, PARENT]
        for depth in range(shared, length):
            item = nodes[path[depth], ITEM]
            for at in range(depth):
                without[depth, at] = child(without[depth - 1, at], item)
            without[depth, depth] = nodes[path[depth], PARENT]
        return length

    while first < last:
        parent, stop = nodes[first, PARENT], first + 1
        while stop < last and nodes[stop, PARENT] == parent:
            stop += 1
        length = follow(parent, length)
        barred_left = barred_right = good_left = good_right = 0
        for at in range(length):
            role = roles[nodes[path[at], ITEM]]
            barred_left |= (role & BARRED_LEFT != 0) << at
            barred_right |= (role & BARRED_RIGHT != 0) << at
            good_left |= (role & SATISFIES_LEFT != 0) << at
            good_right |= (role & SATISFIES_RIGHT != 0) << at

        right, size, at, left_node = 0, 0, 0, parent
        while True:
            left, right_node = (1 << length) - 1 - right, right_nodes[size]
            left_is_free, left_is_good = left & barred_left == 0, left & good_left != 0
            right_is_good = right & good_right != 0
            may_grow, start = size == 0, children[max(left_node, 0), FIRST_CHILD]
            for whole in range(first, stop):
                item, count = (
                    nodes[np.uint64(whole), ITEM],
                    nodes[np.uint64(whole), COUNT],
                )
                role = roles[np.uint64(item)]
                # A rule is always written, and kept by counting it: a branch would cost more.
                if size:
                    joined = item
                    if left:
                        end = children[left_node, CHILDREN_END] - (stop - 1 - whole)
                        joined = bisect(start, end, item)
                        start = joined + 1
                    is_confident = count / nodes[np.uint64(joined), COUNT] >= min_confidence
                    may_grow |= is_confident
                    row = np.uint64(found)
                    rules[row, LEFT], rules[row, RIGHT] = joined, right_node
                    rules[row, WHOLE] = whole
                    found += (
                        is_confident
                        & (left_is_free & right_is_good & (role & BARRED_LEFT == 0))
                        & (left_is_good | (role & SATISFIES_LEFT != 0))
                    )
                if size < max_consequent and left_is_free and left_is_good:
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

            # Find the next item to move, taking earlier ones back where none is left.
            if not may_grow or size == max_consequent:
                at = length
            while (at < length and barred_right >> at & 1) or (at == length and size):
                if at == length:
                    size -= 1
                    at = moved[size]
                    right ^= 1 << at
                at += 1
            if at == length:
                break
            item = nodes[path[at], ITEM]
            right_nodes[size + 1] = child(right_nodes[size], item)
            moved[size], size, right = at, size + 1, right | 1 << at
            left_node = without[length - 1, at] if size == 1 else EMPTY
            for kept in range(length if size > 1 else 0):
                if not right >> kept & 1:
                    left_node = child(left_node, nodes[path[kept], ITEM])
            at += 1
        first = stop
    return found
