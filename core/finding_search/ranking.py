"""The order in which findings are worth saying."""

import numpy as np

from ..data.itemsets import group_equal, scramble
from ..statistics.chance import ratio_interval
from .finding import FindingList
from .variants import has_variant_among, is_of_one_range

_PLACES_PER_OVERLAP = 10
_CLOSELY_READ = 30  # places, in which a new item must not even be a variant of a known one
_WEIGHT_OF_A_RANGE = 0.2


def one_per_itemset(found: FindingList) -> FindingList:
    """Of the rules with the same items, the one whose ratio has the highest lower bound."""
    floor, _ = ratio_interval(found.n_a, found.n_ab, found.expected)
    found = descending(found, floor)
    return found[group_equal(itemset_keys(found))[1]]


def descending(found: FindingList, merit: np.ndarray) -> FindingList:
    return found[np.argsort(-merit.round(9), kind="stable")]


def ranges_later(found: FindingList) -> FindingList:
    """By weight, but less so for pieces of one range: a shop knows that those sell together."""
    return descending(found, found.weight * np.where(is_of_one_range(found), _WEIGHT_OF_A_RANGE, 1))


def by_stake(found: FindingList) -> FindingList:
    return descending(found, np.nan_to_num(found.at_stake))


def itemset_keys(found: FindingList) -> np.ndarray:
    return _item_keys(found).sum(axis=1)


def echoes(found: FindingList, others: FindingList) -> np.ndarray:
    """Which findings have the items of one of the others, and at most one more."""
    less_one = itemset_keys(found)[:, None] - _item_keys(found)
    known = itemset_keys(others)
    return np.isin(itemset_keys(found), known) | np.isin(less_one, known).any(axis=1)


def _item_keys(found: FindingList) -> np.ndarray:
    return scramble(len(found.data.items))[found.items]


def fresh_first(found: FindingList, ignored: int | None, stands_for: np.ndarray) -> FindingList:
    """Put off findings about products that better ones have named, so that none fills the top.

    `stands_for` maps an item to its product. After a with b, a with c may still come early: one
    such finding in ten places. Then a with d is put off.
    """
    named: set[int] = set()
    is_put_off = np.ones(len(found), bool)
    taken = overlaps = 0
    products = np.where((found.items < 0) | (found.items == ignored), -1, stands_for[found.items])
    for place, row in enumerate(products.tolist()):
        items = set(row) - {-1}
        if not named.isdisjoint(items):
            if items <= named or overlaps > taken // _PLACES_PER_OVERLAP:
                continue
            if taken < _CLOSELY_READ and has_variant_among(found.data, items - named, named):
                continue
            overlaps += 1
        named |= items
        taken += 1
        is_put_off[place] = False
    return found[np.argsort(is_put_off, kind="stable")]
