"""Putting rules in a reader's order."""

import numpy as np

from ..data.formulas.catalogue import MEASURES
from ..data.itemsets import group_equal
from ..data.rules import Rules
from ..data.sorting import row_order
from ..ground.memo import remembered
from .values import shared_values

SORT_KEYS = ("antecedent", "consequent", *MEASURES)


@remembered
def ordered(rules: Rules, sort: str) -> np.ndarray:
    """Row numbers by one of `SORT_KEYS`, descending if it starts with "-".

    Undefined goes last, and of rules with an equal measure the most frequent comes first.
    """
    key = sort.removeprefix("-")
    if key in MEASURES:
        values, of_rule = shared_values(rules, key)
        ranks = _ranks(-values if sort.startswith("-") else values)[of_rule]
        rarity = rules.n_ab.max(initial=0) - rules.n_ab
        return row_order(np.stack([ranks, rarity], axis=1, dtype=np.int32))
    rows = getattr(rules, key)  # of `rules.itemsets`, which is in text order
    return row_order((len(rules.itemsets) - rows if sort.startswith("-") else rows)[:, None])


def value_order(values: np.ndarray) -> np.ndarray:
    """The stable order of numbers, with nan last."""
    return row_order(_ranks(values)[:, None])


def _ranks(values: np.ndarray) -> np.ndarray:
    """Rules share few values, so only the different ones are sorted."""
    group, first = group_equal(np.asarray(values, float).view(np.uint64))
    return np.unique(values[first], return_inverse=True)[1].astype(np.int32)[group]
