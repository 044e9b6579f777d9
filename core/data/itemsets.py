"""Itemsets as rows of a matrix: ascending item codes, padded on the right with -1."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ..compiled.intrinsics import zeroed
from ..compiled.kernels import at_once, in_parts, kernel, shares
from .sorting import row_order

JOINER = " & "


def text_order(itemsets: np.ndarray, names: Sequence[str]) -> np.ndarray:
    """The order of itemsets by their names joined with " & ", without building those texts."""
    itemsets = np.ascontiguousarray(itemsets, np.int32)
    used = used_items(itemsets, len(names))
    # An item sorts by its name where it is last, and by name plus joiner where more follow.
    tokens = [names[item] + tail for item in used.tolist() for tail in ("", JOINER)]
    token_rank = np.empty(len(tokens), np.int32)
    token_rank[sorted(range(len(tokens)), key=tokens.__getitem__)] = np.arange(len(tokens))
    rank = np.full((len(names) + 1, 2), -1, np.int32)
    rank[used] = token_rank.reshape(-1, 2)
    keys = np.empty_like(itemsets)
    in_parts(partial(_rank_tokens, itemsets, rank, keys), len(keys))
    return row_order(keys)


@kernel
def _rank_tokens(
    itemsets: np.ndarray, rank: np.ndarray, keys: np.ndarray, start: int, stop: int
) -> None:
    for row in range(start, stop):
        is_followed = 0
        for column in range(itemsets.shape[1] - 1, -1, -1):
            item = itemsets[row, column]
            keys[row, column], is_followed = rank[item, is_followed], int(item >= 0)


def used_items(itemsets: np.ndarray, item_count: int) -> np.ndarray:
    """The different numbers in an array, ascending, without the padding."""
    itemsets, parts = np.ascontiguousarray(itemsets, np.int32), shares(len(itemsets))
    is_used = np.zeros((len(parts), item_count + 1), bool)
    at_once(lambda part: _mark(itemsets[parts[part]].ravel(), is_used[part]), range(len(parts)))
    return np.flatnonzero(is_used[:, 1:].any(axis=0))


@kernel
def _mark(items: np.ndarray, is_used: np.ndarray) -> None:
    for at in range(len(items)):
        is_used[np.uint64(items[at] + 1)] = True


@kernel
def tally(codes: np.ndarray, size: int) -> np.ndarray:
    """`np.bincount`, without its 64-bit copy of the codes."""
    counts = zeroed(np.empty(size, np.int64))
    for code in codes:
        counts[np.uint32(code)] += 1
    return counts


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
    """Number equal integers by first appearance. Return each one's group and each group's first."""
    group, first = np.empty(len(keys), np.int64), np.empty(len(keys), np.int64)
    slots, seen = np.zeros(2 << len(keys).bit_length(), np.int32), np.empty(len(keys), np.uint64)
    count = _number(keys.astype(np.uint64), slots, seen, group, first)
    return group, first[:count].copy()


@kernel
def _number(
    keys: np.ndarray, slots: np.ndarray, seen: np.ndarray, group: np.ndarray, first: np.ndarray
) -> int:
    """Open addressing with Fibonacci hashing. A slot holds its group plus one."""
    count, size, half, one = 0, np.uint64(len(slots)), np.uint64(32), np.uint64(1)
    for index in range(len(keys)):
        key = keys[index]
        slot = ((key ^ key >> half) * np.uint64(0x9E3779B97F4A7C15) >> half) * size >> half
        while slots[slot] and seen[np.uint32(slots[slot] - 1)] != key:
            slot = (slot + one) & (size - one)
        if not slots[slot]:
            first[count], seen[count], count = index, key, count + 1
            slots[slot] = count
        group[index] = slots[slot] - 1
    return count
