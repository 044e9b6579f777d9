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
    rights, best = used_items(consequent, len(itemsets)), np.zeros(len(antecedent))
    right = renumbering(rights, len(itemsets))[consequent]

    def compare(part: slice) -> None:
        rules = (starts, right, confidence, np.zeros(len(rights)), best)
        _best_shorter(item_keys, slots, part.start, part.stop, *rules)

    list(
        in_threads(compare, spans(len(item_keys), _SIDES_PER_TASK), "Comparing with shorter rules")
    )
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
    best_for: np.ndarray,
    best: np.ndarray,
) -> None:
    """For each left side, note the best confidence per right side over its proper subsets."""
    for side in range(first_side, last_side):
        own, length, key = range(starts[side], starts[side + 1]), 0, np.uint64(0)
        while item_keys[side, length]:
            length += 1
        for rule in own:
            best_for[right[rule]] = 0
        # A long side, as an import may have, has more subsets than there are sides to go through.
        by_subsets = length < 32 and 1 << length <= 2 * len(item_keys)
        for step in range(1, 1 << length) if by_subsets else range(len(item_keys)):
            if by_subsets:  # in Gray's order, which changes one item at a time
                subset, at = step ^ step >> 1, popcount(np.uint64(~step & step - 1))
                key = key + item_keys[side, at] if subset >> at & 1 else key - item_keys[side, at]
                slot = _slot(slots, key)
                shorter = np.int64(slots[slot, 1]) if slots[slot, 0] else side
            else:
                at = 0
                for column in range(length):
                    at += item_keys[step, at] == item_keys[side, column]
                shorter = side if item_keys[step, at] else step
            if shorter == side:
                continue
            first, count = starts[shorter], starts[shorter + 1] - starts[shorter]
            if count <= _WORTH_BISECTING * len(own):
                for other in range(first, first + count):
                    item = np.uint32(right[np.uint64(other)])
                    best_for[item] = max(best_for[item], confidence[np.uint64(other)])
                continue
            for rule in own:
                other, span, item = first, count, right[rule]
                while span > 1:
                    half = span >> 1
                    other, span = other + half * (right[other + half] <= item), span - half
                if right[other] == item:
                    best_for[item] = max(best_for[item], confidence[other])
        for rule in own:
            best[rule] = best_for[right[rule]]
