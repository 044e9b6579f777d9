"""Tests of two segments against each other, within bands of basket size.

Counts have the axes test, segment and band.
"""

import numpy as np

from .chance import ERROR_RATE, Moments, moments, normal_tail, shared_moments, upper_tail

_ENOUGH_IN_BAND, _WIDEST_BAND = 200, 1.5
_NEARLY_ALWAYS = 0.97
_TINY = 1e-9

Effect = np.ndarray | float  # each test's design effect: its counts are worth 1 / effect of theirs


def size_bands(sizes: np.ndarray) -> np.ndarray:
    """Each transaction's band. Rare sizes join their neighbours, or they would have no peers."""
    counts = np.bincount(sizes)
    is_start, smallest, held = np.zeros(len(counts), bool), 0, 0
    for size in np.flatnonzero(counts).tolist():
        is_start[size] = not held or held >= _ENOUGH_IN_BAND or size > _WIDEST_BAND * smallest
        smallest, held = (size, counts[size]) if is_start[size] else (smallest, held + counts[size])
    return (np.cumsum(is_start) - 1)[sizes]


def are_apart(sizes: np.ndarray, is_second: np.ndarray) -> bool:
    """Whether of two transactions, one from each segment, the same one is nearly always larger."""
    first, second = (
        np.bincount(sizes[side], minlength=sizes.max() + 1) / side.sum()
        for side in (~is_second, is_second)
    )
    larger = second @ (np.cumsum(first) - first / 2)
    return bool(max(larger, 1 - larger) >= _NEARLY_ALWAYS)


def _pooled(counts: np.ndarray) -> np.ndarray:
    """The counts with all sizes in one band."""
    return counts.sum(axis=2, keepdims=True)


def share_test(hits: np.ndarray, totals: np.ndarray, effect: Effect = 1) -> np.ndarray:
    """The two-sided p-value for hits / totals being the same in both segments.

    The shares must differ in one direction both at equal size and as they stand.
    """
    return _two_sided(_share_tails(hits, totals, effect))


def beyond_size_test(
    hits: np.ndarray, totals: np.ndarray, mean_sizes: np.ndarray, effect: Effect = 1
) -> np.ndarray:
    """The p-value for a gap that size cannot explain, where the segments have no size in common.

    A larger basket is taken to hold an item at least as often as a smaller one, and at most as
    much more often as the square of their sizes' ratio.
    """
    from scipy.special import betainc

    small, large = np.argsort(mean_sizes)
    hits, totals = _pooled(hits), _pooled(totals)
    commoner_in_small = _tails(hits, _equal_shares(hits, totals), effect)[small]
    growth = (mean_sizes[large] / max(mean_sizes[small], _TINY)) ** 2
    least_part = totals[:, small, 0] / (totals[:, small, 0] + growth * totals[:, large, 0])
    few, many = hits[:, small, 0] / effect, hits[:, large, 0] / effect
    too_rare_in_small = np.where(many > 0, betainc(many, few + 1, 1 - least_part), 1)
    return _two_sided(np.array([commoner_in_small, too_rare_in_small]))


def least_p_value(hits: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """A quick lower bound of `share_test` and `strength_test`, from counts that have no bands."""
    expected, variance, _ = _equal_shares(hits[..., None], totals[..., None])
    return np.minimum(2 * normal_tail(np.abs(hits[:, 0] - expected), 0 * expected, variance), 1)


def likelihood_gain(hits: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """The log likelihood ratio for a higher rate in the first of two parts (Kulldorff 1997).

    The last axis holds the two parts.
    """
    from scipy.special import rel_entr

    expected = hits.sum(axis=-1, keepdims=True) * (totals / totals.sum(axis=-1, keepdims=True))
    return np.where(hits[..., 0] > expected[..., 0], rel_entr(hits, expected).sum(axis=-1), 0)


def share_ratio(hits: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """The first segment's share over the second's, at equal size (Greenland and Robins 1985)."""
    weights = totals[:, ::-1] / np.maximum(totals.sum(axis=1, keepdims=True), 1)
    first, second = (hits * weights).sum(axis=2).T
    with np.errstate(divide="ignore", invalid="ignore"):
        return first / second


def log_odds_ratio(
    hits: np.ndarray, totals: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Mantel and Haenszel's estimate, and its variance (Robins, Breslow and Greenland 1986).

    `weights` has one for each test and band. A further band with half a transaction in each cell
    keeps both results finite.
    """
    halves = np.full((len(hits), 2, 1), 0.5)
    (a, c), (b, d) = (np.dstack([cells, halves]).swapaxes(0, 1) for cells in (hits, totals - hits))
    n = np.maximum(a + b + c + d, 1)
    scale = np.column_stack([weights, np.ones(len(hits))]) / n
    r, s, p, q = a * d * scale, b * c * scale, (a + d) * scale, (b + c) * scale
    sum_r, sum_s = r.sum(axis=1, keepdims=True), s.sum(axis=1, keepdims=True)
    variance = ((p / sum_r + q / sum_s) * (r / sum_r + s / sum_s)).sum(axis=1) / 2
    return np.log(sum_r / sum_s)[:, 0], variance


def strength_test(
    n: np.ndarray, n_a: np.ndarray, n_b: np.ndarray, n_ab: np.ndarray, effect: Effect = 1
) -> np.ndarray:
    """The p-value for a rule being equally strong in both segments.

    Its confidence must differ, and by more than the right side differs where the left is absent.
    The right side may have gained only in large baskets, which also hold most left items. So the
    transactions without the left side are weighted to the sizes of those with it.
    """
    tails = _share_tails(n_ab, n_a, effect)
    rows = np.flatnonzero(tails.min(axis=0) <= ERROR_RATE)
    effects = np.broadcast_to(effect, len(n_ab))
    inside, outside = (n_ab[rows], n_a[rows]), ((n_b - n_ab)[rows], (n - n_a)[rows])
    # The larger group sets the odds ratio; the approximation fails if that is the vaguer one.
    is_small = (inside[0].sum(axis=(1, 2)) <= outside[0].sum(axis=(1, 2)))[:, None, None]
    tested = [np.where(is_small, *pair) for pair in zip(inside, outside, strict=True)]
    setting = [np.where(is_small, *pair) for pair in zip(outside, inside, strict=True)]
    weights = _band_shares(tested[1]) / np.maximum(_band_shares(setting[1]), _TINY)
    odds = log_odds_ratio(setting[0], setting[1], weights)
    beyond = _beyond(tested[0], tested[1], *odds, effects[rows])
    tails[:, rows] = np.maximum(tails[:, rows], np.where(is_small[:, 0, 0], beyond, beyond[::-1]))
    return _two_sided(tails)


def tie(
    n: np.ndarray, alone: np.ndarray, left: np.ndarray, right: np.ndarray, n_ab: np.ndarray
) -> np.ndarray:
    """How far two items are from independent, as a z-score, with the segments taken together.

    `n` has one row and `alone` a row per item, which `left` and `right` name. A column is a band.
    """
    n, alone = n.astype(np.int32), alone.astype(np.int32)
    expected, variance, _ = shared_moments(n, np.zeros_like(left), alone, left, alone, right)
    return np.abs(n_ab - expected) / np.sqrt(np.maximum(variance, _TINY))


def allowances(promise: np.ndarray) -> np.ndarray:
    """Each test's share of an error rate: half is spread evenly, and half by 1 / rank of promise.

    The promise must not depend on which segment a transaction is in. Then the chance of any false
    difference is as under Bonferroni's correction (Genovese, Roeder and Wasserman 2006).
    """
    _, of_test, equals = np.unique(-promise.round(9), return_inverse=True, return_counts=True)
    weights = 1 / np.cumsum(equals)[of_test]
    return (weights / weights.sum() + 1 / max(len(weights), 1)) / 2


def _band_shares(totals: np.ndarray) -> np.ndarray:
    return totals.sum(axis=1) / np.maximum(totals.sum(axis=(1, 2)), 1)[:, None]


def _beyond(
    hits: np.ndarray, totals: np.ndarray, log_odds: np.ndarray, doubt: np.ndarray, effect: Effect
) -> np.ndarray:
    """The tails at an odds ratio that is itself an estimate, with the variance `doubt`."""
    expected, variance, third = at_odds_ratio(hits, totals, np.exp(log_odds))
    widening = 1 + variance * doubt
    return _tails(hits, Moments(expected, variance * widening, third * widening**2), effect)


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


def _share_tails(hits: np.ndarray, totals: np.ndarray, effect: Effect) -> np.ndarray:
    """The heavier of the tails at equal size and of those with all sizes together."""
    tables = (hits, totals), (_pooled(hits), _pooled(totals))
    return np.maximum(*(_tails(table[0], _equal_shares(*table), effect) for table in tables))


def _tails(hits: np.ndarray, chance: Moments, effect: Effect) -> np.ndarray:
    """Two rows: the chance of so many hits in the first segment, and of so few."""
    observed, both = hits[:, 0].sum(axis=1) / effect, hits.sum(axis=(1, 2)) / effect
    chance = Moments(*(moment / effect for moment in chance))
    fewer = upper_tail(both - observed, *chance.of_fewer(both))
    return np.array([upper_tail(observed, *chance), fewer])


def _two_sided(tails: np.ndarray) -> np.ndarray:
    return np.minimum(2 * tails.min(axis=0), 1)
