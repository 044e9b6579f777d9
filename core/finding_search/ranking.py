"""The order in which findings are worth saying."""

import numpy as np

from ..data.itemsets import group_equal, lengths, scramble
from ..statistics.chance import ratio_interval
from .finding import FindingList

_PLACES_PER_OVERLAP = 10
_COST_OF_AN_ITEM = 0.99  # so that the shorter rule wins a near tie


def strongest_per_itemset(found: FindingList, prefer_common: bool) -> FindingList:
    """By the lower bound of observed / expected, with only the best rule of each itemset."""
    floor, _ = ratio_interval(found.n_a, found.n_ab, found.expected)
    merit = floor * _COST_OF_AN_ITEM ** lengths(found.left)
    if prefer_common:
        merit = found.n_ab * np.log(merit) / lengths(found.left)
    found = found[np.argsort(-merit.round(9), kind="stable")]
    return found[group_equal(itemset_keys(found))[1]]


def itemset_keys(found: FindingList) -> np.ndarray:
    return _item_keys(found).sum(axis=1)


def echoes(found: FindingList, others: FindingList) -> np.ndarray:
    """Which findings have the items of one of the others, and at most one more."""
    less_one = itemset_keys(found)[:, None] - _item_keys(found)
    known = itemset_keys(others)
    return np.isin(itemset_keys(found), known) | np.isin(less_one, known).any(axis=1)


def _item_keys(found: FindingList) -> np.ndarray:
    return scramble(len(found.data.items))[np.hstack([found.left, found.right])]


def fresh_first(found: FindingList, ignored: int | None) -> FindingList:
    """Put off findings about items that better ones have named, so no family fills the top.

    One place in ten may go to a finding that adds a new item to a known one.
    """
    named: set[int] = set()
    is_put_off = np.ones(len(found), bool)
    taken = overlaps = 0
    for place, row in enumerate(np.hstack([found.left, found.right]).tolist()):
        items = set(row) - {-1, ignored}
        if not named.isdisjoint(items):
            if items <= named or overlaps > taken // _PLACES_PER_OVERLAP:
                continue
            overlaps += 1
        named |= items
        taken += 1
        is_put_off[place] = False
    return found[np.argsort(is_put_off, kind="stable")]
