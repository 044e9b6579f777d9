"""Comparing a rule with its shorter forms (Bayardo, Agrawal and Gunopulos 2000)."""

import numpy as np

from ..compiled.intrinsics import popcount
from ..compiled.kernels import in_threads, kernel, spans
from .itemsets import renumbering, scramble, used_items

_SIDES_PER_TASK = 1 << 13
_WORTH_BISECTING = 16  # times more rules of the shorter side


def best_shorter_confidence(
    itemsets: np.ndarray, antecedent: np.ndarray, consequent: np.ndarray, confidence: np.ndarray
) -> np.ndarray:
    """The best confidence among the rules with the same right side and part of the left, or 0.

    The rules are in canonical order, so those of one left side are adjacent, by right side.
    """
    starts = np.append(np.flatnonzero(np.diff(antecedent, prepend=-1)), len(antecedent))
    item_keys = scramble(int(itemsets.max(initial=0)) + 1)[itemsets[antecedent[starts[:-1]]]]
    slots = np.zeros((2 << len(item_keys).bit_length(), 2), np.uint64)
    _enter(item_keys.sum(axis=1), slots)
    right = renumbering(used_items(consequent, len(itemsets)), len(itemsets))[consequent]
    best = np.zeros(len(antecedent))

    def compare(part: slice) -> None:
        _best_shorter(item_keys, slots, part.start, part.stop, starts, right, confidence, best)

    parts = spans(len(item_keys), _SIDES_PER_TASK)
    list(in_threads(compare, parts, "Comparing with shorter rules"))
    return best


@kernel
def _enter(keys: np.ndarray, slots: np.ndarray) -> None:
    """Open addressing. A slot holds a key and its place, or 0."""
    for index in range(len(keys)):
        slot = _slot(slots, keys[index])
        slots[slot, 0], slots[slot, 1] = keys[index], index


@kernel
def _slot(slots: np.ndarray, key: int) -> int:
    slot = np.int64(key) & (len(slots) - 1)
    while slots[slot, 0] != 0 and slots[slot, 0] != key:
        slot = (slot + 1) & (len(slots) - 1)
    return int(slot)


@kernel
def _best_shorter(
    item_keys: np.ndarray,
    slots: np.ndarray,
    first_side: int,
    last_side: int,
    starts: np.ndarray,
    right: np.ndarray,
    confidence: np.ndarray,
    best: np.ndarray,
) -> None:
    """For each left side, note the best confidence per right side over its proper subsets."""
    subsets, best_for = np.empty(len(item_keys), np.int64), np.empty(len(right))
    for side in range(first_side, last_side):
        own = range(starts[side], starts[side + 1])
        for rule in own:
            best_for[right[rule]] = 0
        for shorter in subsets[: _find_subsets(item_keys, slots, side, subsets)]:
            others = range(starts[shorter], starts[shorter + 1])
            if len(others) <= _WORTH_BISECTING * len(own):
                for other in others:
                    item = np.uint32(right[np.uint64(other)])
                    best_for[item] = max(best_for[item], confidence[np.uint64(other)])
                continue
            for rule in own:
                other = _bisect(right, others.start, len(others), right[rule])
                if right[other] == right[rule]:
                    best_for[right[rule]] = max(best_for[right[rule]], confidence[other])
        for rule in own:
            best[rule] = best_for[right[rule]]


@kernel
def _find_subsets(item_keys: np.ndarray, slots: np.ndarray, side: int, found: np.ndarray) -> int:
    """Put the left sides that are proper subsets of `side` into `found`, and count them."""
    count, length, key = 0, 0, np.uint64(0)
    while item_keys[side, length]:
        length += 1
    if length < 32 and 1 << length <= 2 * len(item_keys):
        for step in range(1, 1 << length):  # in Gray's order, which changes one item at a time
            subset, at = step ^ step >> 1, popcount(np.uint64(~step & step - 1))
            key = key + item_keys[side, at] if subset >> at & 1 else key - item_keys[side, at]
            slot = _slot(slots, key)
            if slots[slot, 0] and np.int64(slots[slot, 1]) != side:
                found[count], count = slots[slot, 1], count + 1
        return count
    # A long side, as an import may have, has more subsets than there are sides to go through.
    for other in range(len(item_keys)):
        matched = 0
        for column in range(length):
            matched += item_keys[other, matched] == item_keys[side, column]
        if other != side and not item_keys[other, matched]:
            found[count], count = other, count + 1
    return count


@kernel
def _bisect(values: np.ndarray, first: int, span: int, wanted: int) -> int:
    """The last place in an ascending run whose value is at most `wanted`, or else its first."""
    while span > 1:
        half = span >> 1
        first, span = first + half * (values[first + half] <= wanted), span - half
    return first
