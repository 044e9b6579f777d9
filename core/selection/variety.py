"""Thinning a rule set without losing its range of subjects."""

import numpy as np

from ..compiled.kernels import kernel
from ..data.itemsets import group_equal
from ..data.rules import Rules
from .ordering import value_order

BEST_PER_ITEM = 3
MOST_SHOWN = 300


def without_mirrors(rules: Rules, rows: np.ndarray) -> np.ndarray:
    """Of the rows that share an itemset, keep the most confident; on a tie, the earliest."""
    itemset, confidence = rules.itemset[rows], rules.measure("confidence", rows)
    best = np.zeros(len(rules.itemsets))
    np.maximum.at(best, itemset, confidence)
    is_best = confidence == best[itemset]
    return rows[is_best][group_equal(itemset[is_best])[1]]


def varied(rules: Rules, rows: np.ndarray, strength: np.ndarray) -> np.ndarray:
    """Keep each item's strongest few rows, and of those the most frequent."""
    best_first = rows[value_order(-strength[rows])]
    seen, is_kept = np.zeros(len(rules.data.items), np.int64), np.zeros(len(rows), bool)
    _keep_first_few(rules.itemsets, rules.itemset[best_first], seen, is_kept)
    kept = np.sort(best_first[is_kept])
    return np.sort(kept[np.argsort(-rules.n_ab[kept], kind="stable")[:MOST_SHOWN]])


@kernel
def _keep_first_few(
    itemsets: np.ndarray, rows: np.ndarray, seen: np.ndarray, is_kept: np.ndarray
) -> None:
    for place in range(len(rows)):
        for column in range(itemsets.shape[1]):
            item = itemsets[rows[place], column]
            if item >= 0 and seen[item] < BEST_PER_ITEM:
                seen[item], is_kept[place] = seen[item] + 1, True
