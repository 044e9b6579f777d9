"""Substitutes: items that avoid each other and keep the same company.

Avoidance alone says little: it also holds of items for different customers.
"""

from dataclasses import replace

import numpy as np

from ..data.transactions import Transactions
from ..statistics.chance import ERROR_RATE, Moments, upper_tail
from ..statistics.checks import avoid_everywhere, check_level
from ..statistics.strata import Strata
from ..theme_search.pairs import Baskets, common_items
from ..theme_search.places import Places, places_among, scales
from .finding import FindingList
from .ranking import descending
from .testing import without_left

MOST_ITEMS = 600
SAME_COMPANY = 0.5  # a cosine
_LEAST_EXPECTED = 3  # of a pair that is looked at, with large baskets counting less
_SHORTFALL, _PARTNER = -2.5, 4  # standard deviations


def substitutes(data: Transactions, about: int | None) -> FindingList:
    """Among the common items, or between one item and those. The best evidence comes first."""
    pairs, examined = _candidates(data, about)
    if not len(pairs):
        return FindingList.none(data)
    found = avoiding(data, pairs[:, :1], pairs[:, 1:])
    found = found[found.p_value * examined <= ERROR_RATE]
    found = still_avoiding(found, check_level(len(found)))
    return descending(found, found.weight)


def still_avoiding(pairs: FindingList, level: float) -> FindingList:
    """Those that also avoid each other within periods and within places."""
    passes, within = avoid_everywhere(pairs.data, pairs.items, pairs.n_ab, level)
    return replace(pairs, by_period=within[0], by_place=within[1])[passes]


def avoiding(
    data: Transactions, left: np.ndarray, right: np.ndarray, taken: int | None = 1
) -> FindingList:
    """Rules, each with the chance of so few cases.

    A left side takes `taken` places in a basket. With None, size is not allowed for.
    """
    both = np.hstack([left, right])
    items = np.unique(both[both >= 0])
    strata = (
        Strata(data, items, np.zeros(len(data), np.int8))
        if taken is None
        else without_left(data, items, taken)
    )
    n_a, n_b, n_ab = (strata.totals_of(side) for side in (left, right, both))
    chance = Moments(*strata.moments(left[:, :0], left, right))
    p_value = upper_tail(n_a - n_ab, *chance.of_fewer(n_a))
    return FindingList.unchecked(data, left, right, n_a, n_b, n_ab, chance.expected, p_value)


def _candidates(data: Transactions, about: int | None) -> tuple[np.ndarray, int]:
    """The pairs worth testing, the rarer or asked-for item first, and how many were looked at.

    The values of one column exclude each other by construction, so a table has none.
    """
    if data.is_tabular:
        return np.empty((0, 2), np.int32), 0
    items = common_items(data)[:MOST_ITEMS]
    if about is not None and about not in (*items, *data.aside, *data.added):
        items = np.append(items, about)
    places = places_among(Baskets.of(data), items, len(data.items))
    excess, count = places.pairs.excess, len(places.items)
    is_examined = places.pairs.observed - excess >= _LEAST_EXPECTED
    is_examined &= np.tri(count, dtype=bool) if about is None else (places.items == about)[:, None]
    z = excess / np.sqrt(places.pairs.variance(np.arange(count))).clip(1e-6)
    one, other = np.nonzero(is_examined & (z < _SHORTFALL))
    if not len(one):
        return np.empty((0, 2), np.int32), 0
    alike = _company(places, z, one, other) > SAME_COMPANY
    pairs = places.items[np.column_stack([one, other])[alike]].astype(np.int32)
    is_apart = np.array([not _of_one_column(*data.names(pair)) for pair in pairs], bool)
    return pairs[is_apart], int(is_examined.sum())


def _company(places: Places, z: np.ndarray, one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The cosine between two items' places, or between their clear partners if that is higher.

    The places have room for only the larger themes, and a few shared partners may form none.
    """
    from scipy.sparse import csr_array

    rows, columns = np.nonzero(z > _PARTNER)
    ties = places.pairs.excess[rows, columns] / scales(places.pairs)[columns]
    ties /= np.sqrt(np.bincount(rows, ties**2))[rows]
    partners, coordinates = csr_array((ties, (rows, columns)), z.shape), places.coordinates()
    by_partners = (partners[one] * partners[other]).sum(axis=1)
    return np.maximum(by_partners, (coordinates[one] * coordinates[other]).sum(axis=1))


def _of_one_column(item: str, other: str) -> bool:
    return "=" in item and item.partition("=")[:2] == other.partition("=")[:2]
