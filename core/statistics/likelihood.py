"""Log-likelihood ratios of counts, in nats. Twice such a ratio is Wilks's (1938) statistic."""

import numpy as np

from .chance import ERROR_RATE

# With d degrees of freedom, P(ratio - d > t) <= exp(-0.79 t) whatever d is (Chernoff's bound).
_TAIL_RATE = 0.79

Counts = np.ndarray | int


def count_entropy(counts: Counts) -> np.ndarray:
    """n ln n, which is 0 for n = 0."""
    return counts * np.log(np.maximum(counts, 1))


def split_entropy(hits: Counts, rows: Counts) -> np.ndarray:
    """rows times the entropy of a yes or no that `hits` of them have."""
    return count_entropy(rows) - count_entropy(hits) - count_entropy(rows - hits)


def rate_ratio(hits: Counts, rows: Counts, rate: np.ndarray | float) -> np.ndarray:
    """How much better their own rate explains some rows than `rate` does: rows times KL."""
    return -hits * np.log(rate) - (rows - hits) * np.log1p(-rate) - split_entropy(hits, rows)


def split_ratio(hits: Counts, rows: Counts, all_hits: Counts, all_rows: Counts) -> np.ndarray:
    """How much better the hits are explained if some rows have one rate and the rest another."""
    apart = split_entropy(hits, rows) + split_entropy(all_hits - hits, all_rows - rows)
    return split_entropy(all_hits, all_rows) - apart


def group_ratio(hits: np.ndarray, rows: np.ndarray) -> float:
    """How much better a rate for each group explains the hits than one rate for all."""
    return float(split_entropy(hits.sum(), rows.sum()) - split_entropy(hits, rows).sum())


def chance_ceiling(tests: int) -> float:
    """What a ratio less its degrees of freedom must pass, as the best of so many tests."""
    return float(np.log(max(tests, 1) / ERROR_RATE) / _TAIL_RATE)


def ratio_p_value(ratio: float, freedom: int) -> float:
    """The chance of so large a ratio where all groups share one rate."""
    from scipy.special import chdtrc

    return float(chdtrc(freedom, 2 * max(ratio, 0))) if freedom else 1.0
