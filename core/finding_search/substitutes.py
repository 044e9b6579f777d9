"""Common items that avoid each other."""

import numpy as np

from ..data.transactions import Transactions
from ..statistics.avoidance import avoidance
from ..statistics.chance import ERROR_RATE, ratio_interval
from ..statistics.soundness import Strata
from .finding import FindingList

MOST_ITEMS = 100


def substitutes(data: Transactions, about: int | None) -> FindingList:
    """Pairs of the commonest items, or of one item with them, that meet less than by chance."""
    items, pairs = _pairs(data, about)
    strata, (left, right) = Strata(data, items), np.searchsorted(items, pairs.T.copy())
    alone, n_ab = (strata.bits.count_by_group(x) for x in (items.reshape(-1, 1), pairs))
    expected, p_value = avoidance(strata.sizes, 1, strata.totals, alone, left, right, n_ab)
    counts = data.item_counts[pairs[:, 0]], n_ab.sum(axis=1)
    found = FindingList(data, pairs[:, :1], pairs[:, 1:], *counts, expected, p_value)
    found = found[p_value * len(pairs) <= ERROR_RATE]
    _, ceiling = ratio_interval(found.n_a, found.n_ab, found.expected)
    return found[np.argsort(ceiling.round(9), kind="stable")]


def _pairs(data: Transactions, about: int | None) -> tuple[np.ndarray, np.ndarray]:
    """The items used, in order, and their pairs with the rarer or the asked-for item first.

    The values of one column exclude each other by construction, so a table has no pairs.
    Nor has a category among items, since it takes an unknown number of places.
    """
    common = np.argsort(-data.item_counts, kind="stable")
    has_pairs = not (data.is_tabular or about in data.added.tolist())
    common = common[~np.isin(common, data.added)][: MOST_ITEMS if has_pairs else 0]
    if about is None:
        pairs = common[np.column_stack(np.tril_indices(len(common), -1))]
    else:
        others = common[common != about]
        pairs = np.column_stack([np.full(len(others), about), others])
    key = [len(data.items), 1]
    pairs = pairs[~np.isin(np.sort(pairs) @ key, np.sort(data.conflicts) @ key)].astype(np.int32)
    pairs = pairs[np.array([not _of_one_column(*data.names(pair)) for pair in pairs], bool)]
    return np.unique(pairs), pairs


def _of_one_column(item: str, other: str) -> bool:
    return "=" in item and item.partition("=")[:2] == other.partition("=")[:2]
