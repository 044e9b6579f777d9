"""How often two things would meet by chance, when transactions are compared within strata.

In a stratum of n transactions, a with one and b with the other, the joint count is hypergeometric.
The test sums over the strata (Cochran 1954; Mantel and Haenszel 1959).
"""

from typing import Any, NamedTuple

import numpy as np

from ..compiled.kernels import kernel

ERROR_RATE = 0.05
Z_95 = 1.96
_FEW_EXPECTED = 5


class Moments(NamedTuple):
    expected: np.ndarray
    variance: np.ndarray
    third: np.ndarray  # the third central moment

    def of_fewer(self, n_a: np.ndarray) -> "Moments":
        """The moments of n_a minus the count, whose upper tail is the count's lower one."""
        return Moments(n_a - self.expected, self.variance, -self.third)


def moments(totals: np.ndarray, lefts: np.ndarray, rights: np.ndarray) -> Moments:
    """Each argument has a row per test and a column per stratum, or one row for all tests."""
    tables = [
        np.ascontiguousarray(np.atleast_2d(counts), np.int32) for counts in (totals, lefts, rights)
    ]
    (tests,) = np.broadcast_shapes(*(table.shape[:1] for table in tables))
    margins = [(table, np.arange(tests) % len(table)) for table in tables]
    return Moments(*shared_moments(*margins[0], *margins[1], *margins[2]))


@kernel
def shared_moments(
    totals: np.ndarray,
    total_row: np.ndarray,
    lefts: np.ndarray,
    left_row: np.ndarray,
    rights: np.ndarray,
    right_row: np.ndarray,
) -> np.ndarray:
    """The moments of tests that name their rows. Neighbours with one left side share its terms."""
    result = np.empty((3, len(total_row)))
    strata, terms = np.empty(totals.shape[1], np.uint32), np.empty((totals.shape[1], 4))
    used, last = 0, (-1, -1)
    for test in range(len(total_row)):
        if last != (total_row[test], left_row[test]):
            used, last = 0, (total_row[test], left_row[test])
            for stratum, count in enumerate(lefts[left_row[test]]):
                strata[used] = stratum
                used += count > 0
            for at in range(used):
                n, a = float(totals[last[0], strata[at]]), float(lefts[last[1], strata[at]])
                terms[at, 0], terms[at, 1] = n, a / n
                terms[at, 2] = a * (n - a) / (n * n * max(n - 1, 1))
                terms[at, 3] = (n - 2 * a) / (n * max(n - 2, 1))
        right, mean, variance, third = rights[right_row[test]], 0.0, 0.0, 0.0
        for at in range(used):
            n, b = terms[at, 0], float(right[strata[at]])
            spread = terms[at, 2] * b * (n - b)
            mean += terms[at, 1] * b
            variance += spread
            third += spread * terms[at, 3] * (n - 2 * b)
        result[0, test], result[1, test], result[2, test] = mean, variance, third
    return result


def normal_tail(observed: np.ndarray, expected: np.ndarray, variance: np.ndarray) -> np.ndarray:
    """A quick lower bound of `upper_tail`."""
    from scipy.special import ndtr

    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(variance > 0, ndtr((expected + 0.5 - observed) / np.sqrt(variance)), 1.0)


def upper_tail(
    observed: np.ndarray, expected: np.ndarray, variance: np.ndarray, third_moment: np.ndarray
) -> np.ndarray:
    """The chance of at least `observed`, for a sum of hypergeometric counts.

    The normal tail is too light for rare items, so the heavier of it and a shifted binomial with
    the same three moments is taken. Where few are expected, the Poisson tail is a safe bound.
    """
    from scipy.special import betainc, gammainc

    with np.errstate(divide="ignore", invalid="ignore"):
        rate = (1 - third_moment / variance) / 2
        trials = variance / (rate * (1 - rate))
        successes = np.maximum(observed - expected + trials * rate, 1e-12)
        binomial = betainc(successes, trials - successes + 1, rate)
    poisson = np.where(expected < _FEW_EXPECTED, gammainc(observed, expected), 0)
    return np.fmax.reduce([normal_tail(observed, expected, variance), binomial, poisson])


def share_interval(count: np.ndarray, total: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The 95% interval of count / total (Wilson 1927)."""
    centre = count + Z_95**2 / 2
    reach = Z_95 * np.sqrt(count * ((total - count) / total) + Z_95**2 / 4)
    scale = total + Z_95**2
    return np.maximum((centre - reach) / scale, 0), np.minimum((centre + reach) / scale, 1)


def ratio_interval(n_a: Any, n_ab: Any, expected: Any) -> tuple[Any, Any]:
    """The 95% interval of the confidence, as a multiple of the confidence that chance gives."""
    low, high = share_interval(n_ab, n_a)
    return low * n_a / expected, high * n_a / expected


def weight_of_evidence(observed: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """The log-likelihood ratio of a Poisson count. It grows with the ratio and with the count."""
    from scipy.special import kl_div

    return kl_div(observed, expected)
