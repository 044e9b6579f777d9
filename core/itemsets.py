"""Itemsets as rows of a matrix: ascending item codes, padded on the right with -1."""

from collections.abc import Sequence

import numpy as np

from .kernels import kernel

JOINER = " & "


@kernel
def row_order(keys: np.ndarray) -> np.ndarray:
    """The stable lexicographic order of int32 rows with entries from -1 up, by radix sort."""
    rows, width = keys.shape
    order, moved = np.arange(rows), np.empty(rows, np.int64)
    for column in range(width - 1, -1, -1):
        top = 0
        for row in range(rows):
            top = max(top, keys[row, column])
        starts = np.zeros(top + 3, np.int64)
        for row in range(rows):
            starts[keys[row, column] + 2] += 1
        for key in range(top + 2):
            starts[key + 1] += starts[key]
        for source in order:
            key = keys[source, column] + 1
            moved[starts[key]] = source
            starts[key] += 1
        order, moved = moved, order
    return order


def text_order(itemsets: np.ndarray, names: Sequence[str]) -> np.ndarray:
    """The order of itemsets by their names joined with " & ", without building those texts."""
    used = used_items(itemsets, len(names))
    # An item sorts by its name where it is last, and by name plus joiner where more follow.
    tokens = [names[item] + tail for tail in ("", JOINER) for item in used.tolist()]
    in_order = np.array(sorted(range(len(tokens)), key=tokens.__getitem__), np.int64)
    rank = np.full(2 * len(names) + 1, -1, np.int32)
    rank[np.concatenate([used, used + len(names)])[in_order]] = np.arange(len(tokens))
    token = itemsets.copy()
    token[:, :-1] += (itemsets[:, 1:] >= 0) * np.int32(len(names))
    return row_order(rank[token])


def used_items(itemsets: np.ndarray, item_count: int) -> np.ndarray:
    used = np.zeros(item_count + 1, bool)
    used[itemsets] = True
    return np.flatnonzero(used[:-1])


def renumbering(items: np.ndarray, item_count: int) -> np.ndarray:
    """A table from item code to place in `items`; other codes, and the padding, give -1."""
    place = np.full(item_count + 1, -1, np.int32)
    place[items] = np.arange(len(items))
    return place


def lengths(itemsets: np.ndarray) -> np.ndarray:
    return (itemsets >= 0).sum(axis=1)


def scramble(count: int, seed: int = 0) -> np.ndarray:
    """A fixed random 64-bit key per item and 0 for the padding. A set's key is their sum."""
    keys = np.random.default_rng(seed).integers(2**64, size=count + 1, dtype=np.uint64)
    keys[-1] = 0
    return keys


def group_equal(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Number equal keys by first appearance. Return each key's group and each group's first."""
    distinct, group = np.unique(keys, return_inverse=True)
    first = np.full(len(distinct), len(keys))
    np.minimum.at(first, group, np.arange(len(keys)))
    order = np.argsort(first)
    number = np.empty_like(order)
    number[order] = np.arange(len(order))
    return number[group], first[order]
