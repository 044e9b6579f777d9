"""The measures built on entropy. Logarithms go through log1p to stay exact for lopsided counts."""

import numpy as np

from .counts import Counts


def _bits(weight: np.ndarray, gain: np.ndarray) -> np.ndarray:
    """weight · log₂(1 + gain), and 0 for a weight of 0."""
    return np.where(weight > 0, weight * np.log1p(gain), 0) / np.log(2)


def _entropy(yes: np.ndarray, no: np.ndarray) -> np.ndarray:
    total = yes + no
    return np.minimum(_bits(yes / total, no / yes) + _bits(no / total, yes / no), 1)


def _doubt(yes: np.ndarray, no: np.ndarray) -> np.ndarray:
    """Entropy, except that a statement which fails half the time or more is wholly in doubt."""
    return np.where(yes > no, _entropy(yes, no), 1)


def j_measure(t: Counts) -> np.ndarray:
    return (_bits(t.e, t.D / (t.a * t.b)) + _bits(t.c, -t.D / (t.a * t.B))) / t.n


def mutual_information(t: Counts) -> np.ndarray:
    without_left = (_bits(t.m, -t.D / (t.A * t.b)) + _bits(t.z, t.D / (t.A * t.B))) / t.n
    return (j_measure(t) + without_left) / np.minimum(_entropy(t.a, t.A), _entropy(t.b, t.B))


def implication_intensity(t: Counts) -> np.ndarray:
    """The exact Poisson tail, not its normal approximation."""
    from scipy.special import pdtrc

    return pdtrc(t.c, t.a * t.B / t.n)


def entropic_intensity(t: Counts, alpha: int) -> np.ndarray:
    inclusion = (1 - _doubt(t.e, t.c) ** alpha) * (1 - _doubt(t.z, t.c) ** alpha)
    return np.sqrt(implication_intensity(t) * inclusion ** (1 / (2 * alpha)))


def tic(t: Counts) -> np.ndarray:
    direct = 1 - _doubt(t.e, t.c) / _doubt(t.b, t.B)
    contrapositive = 1 - _doubt(t.z, t.c) / _doubt(t.A, t.a)
    return np.sqrt(np.maximum(direct, 0) * np.maximum(contrapositive, 0))
