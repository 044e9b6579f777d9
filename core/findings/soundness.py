"""Which rules beat chance once basket size is allowed for.

Big baskets hold more of everything, so nearly every rule has a lift above 1. Here the two sides
are compared only within transactions of one size (Cochran 1954; Mantel and Haenszel 1959).
"""

from typing import NamedTuple

import numpy as np

from ..covers import ItemBits
from ..itemsets import group_equal, scramble
from ..kernels import in_threads, kernel, spans
from ..memo import remembered
from ..rules import Rules
from ..transactions import Transactions

FALSE_DISCOVERY_RATE = 0.05
_FEW_EXPECTED = 5
_CELLS_PER_TASK = 1 << 22
_RULES_PER_TASK = 1 << 15


class Evidence(NamedTuple):
    observed: np.ndarray
    expected: np.ndarray
    p_value: np.ndarray  # the worst of the rule's own test and those of its antecedent's items

    @property
    def ratio_floor(self) -> np.ndarray:
        """The lower 95% bound of observed / expected, by Byar's approximation."""
        observed = self.observed
        shrink = 1 - 1 / (9 * observed) - 1.96 / (3 * np.sqrt(observed))
        return observed * shrink**3 / self.expected


def is_sound(rules: Rules) -> np.ndarray:
    """Benjamini and Hochberg's (1995) selection, at 5% false discoveries among the rules given."""
    p_value = evidence(rules).p_value
    ordered = np.sort(p_value)
    passing = ordered[ordered <= FALSE_DISCOVERY_RATE * np.arange(1, len(rules) + 1) / len(rules)]
    return p_value <= passing.max(initial=-1)


@remembered
def evidence(rules: Rules) -> Evidence:
    """Test each rule. Items are tested only in rules that could still pass."""
    strata = _Strata(rules.data, rules.used_items)

    def test(part: slice) -> tuple[np.ndarray, np.ndarray]:
        left, right = rules.itemsets[rules.antecedent[part]], rules.itemsets[rules.consequent[part]]
        observed = rules.n_ab[part]
        expected, p_value = strata.test(observed, np.full_like(left, -1), left, right)
        for column in range(left.shape[1]):
            is_compound = left[:, max(column, 1)] >= 0
            rows = np.flatnonzero(is_compound & (p_value <= FALSE_DISCOVERY_RATE))
            rest = np.delete(left[rows], column, axis=1)
            _, p_item = strata.test(observed[rows], rest, left[rows, column, None], right[rows])
            p_value[rows] = np.maximum(p_value[rows], p_item)
        return expected, p_value

    if not len(rules):
        return Evidence(rules.n_ab, np.empty(0), np.empty(0))
    parts = spans(len(rules), min(_RULES_PER_TASK, _CELLS_PER_TASK // len(strata.totals)))
    expected, p_value = zip(*in_threads(test, parts, "Testing rules against chance"), strict=True)
    return Evidence(rules.n_ab, np.concatenate(expected), np.concatenate(p_value))


def upper_tail(
    observed: np.ndarray, expected: np.ndarray, variance: np.ndarray, third_moment: np.ndarray
) -> np.ndarray:
    """The chance of at least `observed`, for a sum of hypergeometric counts.

    The normal tail is too light for rare items, so the heavier of it and a shifted binomial with
    the same three moments is taken. Where few are expected, the Poisson tail is a safe bound.
    """
    from scipy.special import betainc, gammainc, ndtr

    with np.errstate(divide="ignore", invalid="ignore"):
        normal = ndtr((expected + 0.5 - observed) / np.sqrt(variance))
        rate = (1 - third_moment / variance) / 2
        trials = variance / (rate * (1 - rate))
        successes = np.maximum(observed - expected + trials * rate, 1e-12)
        binomial = betainc(successes, trials - successes + 1, rate)
    poisson = np.where(expected < _FEW_EXPECTED, gammainc(observed, expected), 0)
    return np.where(variance > 0, np.fmax.reduce([normal, binomial, poisson]), 1.0)


class _Strata:
    """The transactions, split by size."""

    def __init__(self, data: Transactions, items: np.ndarray) -> None:
        by_size = np.argsort(data.sizes, kind="stable")
        self.totals = np.unique(data.sizes, return_counts=True)[1]
        self.bits = ItemBits.pack(data, items, np.split(by_size, np.cumsum(self.totals)[:-1]))
        self.keys = scramble(len(data.items))

    def test(
        self, observed: np.ndarray, given: np.ndarray, one: np.ndarray, other: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Expected count and p-value of `one` with `other`, among those that hold `given`."""
        margins = [
            self._counts(np.hstack(sides)) for sides in ([given], [given, one], [given, other])
        ]
        moments = _moments(*margins[0], *margins[1], *margins[2])
        return moments[0], upper_tail(observed, *moments)

    def _counts(self, itemsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Counts by stratum of the distinct itemsets, and each itemset's row among them."""
        row, first = group_equal(self.keys[itemsets].sum(axis=1))
        counts = self.bits.count_by_group(itemsets[first])
        counts[(itemsets[first] < 0).all(axis=1)] = self.totals
        return counts, row


@kernel
def _moments(
    totals: np.ndarray,
    total_row: np.ndarray,
    lefts: np.ndarray,
    left_row: np.ndarray,
    rights: np.ndarray,
    right_row: np.ndarray,
) -> np.ndarray:
    """Mean, variance and third central moment of the joint count, if the sides are independent."""
    moments = np.zeros((3, len(total_row)))
    for test in range(len(total_row)):
        for stratum in range(totals.shape[1]):
            n = float(totals[total_row[test], stratum])
            a, b = float(lefts[left_row[test], stratum]), float(rights[right_row[test], stratum])
            if a and b:
                variance = a * b * (n - a) * (n - b) / (n * n * max(n - 1, 1))
                moments[0, test] += a * b / n
                moments[1, test] += variance
                moments[2, test] += variance * (n - 2 * a) * (n - 2 * b) / (n * max(n - 2, 1))
    return moments
