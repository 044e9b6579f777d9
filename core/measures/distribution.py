"""How one measure's values are spread over the rules."""

from dataclasses import dataclass
from math import nan

import numpy as np

from .scores import Tally, rounded

BINS = 40


@dataclass(frozen=True, eq=False)
class Distribution:
    """The histogram and the statistics describe the finite values; the others are counted."""

    finite: int
    infinite: int
    undefined: int
    edges: np.ndarray  # empty where no value is finite
    counts: np.ndarray  # per bin, from its lower edge up; the last includes its upper edge
    at_least: np.ndarray  # per edge, the rules at or above it, infinite ones included
    minimum: float = nan
    maximum: float = nan
    mean: float = nan
    skewness: float = nan
    kurtosis: float = nan  # excess: 0 for a normal law

    @property
    def share_at_least(self) -> np.ndarray:
        """`at_least`, as a share of the rules on which the measure is defined."""
        return self.at_least / (self.finite + self.infinite)


def describe(tally: Tally, rule_count: int) -> Distribution:
    is_finite = np.isfinite(tally.levels)
    values, counts = tally.levels[is_finite], tally.counts[is_finite]
    finite, defined = int(counts.sum()), int(tally.counts.sum())
    totals = (finite, defined - finite, rule_count - defined)
    if not finite:
        return Distribution(*totals, values, counts, counts)

    low, high = float(values[0]), float(values[-1])
    edges = _edges(low, high)
    at_least = finite - np.append(0, counts.cumsum())[np.searchsorted(values, edges)]
    histogram = -np.diff(at_least[:-1], append=0)
    at_least += tally.counts[tally.levels == np.inf].sum()
    shape = _moments(values, counts / finite) if low < high else (low, nan, nan)
    return Distribution(*totals, edges, histogram, at_least, low, high, *shape)


def _edges(low: float, high: float) -> np.ndarray:
    if low == high:
        return low + np.array([-0.5, 0.5]) * max(abs(low), 1)
    # Rounded like the values, so that a value on an edge falls into the bin that starts there.
    return np.union1d([low, high], rounded(np.linspace(low, high, BINS + 1)[1:-1]))


def _moments(values: np.ndarray, shares: np.ndarray) -> tuple[float, float, float]:
    """Mean, skewness and excess kurtosis from plain central moments, with no bias correction."""
    mean = (shares * values).sum()
    deviation = (values - mean) / (values[-1] - values[0])  # scaled, or powers could underflow
    squares = shares * deviation**2
    m2, m3, m4 = squares.sum(), (squares * deviation).sum(), (squares * deviation**2).sum()
    return float(mean), float(m3 / m2**1.5), float(m4 / m2**2 - 3)
