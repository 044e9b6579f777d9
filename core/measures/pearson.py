"""Weighted Pearson correlation, each pair of variables on the cases where both are finite.

The cases fall into a few groups by which variables are finite. Each group takes one matrix
product, and each pair then pools the groups that it can use (Chan, Golub and LeVeque 1979).
Unlike sums of raw products, that loses nothing when a pair's cases lie far from the others.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..compiled.kernels import spans
from .scores import TABLES_PER_BLOCK

_FEWEST_CASES = 3


class Pairwise(NamedTuple):
    r: np.ndarray
    used: np.ndarray  # the weight of the cases behind each r
    varies: np.ndarray  # whether the row's variable takes two values on those cases


class _Moments(NamedTuple):
    finite: np.ndarray
    weight: np.ndarray
    low: np.ndarray
    high: np.ndarray
    mean: np.ndarray
    products: np.ndarray  # of deviations from the mean, summed


def pairwise(values: np.ndarray, weights: np.ndarray) -> Pairwise:
    """`values` has a row per variable, 63 at most, and a column per case."""
    if not len(weights):
        shape = (len(values), len(values))
        return Pairwise(np.full(shape, np.nan), np.zeros(shape, np.int64), np.zeros(shape, bool))
    groups = _Moments(*map(np.array, zip(*_group_moments(values, weights), strict=True)))

    # The axes are group, variable, and the variable that it is paired with.
    usable = groups.finite[:, :, None] & groups.finite[:, None, :]
    weight = usable * groups.weight[:, None, None]
    used = weight.sum(axis=0)
    low = np.where(usable, groups.low[:, :, None], np.inf).min(axis=0)
    varies = np.where(usable, groups.high[:, :, None], -np.inf).max(axis=0) > low
    squares = np.diagonal(groups.products, axis1=1, axis2=2)[:, :, None]
    with np.errstate(all="ignore"):
        mean = groups.mean[:, :, None]
        shift = mean - (weight * mean).sum(axis=0) / used
        spread = np.sqrt((usable * squares + weight * shift**2).sum(axis=0))
        products = (usable * groups.products + weight * (shift * shift.mT)).sum(axis=0)
        r = products / (spread * spread.T)
    is_defined = varies & varies.T & (used >= _FEWEST_CASES) & np.isfinite(r)
    # Rounded, so that measures that are linear in each other reach a threshold of 1.
    return Pairwise(np.where(is_defined, r.round(10).clip(-1, 1), np.nan), used, varies)


def _group_moments(values: np.ndarray, weights: np.ndarray) -> Iterator[_Moments]:
    pattern = np.zeros(len(weights), np.int64)
    for variable in values:
        pattern = 2 * pattern + np.isfinite(variable)
    for shared in np.unique(pattern):
        cases = np.flatnonzero(pattern == shared)
        for part in spans(len(cases), TABLES_PER_BLOCK):
            yield _moments(values.take(cases[part], axis=1), weights[cases[part]])


def _moments(block: np.ndarray, weights: np.ndarray) -> _Moments:
    """Works in `block` itself, which must be a copy."""
    finite = np.isfinite(block[:, 0])
    block[~finite] = 0
    low, high = block.min(axis=1), block.max(axis=1)
    mean = np.einsum("vc,c", block, weights / weights.sum())
    block -= mean[:, None]
    block *= np.sqrt(weights)
    return _Moments(finite, weights.sum(), low, high, mean, block @ block.T)
