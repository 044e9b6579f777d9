"""Whether a season, a place or a few customers could explain a rule that beats basket size.

The columns are taken one at a time: crossing them all would leave cells too small.
"""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ..data.itemsets import lengths, used_items
from ..data.transactions import Transactions
from ..ground.memo import remembered
from .chance import ERROR_RATE, Moments, upper_tail
from .customers import customer_excess
from .periods import FEW_PERIODS, Periods, periods
from .strata import Strata, StrataWithoutLeft, item_tests

LEAST_Z = 3.1  # of the test by customers: one in a thousand
_LOOSEST_LEVEL = 0.001
_BAND_STEP = 1.4
_LEAST_IN_PLACE, _LEAST_IN_PERIOD, _MOST_PERIODS = 100, 100, 130
# Powers of a ratio that are left after a check. A season that cuts across periods leaves a little.
_LEAST_LEFT, _MOST_LEFT_IF_EXPLAINED = 0.25, 0.7
_MOST_OF_EXCESS = 0.75  # that a few customers must have, to be said to explain it


class Verdict(IntEnum):
    HOLDS = 0
    SEASON = 1
    PLACE = 2
    CUSTOMERS = 3
    TOO_FEW_CUSTOMERS = 4
    TOO_FEW_BASKETS = 5
    # Only a rule that is asked about gets these; a search leaves such rules out.
    CHANCE = 6
    NO_SUBSTITUTE = 7


class Checks(NamedTuple):
    """A value per rule. An expected count is the largest among a rule's tests."""

    verdict: np.ndarray
    by_size: np.ndarray  # expected
    by_period: np.ndarray  # expected, or nan without times
    by_place: np.ndarray  # expected, or nan without places
    customers: np.ndarray  # how many have all its items in one basket, or 0 without customers


def check_level(count: int) -> float:
    """The p-value that each of `count` findings must reach within periods and within places."""
    return min(ERROR_RATE / max(count, 1), _LOOSEST_LEVEL)


@remembered
def check_periods(data: Transactions) -> Periods | None:
    """As short as leaves enough transactions in each. None where there is only one."""
    if data.times is None:
        return None
    most = min(max(len(data) // _LEAST_IN_PERIOD, FEW_PERIODS), _MOST_PERIODS)
    cut = periods(data.times.values, most)
    return cut if len(cut.starts) > 1 else None


@remembered
def check_places(data: Transactions) -> np.ndarray | None:
    """Each transaction's place, with 0 for all the small ones. None where there is only one."""
    if data.places is None:
        return None
    codes = data.places.codes
    pooled = np.where(np.bincount(codes)[codes] >= _LEAST_IN_PLACE, codes, 0)
    return pooled if pooled.min() < pooled.max() else None


def check(
    data: Transactions,
    left: np.ndarray,
    right: np.ndarray,
    observed: np.ndarray,
    expected: np.ndarray,
    level: float,
    without_left: bool,
    wants_reason: np.ndarray,
) -> Checks:
    """Test rules against every column that the data has. `expected` allows for size alone.

    A rule outside the mask `wants_reason` is tested only until it fails.
    """
    left, right = _rarer_first(data, left, right)
    items, taken = used_items(np.hstack([left, right]), len(data.items)), int(without_left)
    by_band = banded_strata(data, items, 0, taken)
    by_size = expected.copy()
    for rows, rest, item in item_tests(left):
        by_size[rows] = np.maximum(by_size[rows], by_band.moments(rest, item, right[rows])[0])

    within = np.full((2, len(left)), np.nan)
    verdict = np.full(len(left), Verdict.HOLDS, np.int8)
    is_explained = np.zeros(len(left), bool)
    for column, groups in _groupings(data):
        strata = banded_strata(data, items, groups, taken)
        rows = np.flatnonzero(wants_reason | (verdict == Verdict.HOLDS))
        within[column, rows], p_value = _worst_test(strata, left[rows], right[rows], observed[rows])
        is_lost = p_value > level
        verdict[rows[is_lost]] = Verdict.TOO_FEW_BASKETS
        has_shrunk = (observed / within[column] < (observed / by_size) ** _LEAST_LEFT)[rows]
        is_open = np.where(is_lost, wants_reason[rows], has_shrunk)
        rows, is_lost = rows[is_open], is_lost[is_open]
        before, after = (_least_ratio(x, left[rows], right[rows]) for x in (by_band, strata))
        fails = is_lost | (after < before**_LEAST_LEFT)
        verdict[rows[fails]] = Verdict.TOO_FEW_BASKETS
        is_explained[rows[fails & (after < before**_MOST_LEFT_IF_EXPLAINED)]] = True
    is_place = np.nan_to_num(within[1]) > np.nan_to_num(within[0])
    verdict[is_explained] = np.where(is_place, Verdict.PLACE, Verdict.SEASON)[is_explained]

    customers = np.zeros(len(left), np.int64)
    rows = np.flatnonzero(wants_reason | (verdict == Verdict.HOLDS))
    if data.customers and len(rows):
        fails, is_of_few, customers[rows] = _by_customer(
            data, items, by_band, left[rows], right[rows]
        )
        verdict[rows[fails & ~is_explained[rows]]] = Verdict.TOO_FEW_CUSTOMERS
        verdict[rows[is_of_few]] = Verdict.CUSTOMERS
    return Checks(verdict, by_size, within[0], within[1], customers)


def avoid_everywhere(
    data: Transactions, pairs: np.ndarray, observed: np.ndarray, level: float
) -> tuple[np.ndarray, np.ndarray]:
    """Which pairs avoid each other within periods and within places, and those expected counts."""
    items, n_a = np.unique(pairs), data.item_counts[pairs[:, 0]]
    passes, within = np.ones(len(pairs), bool), np.full((2, len(pairs)), np.nan)
    for column, groups in _groupings(data):
        strata = banded_strata(data, items, groups, 1)
        chance = Moments(*strata.moments(pairs[:, :0], pairs[:, :1], pairs[:, 1:]))
        passes &= upper_tail(n_a - observed, *chance.of_fewer(n_a)) <= level
        within[column] = chance.expected
    return passes, within


def banded_strata(
    data: Transactions, items: np.ndarray, groups: np.ndarray | int, taken: int
) -> Strata:
    """By group and band of size. A basket with the left side counts as `taken` items smaller."""
    sizes = data.own_sizes
    band = np.append(0, np.log(np.arange(1, sizes.max() + 1)) // np.log(_BAND_STEP) + 1)
    band = band.astype(np.int64)
    first = np.asarray(groups, np.int64) * (band[-1] + 1)
    if not taken:
        return Strata(data, items, first + band[sizes])
    smaller = np.maximum(sizes - taken, 0)
    return StrataWithoutLeft(data, items, first + band[sizes], first + band[smaller])


def _groupings(data: Transactions) -> Iterator[tuple[int, np.ndarray]]:
    if cut := check_periods(data):
        yield 0, cut.of_transaction + 1
    if (places := check_places(data)) is not None:
        yield 1, places


def _rarer_first(
    data: Transactions, left: np.ndarray, right: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """So that a pair gets one verdict, whichever way it is asked about."""
    one, other = left[:, 0], right[:, 0]
    order = data.item_counts.astype(np.int64) * len(data.items) + np.arange(len(data.items))
    turns = (lengths(left) + lengths(right) == 2) & (order[one] > order[other])
    left, right = left.copy(), right.copy()
    left[turns, 0], right[turns, 0] = other[turns], one[turns]
    return left, right


def _tests(left: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """The rule's own test where its left is one item, and otherwise a test for each item."""
    single = np.flatnonzero(lengths(left) == 1)
    own = single, left[single, :0], left[single, :1]
    return (test for test in (own, *item_tests(left)) if len(test[0]))


def _worst_test(
    strata: Strata, left: np.ndarray, right: np.ndarray, observed: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The largest expected count and p-value among a rule's `_tests`."""
    expected, p_value = np.zeros((2, len(left)))
    for rows, given, one in _tests(left):
        chance = strata.moments(given, one, right[rows])
        expected[rows] = np.maximum(expected[rows], chance[0])
        p_value[rows] = np.maximum(p_value[rows], upper_tail(observed[rows], *chance))
    return expected, p_value


def _least_ratio(strata: Strata, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The lowest `share_ratios` among a rule's `_tests`."""
    least = np.full(len(left), np.inf)
    for rows, given, one in _tests(left):
        least[rows] = np.minimum(least[rows], strata.share_ratios(given, one, right[rows]))
    return least


def _by_customer(
    data: Transactions, items: np.ndarray, by_band: Strata, left: np.ndarray, right: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Which rules fail, which of those a few customers account for, and each rule's customers."""
    tests, shares = list(_tests(left)), []
    for rows, given, one in tests:
        margins = by_band.margins(given, one, right[rows])
        totals = np.maximum(margins.totals[margins.total_row], 1)
        shares.append(margins.rights[margins.right_row] / totals)
    rule = np.concatenate([rows for rows, _, _ in tests])
    band = np.searchsorted(by_band.values, by_band.of_transaction)
    excess = customer_excess(data, items, left[rule], right[rule], np.vstack(shares), band)
    fails, customers = excess.z < LEAST_Z, np.zeros(len(left), np.int64)
    is_of_few = fails & (excess.of_few > _MOST_OF_EXCESS * excess.total)
    customers[rule] = excess.customers
    return np.bincount(rule, fails) > 0, np.bincount(rule, is_of_few) > 0, customers
