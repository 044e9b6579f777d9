"""Thinning a rule set without losing its range of subjects."""

import numpy as np

from ..itemsets import group_equal
from ..rules import Rules
from .ordering import value_order

BEST_PER_ITEM = 3
MOST_SHOWN = 300


def one_per_itemset(rules: Rules, rows: np.ndarray) -> np.ndarray:
    """Of the rows that share an itemset, keep the most confident; on a tie, the earliest."""
    best_first = rows[value_order(-rules.measure("confidence", rows))]
    return np.sort(best_first[group_equal(rules.itemset[best_first])[1]])


def varied(rules: Rules, rows: np.ndarray, strength: np.ndarray) -> np.ndarray:
    """Keep each item's strongest few rows, and of those the most frequent."""
    best_first = rows[value_order(-strength[rows])]
    itemsets = rules.itemsets[rules.itemset[best_first]]
    holder, column = np.nonzero(itemsets >= 0)
    by_item = np.argsort(itemsets[holder, column], kind="stable")
    holder, item = holder[by_item], itemsets[holder, column][by_item]
    place = np.arange(len(item)) - np.searchsorted(item, item)
    kept = np.unique(best_first[holder[place < BEST_PER_ITEM]])
    return np.sort(kept[np.argsort(-rules.n_ab[kept], kind="stable")[:MOST_SHOWN]])
