"""Which rules beat chance once basket size is allowed for.

Big baskets hold more of everything, so nearly every rule has a lift above 1. Here the two sides
are compared only within transactions of one size.
"""

from typing import NamedTuple

import numpy as np

from ..data.itemsets import lengths
from ..data.rules import Rules
from ..ground.memo import remembered
from .chance import ERROR_RATE, Z_95, normal_tail, upper_tail
from .strata import Strata, item_tests

FALSE_DISCOVERY_RATE = ERROR_RATE


class Evidence(NamedTuple):
    observed: np.ndarray
    expected: np.ndarray
    p_value: np.ndarray  # the worst of the rule's own test and those of its antecedent's items

    @property
    def ratio_floor(self) -> np.ndarray:
        """The lower 95% bound of observed / expected, by Byar's approximation."""
        observed = self.observed
        shrink = 1 - 1 / (9 * observed) - Z_95 / (3 * np.sqrt(observed))
        return observed * shrink**3 / self.expected


def is_sound(rules: Rules) -> np.ndarray:
    """Benjamini and Hochberg's (1995) selection, at 5% false discoveries among the rules given."""
    p_value = evidence(rules).p_value
    ordered = np.sort(p_value)
    passing = ordered[ordered <= FALSE_DISCOVERY_RATE * np.arange(1, len(rules) + 1) / len(rules)]
    return p_value <= passing.max(initial=-1)


@remembered
def evidence(rules: Rules) -> Evidence:
    return evidence_below(rules, FALSE_DISCOVERY_RATE)


def evidence_below(rules: Rules, level: float) -> Evidence:
    """Test each rule. One is dropped as soon as its p-value is known to be above `level`."""
    found = evidence_within(rules, rules.data.own_sizes, level)
    if picking := rules.data.picking:
        rows = np.flatnonzero(found.p_value <= level)
        retested = picking.p_values(rules.take(rows), level)
        found.p_value[rows] = np.maximum(found.p_value[rows], retested)
    return found


def evidence_within(rules: Rules, groups: np.ndarray, level: float) -> Evidence:
    """The same, with the sides compared only among transactions of one of some `groups`."""
    if not len(rules):
        return Evidence(rules.n_ab, np.empty(0), np.empty(0))
    data, observed = rules.data, rules.n_ab
    strata = Strata(data, rules.used_items, groups, rules.tolerance)
    left, right = (_side(rules, side) for side in (rules.antecedent, rules.consequent))
    own = strata.moments(left[:, :0], left, right)
    p_value = normal_tail(observed, *own[:2])
    tests = [(np.arange(len(rules)), own)]
    # Under a tolerance an item has no test of its own: without it, others would be forgiven.
    for rows, rest, item in () if rules.tolerance else item_tests(left):
        kept = np.flatnonzero(p_value[rows] <= level)
        # Tests among the same transactions share most of their counts.
        kept = kept[np.lexsort(rest[kept].T)]
        rows = rows[kept]
        found = strata.moments(rest[kept], item[kept], right[rows])
        p_value[rows] = np.maximum(p_value[rows], normal_tail(observed[rows], *found[:2]))
        tests.append((rows, found))
    for rows, found in tests:
        is_open = p_value[rows] <= level
        rows = rows[is_open]
        p_value[rows] = np.maximum(p_value[rows], upper_tail(observed[rows], *found[:, is_open]))
    return Evidence(observed, own[0], p_value)


def _side(rules: Rules, side: np.ndarray) -> np.ndarray:
    width = lengths(rules.itemsets)[side].max()
    return rules.itemsets[:, :width].take(side, axis=0)
