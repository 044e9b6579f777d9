"""The test for items that avoid each other.

Among baskets of one size any two items seem to avoid each other, since one takes a place that the
other could have had. So a basket's size is counted here without the first item of the pair.
"""

import numpy as np

from .chance import Moments, shared_moments, upper_tail


def avoidance(
    sizes: np.ndarray,
    taken: int,
    totals: np.ndarray,
    sides: np.ndarray,
    left: np.ndarray,
    right: np.ndarray,
    n_ab: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """The expected joint counts, and the chance of ones so low.

    Counts have a column per size. Each test names two rows of `sides`; its left has `taken` items.
    """
    strata = np.union1d(sizes, sizes - taken)

    def placed(counts: np.ndarray, shift: int) -> np.ndarray:
        is_size = np.isin(strata + shift, sizes)
        columns = np.searchsorted(sizes, strata + shift)
        return counts.astype(np.int32, copy=False).take(columns, axis=1, mode="clip") * is_size

    lefts = placed(sides, taken)
    everyone = placed(totals - sides, 0) + lefts
    rights = placed(sides[right] - n_ab, 0) + placed(n_ab, taken)
    chance = Moments(*shared_moments(everyone, left, lefts, left, rights, np.arange(len(left))))
    n_a = sides.sum(axis=1)[left]
    return chance.expected, upper_tail(n_a - n_ab.sum(axis=1), *chance.of_fewer(n_a))
