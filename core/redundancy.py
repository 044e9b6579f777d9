"""Comparing a rule with its shorter forms (Bayardo, Agrawal and Gunopulos 2000)."""

import numpy as np

from .itemsets import scramble
from .kernels import in_threads, kernel, spans

_RULES_PER_TASK = 1 << 14


def best_shorter_confidence(
    itemsets: np.ndarray, antecedent: np.ndarray, consequent: np.ndarray, confidence: np.ndarray
) -> np.ndarray:
    """The best confidence among the rules with the same right side and part of the left, or 0."""
    item_count = int(itemsets.max(initial=0)) + 1
    left_keys, right_keys = (scramble(item_count, seed)[itemsets] for seed in (1, 2))
    keys = left_keys.sum(axis=1)[antecedent] + right_keys.sum(axis=1)[consequent]
    table = _hash_table(keys, confidence)

    def compare(part: slice) -> np.ndarray:
        return _best_shorter(keys[part], left_keys[antecedent[part]], *table)

    parts = spans(len(keys), _RULES_PER_TASK)
    return np.concatenate(list(in_threads(compare, parts, "Comparing with shorter rules")))


@kernel
def _hash_table(keys: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Open addressing, at most half full. An empty slot has the key 0 and the value 0."""
    size = 2
    while size < 2 * len(keys):
        size *= 2
    slot_keys, slot_values = np.zeros(size, np.uint64), np.zeros(size)
    for index in range(len(keys)):
        slot = _slot(slot_keys, keys[index])
        slot_keys[slot], slot_values[slot] = keys[index], values[index]
    return slot_keys, slot_values


@kernel
def _slot(slot_keys: np.ndarray, key: int) -> int:
    slot = np.int64(key) & (len(slot_keys) - 1)
    while slot_keys[slot] != 0 and slot_keys[slot] != key:
        slot = (slot + 1) & (len(slot_keys) - 1)
    return int(slot)


@kernel
def _best_shorter(
    keys: np.ndarray, item_keys: np.ndarray, slot_keys: np.ndarray, slot_values: np.ndarray
) -> np.ndarray:
    best = np.zeros(len(keys))
    for rule in range(len(keys)):
        length = 0
        while item_keys[rule, length]:
            length += 1
        for dropped in range(1, (1 << length) - 1):
            key = keys[rule]
            for at in range(length):
                key -= item_keys[rule, at] * np.uint64(dropped >> at & 1)
            best[rule] = max(best[rule], slot_values[_slot(slot_keys, key)])
    return best
