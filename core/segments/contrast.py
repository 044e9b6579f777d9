"""Tests of two segments against each other, within bands of basket size.

Counts have the axes test, segment and band.
"""

import numpy as np

from ..findings.chance import moments, upper_tail

_ENOUGH_IN_BAND, _WIDEST_BAND = 200, 1.5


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
    chance = moments(totals.sum(axis=1), hits.sum(axis=1), totals[:, 0])
    observed, every = hits[:, 0].sum(axis=1), hits.sum(axis=(1, 2))
    tails = upper_tail(observed, *chance), upper_tail(every - observed, *chance.of_fewer(every))
    return np.minimum(2 * np.minimum(*tails), 1)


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
    from scipy.special import ndtr

    with_left, variance = log_odds_ratio(n_ab, n_a)
    without, more_variance = log_odds_ratio(n_b - n_ab, n - n_a)
    excess = (with_left - without) * np.sign(with_left) / np.sqrt(variance + more_variance)
    return np.maximum(share_test(n_ab, n_a), np.minimum(2 * ndtr(-excess), 1))
