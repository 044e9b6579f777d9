"""Tests of two segments against each other, within bands of basket size.

Counts have the axes test, segment and band.
"""

import numpy as np

from .chance import ERROR_RATE, Moments, moments, upper_tail

_ENOUGH_IN_BAND, _WIDEST_BAND = 200, 1.5
_TINY = 1e-9


def size_bands(sizes: np.ndarray) -> np.ndarray:
    """Each transaction's band. Rare sizes join their neighbours, or they would have no peers."""
    distinct, of_transaction, counts = np.unique(sizes, return_inverse=True, return_counts=True)
    starts, smallest, held = [], 0, 0
    for size, count in zip(distinct.tolist(), counts.tolist(), strict=True):
        starts.append(not held or held >= _ENOUGH_IN_BAND or size > _WIDEST_BAND * smallest)
        smallest, held = (size, count) if starts[-1] else (smallest, held + count)
    return (np.cumsum(starts) - 1)[of_transaction]


def share_test(hits: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """The two-sided p-value for hits / totals being the same in both segments."""
    return np.minimum(2 * _tails(hits, _equal_shares(hits, totals)).min(axis=0), 1)


def share_ratio(hits: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """The first segment's share over the second's, at equal size (Greenland and Robins 1985)."""
    weights = totals[:, ::-1] / np.maximum(totals.sum(axis=1, keepdims=True), 1)
    first, second = (hits * weights).sum(axis=2).T
    with np.errstate(divide="ignore", invalid="ignore"):
        return first / second


def log_odds_ratio(hits: np.ndarray, totals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Mantel and Haenszel's estimate, and its variance (Robins, Breslow and Greenland 1986).

    A further band with half a transaction in each cell keeps both finite.
    """
    halves = np.full((len(hits), 2, 1), 0.5)
    (a, c), (b, d) = (np.dstack([cells, halves]).swapaxes(0, 1) for cells in (hits, totals - hits))
    n = np.maximum(a + b + c + d, 1)
    r, s, p, q = a * d / n, b * c / n, (a + d) / n, (b + c) / n
    sum_r, sum_s = r.sum(axis=1, keepdims=True), s.sum(axis=1, keepdims=True)
    variance = ((p / sum_r + q / sum_s) * (r / sum_r + s / sum_s)).sum(axis=1) / 2
    return np.log(sum_r / sum_s)[:, 0], variance


def strength_test(n: np.ndarray, n_a: np.ndarray, n_b: np.ndarray, n_ab: np.ndarray) -> np.ndarray:
    """The p-value for a rule being equally strong in both segments.

    Its confidence must differ, and by more than the right side differs where the left is absent.
    """
    tails = _tails(n_ab, _equal_shares(n_ab, n_a))
    rows = np.flatnonzero(tails.min(axis=0) <= ERROR_RATE)
    inside, outside = (n_ab[rows], n_a[rows]), ((n_b - n_ab)[rows], (n - n_a)[rows])
    # The larger group sets the odds ratio; the approximation fails if that is the vaguer one.
    is_small = (inside[0].sum(axis=(1, 2)) <= outside[0].sum(axis=(1, 2)))[:, None, None]
    tested = [np.where(is_small, *pair) for pair in zip(inside, outside, strict=True)]
    setting = [np.where(is_small, *pair) for pair in zip(outside, inside, strict=True)]
    beyond = _beyond(tested[0], tested[1], *log_odds_ratio(*setting))
    tails[:, rows] = np.maximum(tails[:, rows], np.where(is_small[:, 0, 0], beyond, beyond[::-1]))
    return np.minimum(2 * tails.min(axis=0), 1)


def tie(n: np.ndarray, n_a: np.ndarray, n_b: np.ndarray, n_ab: np.ndarray) -> np.ndarray:
    """How far two items are from independent, as a z-score, with the segments taken together."""
    expected, variance, _ = moments(n.sum(axis=1), n_a.sum(axis=1), n_b.sum(axis=1))
    return np.abs(n_ab.sum(axis=(1, 2)) - expected) / np.sqrt(np.maximum(variance, _TINY))


def allowances(promise: np.ndarray) -> np.ndarray:
    """Each test's share of an error rate: half is spread evenly, and half by 1 / rank of promise.

    The promise must not depend on which segment a transaction is in. Then the chance of any false
    difference is as under Bonferroni's correction (Genovese, Roeder and Wasserman 2006).
    """
    _, of_test, equals = np.unique(-promise.round(9), return_inverse=True, return_counts=True)
    weights = 1 / np.cumsum(equals)[of_test]
    return (weights / weights.sum() + 1 / max(len(weights), 1)) / 2


def _beyond(
    hits: np.ndarray, totals: np.ndarray, log_odds: np.ndarray, doubt: np.ndarray
) -> np.ndarray:
    """The tails at an odds ratio that is itself an estimate, with the variance `doubt`."""
    expected, variance, third = at_odds_ratio(hits, totals, np.exp(log_odds))
    widening = 1 + variance * doubt
    return _tails(hits, Moments(expected, variance * widening, third * widening**2))


def at_odds_ratio(hits: np.ndarray, totals: np.ndarray, odds: np.ndarray) -> Moments:
    """The large-sample moments of the first segment's hits (Breslow and Day 1980)."""
    first, second, both, odds = totals[:, 0], totals[:, 1], hits.sum(axis=1), odds[:, None]
    # The mean is the root of a quadratic, in the form that also holds at odds of 1.
    b, c = second - both + odds * (first + both), odds * first * both
    mean = 2 * c / np.maximum(b + np.sqrt(np.maximum(b * b - 4 * (odds - 1) * c, 0)), _TINY)
    cells = np.maximum([mean, second - both + mean, first - mean, both - mean], _TINY)
    n = first + second
    variance = n / np.maximum(n - 1, 1) / (1 / cells).sum(axis=0)
    third = variance**3 * np.tensordot([1, 1, -1, -1], cells**-2, 1)
    return Moments(mean.sum(axis=1), variance.sum(axis=1), third.sum(axis=1))


def _equal_shares(hits: np.ndarray, totals: np.ndarray) -> Moments:
    return moments(totals.sum(axis=1), hits.sum(axis=1), totals[:, 0])


def _tails(hits: np.ndarray, chance: Moments) -> np.ndarray:
    """Two rows: the chance of so many hits in the first segment, and of so few."""
    observed, both = hits[:, 0].sum(axis=1), hits.sum(axis=(1, 2))
    fewer = upper_tail(both - observed, *chance.of_fewer(both))
    return np.array([upper_tail(observed, *chance), fewer])
