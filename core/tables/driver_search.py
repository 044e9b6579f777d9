"""An ordered list of rules for an outcome, by sequential covering (Clark and Niblett 1989).

Each condition must pay for the choices that it was picked from, so noise gives no rule.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..statistics.likelihood import rate_ratio, split_ratio
from .bins import Conjunction, Grid, narrowed

MOST_DRIVERS, MOST_COLUMNS, FEWEST_ROWS = 8, 3, 20
_MOST_STEPS, _MOST_VALUES, _SMOOTHING_ROWS = 4, 4, 10
# A rule's log-likelihood ratio must pass its price. The first rule must pass it by a margin, which
# shows that there is anything to find. Failing a later one, a single condition is free, if its
# column has paid its price in all rows.
_FIRST_MARGIN, _COLUMN_MARGIN, _LEAST_RATIO = 3.0, 1.0, 4.0
_READING_COST = 0.05  # of a rule's ratio for each condition, so that none is there for a few rows
_BELOW, _FROM, _AMONG = range(3)


class _Rule(NamedTuple):
    conjunction: Conjunction
    prices: dict[int, float]  # of each column's conditions
    hits: np.ndarray  # the rows that meet it and have the outcome
    misses: np.ndarray  # the other rows that meet it

    @property
    def price(self) -> float:
        return sum(self.prices.values())


class _Candidates(NamedTuple):
    """Conditions that could narrow a rule: by kind, by column, and by the last bin or value."""

    hits: np.ndarray
    rows: np.ndarray
    is_open: np.ndarray  # whether it raises the rate and leaves enough rows
    by_rate: np.ndarray  # each column's values, the highest rate first


class DriverSearch:
    """Finds the drivers among any of a grid's rows."""

    def __init__(self, grid: Grid, is_hit: np.ndarray) -> None:
        self.grid, self.is_hit = grid, is_hit
        place = np.arange(grid.width)
        ordered, named = np.array([(one.ordered, one.named) for one in grid.bins]).T[:, :, None]
        self._is_ordered = place < ordered
        self._is_text = ~self._is_ordered & (place < named)
        sizes = grid.histogram(np.arange(len(grid)))
        values = np.count_nonzero(sizes * ~self._is_ordered, axis=1) + (ordered[:, 0] > 0)
        cut_price = np.where(place < ordered - 1, np.log(np.maximum(2 * ordered - 2, 1)), np.inf)
        set_price = np.full(cut_price.shape, np.inf)
        for prices, count in zip(set_price, values.tolist(), strict=True):
            for size in range(1, min(count, _MOST_VALUES + 1)):
                prices[size - 1] = math.log(math.comb(count, size))
        self._prices = math.log(len(grid.bins)) + np.array([cut_price, cut_price, set_price])

    def drivers(self, rows: np.ndarray) -> Iterator[Conjunction]:
        """Each driver is sought among the rows that meet none before it."""
        left = _Rule({}, {}, rows[self.is_hit[rows]], rows[~self.is_hit[rows]])
        counts = self._counts(left)
        proven = np.where(self._columns_that_matter(left, counts)[:, None], self._prices, np.inf)
        for number in range(MOST_DRIVERS):
            if not len(left.hits) or (rule := self._grown(left, counts)) is None:
                return
            bar = max(rule.price, _LEAST_RATIO) if number else rule.price + _FIRST_MARGIN
            if _ratio(rule, left) < bar:
                rule = self._extended(left, counts, _rate(left), proven) if number else None
                if rule is None or _ratio(rule, left) < _LEAST_RATIO:
                    return
            yield rule.conjunction
            counts = counts - self._counts(rule)
            hits, misses = (r[~self.grid.meeting(rule.conjunction, r)] for r in left[2:])
            left = _Rule({}, {}, hits, misses)

    def _columns_that_matter(self, everything: _Rule, counts: np.ndarray) -> np.ndarray:
        hits, rows, is_open, _ = self._candidates(everything, counts)
        evidence = split_ratio(hits, rows, len(everything.hits), _size(everything))
        return (is_open & (evidence - self._prices >= _COLUMN_MARGIN)).any(axis=(0, 2))

    def _counts(self, rule: _Rule) -> np.ndarray:
        return np.array([self.grid.histogram(rule.hits), self.grid.histogram(rule.misses)])

    def _grown(self, left: _Rule, counts: np.ndarray) -> _Rule | None:
        """Add the best condition again and again, and keep the best rule on the way."""
        rate, rule, grown = _rate(left), left, []
        for step in range(_MOST_STEPS):
            counts = self._counts(rule) if step else counts
            if (longer := self._extended(rule, counts, rate, self._prices)) is None:
                break
            grown.append(rule := longer)
        return max(grown, key=lambda rule: _merit(rule, rate), default=None)

    def _candidates(self, rule: _Rule, counts: np.ndarray) -> _Candidates:
        """`counts` are the histograms of the rule's hits and misses."""
        sizes = counts.sum(axis=0)
        smoothed = (counts[0] + _SMOOTHING_ROWS * _rate(rule)) / (sizes + _SMOOTHING_ROWS)
        is_value = self._is_text & (sizes > 0)
        by_rate = np.argsort(np.where(is_value, -smoothed, 1), axis=1, kind="stable")
        below = np.cumsum(counts * self._is_ordered, axis=2)
        among = np.cumsum(np.take_along_axis(counts * is_value, by_rate[None], 2), axis=2)
        hits, misses = np.stack([below, below[:, :, -1:] - below, among], axis=1)
        rows = hits + misses
        is_open = (rows >= FEWEST_ROWS) & (hits > _rate(rule) * rows + 1e-9)
        is_open[_AMONG] &= np.take_along_axis(is_value, by_rate, 1)
        if len(rule.conjunction) == MOST_COLUMNS:
            is_open[:, np.setdiff1d(np.arange(len(sizes)), list(rule.conjunction))] = False
        return _Candidates(hits, rows, is_open, by_rate)

    def _extended(
        self, rule: _Rule, counts: np.ndarray, rate: float, prices: np.ndarray
    ) -> _Rule | None:
        """The rule with the condition that adds most, of those with a finite price."""
        hits, rows, is_open, by_rate = self._candidates(rule, counts)
        is_open &= np.isfinite(prices)
        if not is_open.any():
            return None
        merits = rate_ratio(hits[is_open], rows[is_open], rate) - prices[is_open]
        kind, column, last = np.argwhere(is_open)[merits.argmax()].tolist()
        place = np.arange(self.grid.width)
        if kind == _AMONG:
            allowed = np.isin(place, by_rate[column, : last + 1])
        else:
            allowed = self._is_ordered[column] & (place <= last if kind == _BELOW else place > last)
        price = rule.prices.get(column, 0) + prices[kind, column, last]
        hit_rows, miss_rows = (r[self.grid.meeting({column: allowed}, r)] for r in rule[2:])
        conjunction = narrowed(rule.conjunction, column, allowed)
        return _Rule(conjunction, {**rule.prices, column: price}, hit_rows, miss_rows)


def _size(rule: _Rule) -> int:
    return len(rule.hits) + len(rule.misses)


def _rate(rule: _Rule) -> float:
    return len(rule.hits) / max(_size(rule), 1)


def _ratio(rule: _Rule, left: _Rule) -> float:
    return float(split_ratio(len(rule.hits), _size(rule), len(left.hits), _size(left)))


def _merit(rule: _Rule, rate: float) -> float:
    ratio = float(rate_ratio(len(rule.hits), _size(rule), rate))
    return ratio * (1 - _READING_COST * len(rule.conjunction)) - rule.price
