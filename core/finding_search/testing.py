"""From rules to findings: the test against chance, and then the checks."""

from dataclasses import replace

import numpy as np

from ..data.itemsets import lengths
from ..data.rules import Rules
from ..data.transactions import Transactions
from ..statistics.chance import Moments, moments, upper_tail, weight_of_evidence
from ..statistics.checks import check
from ..statistics.soundness import evidence_below
from ..statistics.strata import StrataWithoutLeft
from .finding import FindingList

_SMALL_BASKET = 3  # items, on average


def beating_chance(rules: Rules, level: float) -> FindingList:
    """The rules whose p-value, with basket size allowed for, is at most `level`."""
    data = rules.data
    is_small = has_small_baskets(data) and not rules.tolerance
    _, expected, p_value = evidence_below(rules, level)
    without_left = np.zeros(len(rules), bool)
    if is_small:
        rows = np.flatnonzero(lengths(rules.itemsets)[rules.itemset] == 2)
        pairs = np.column_stack(
            [rules.itemsets[side[rows], 0] for side in (rules.antecedent, rules.consequent)]
        )
        other_expected, other_p_value = _in_small_baskets(data, pairs, rules.n_ab[rows])
        without_left[rows] = is_better = other_p_value <= np.minimum(p_value[rows], 0.5)
        expected[without_left] = other_expected[is_better]
        p_value[rows] = np.minimum(2 * np.minimum(p_value[rows], other_p_value), 1)  # two tests
    rows = np.flatnonzero(p_value <= level)
    n_a, n_ab, expected, p_value = (x[rows] for x in (rules.n_a, rules.n_ab, expected, p_value))
    if data.is_tabular:
        # Sizes differ there only by empty cells, so a reader expects the ordinary base rate.
        chance = moments(np.array(rules.n), n_a[:, None], rules.n_b[rows, None])
        expected, p_value = chance.expected, np.maximum(p_value, upper_tail(n_ab, *chance))
    left, right = (
        _trimmed(rules.itemsets[side[rows]]) for side in (rules.antecedent, rules.consequent)
    )
    found = FindingList.unchecked(data, left, right, n_a, rules.n_b[rows], n_ab, expected, p_value)
    return replace(found, without_left=without_left[rows])[p_value <= level]


def checked(found: FindingList, level: float, only_pairs_explained: bool = False) -> FindingList:
    """With each finding's verdict, and with the weight that is left after every check.

    With `only_pairs_explained`, a longer rule that fails is not tested further.
    """
    columns = {
        name: getattr(found, name).copy()
        for name in ("verdict", "by_period", "by_place", "customers", "weight")
    }
    for without_left in np.unique(found.without_left).tolist():
        rows = np.flatnonzero(found.without_left == without_left)
        part = found[rows]
        wants_reason = (lengths(part.left) == 1) | (not only_pairs_explained)
        checks = check(
            found.data,
            part.left,
            part.right,
            part.n_ab,
            part.expected,
            level,
            without_left,
            wants_reason,
        )
        largest = np.fmax.reduce([checks.by_size, checks.by_period, checks.by_place])
        # What fails is ordered by how strong it looked.
        expected = np.minimum(np.where(checks.verdict, checks.by_size, largest), part.n_ab)
        values = checks._asdict() | {"weight": weight_of_evidence(part.n_ab, expected)}
        for name, column in columns.items():
            column[rows] = values[name]
    return replace(found, **columns)


def has_small_baskets(data: Transactions) -> bool:
    return not data.is_tabular and data.own_sizes.mean() < _SMALL_BASKET


def without_left(data: Transactions, items: np.ndarray, taken: int = 1) -> StrataWithoutLeft:
    """Strata by exact size, for left sides that take `taken` places in a basket."""
    sizes = data.own_sizes
    return StrataWithoutLeft(data, items, sizes, np.maximum(sizes - taken, 0))


def _in_small_baskets(
    data: Transactions, pairs: np.ndarray, observed: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """A second test of pairs, with size counted without either item in turn.

    In a café a pair can fill the orders of two, which leaves nothing of that size to compare with.
    Here they are compared with orders of one. Those may be of other items altogether, so a pair
    must also be no rarer than the ordinary test expects among orders that have room for it.
    """
    strata, one, other = without_left(data, np.unique(pairs)), pairs[:, :1], pairs[:, 1:]
    ways = [Moments(*strata.moments(one[:, :0], *sides)) for sides in ((one, other), (other, one))]
    whole = strata.whole
    has_room = whole.values >= 2
    (lefts, left_row), (rights, right_row) = whole.counts(one), whole.counts(other)
    ordinary = moments(whole.totals * has_room, (lefts * has_room)[left_row], rights[right_row])
    p_value = np.maximum(*(upper_tail(observed, *way) for way in ways))
    is_tested = (observed >= ordinary.expected.round(6)) & ~np.isin(
        pairs, np.append(data.added, data.aside)
    ).any(axis=1)
    return np.maximum(ways[0].expected, ways[1].expected), np.where(is_tested, p_value, 1)


def _trimmed(sides: np.ndarray) -> np.ndarray:
    return sides[:, : lengths(sides).max(initial=1)]
