"""Common items that avoid each other.

Among baskets of one size any two items seem to avoid each other, since one takes a place that the
other could have had. So a basket's size is counted here without the first item of the pair.
"""

import numpy as np

from ..transactions import Transactions
from .chance import ERROR_RATE, moments, upper_tail
from .finding import FindingList, ratio_interval
from .soundness import Strata

MOST_ITEMS = 100
_LEAST_EXPECTED = 10  # with fewer, not even a count of 0 would stand out


def substitutes(data: Transactions, about: int | None) -> FindingList:
    """Pairs of the commonest items, or of one item with them, that meet less than by chance."""
    items, pairs = _pairs(data, about)
    strata = Strata(data, items)
    alone = strata.bits.count_by_group(items[:, None].astype(np.int32))
    n_a, n_b = alone[np.searchsorted(items, pairs.T)]
    n_ab = strata.bits.count_by_group(pairs)
    expected, p_value = avoidance(strata.sizes, 1, strata.totals, n_a, n_b, n_ab)
    counts = n_a.sum(axis=1), n_ab.sum(axis=1)
    found = FindingList(data, pairs[:, :1], pairs[:, 1:], *counts, expected, p_value)
    found = found[(p_value * len(pairs) <= ERROR_RATE) & (expected >= _LEAST_EXPECTED)]
    _, ceiling = ratio_interval(found.n_a, found.n_ab, found.expected)
    return found[np.argsort(ceiling.round(9), kind="stable")]


def avoidance(
    sizes: np.ndarray,
    taken: int,
    totals: np.ndarray,
    n_a: np.ndarray,
    n_b: np.ndarray,
    n_ab: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """The expected joint count, and the chance of one so low.

    The counts have a row per test and a column per size. The left side has `taken` items.
    """
    strata = np.union1d(sizes, sizes - taken)

    def moved(without_left: np.ndarray, with_left: np.ndarray) -> np.ndarray:
        counts = np.zeros((len(n_a), len(strata)), np.int32)
        counts[:, np.searchsorted(strata, sizes)] = without_left
        counts[:, np.searchsorted(strata, sizes - taken)] += with_left
        return counts

    lefts, holders = moved(np.zeros_like(n_a), n_a), n_a.sum(axis=1)
    chance = moments(moved(totals - n_a, n_a), lefts, moved(n_b - n_ab, n_ab))
    return chance.expected, upper_tail(holders - n_ab.sum(axis=1), *chance.of_fewer(holders))


def _pairs(data: Transactions, about: int | None) -> tuple[np.ndarray, np.ndarray]:
    """The items used, in order, and their pairs with the rarer or the asked-for item first.

    A table has no pairs: the values of one column exclude each other by construction.
    """
    common = np.argsort(-data.item_counts, kind="stable")[: 0 if data.is_tabular else MOST_ITEMS]
    if about is None:
        pairs = common[np.column_stack(np.tril_indices(len(common), -1))]
    else:
        others = common[common != about]
        pairs = np.column_stack([np.full(len(others), about), others])
    if len(data.conflicts):
        key = [len(data.items), 1]
        pairs = pairs[~np.isin(np.sort(pairs) @ key, np.sort(data.conflicts) @ key)]
    return np.unique(pairs), np.ascontiguousarray(pairs, np.int32)
