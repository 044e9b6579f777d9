"""Any rule, put to the same tests as the findings."""

from dataclasses import replace

import numpy as np

from ..data.rules import Rules
from ..finding_search.finding import FindingList
from ..finding_search.standard import Standard
from ..finding_search.substitutes import avoiding, still_avoiding
from ..finding_search.testing import beating_chance, checked
from ..statistics.chance import ERROR_RATE
from ..statistics.checks import Verdict


def avoidance_title(rule: Rules) -> str | None:
    """The title of a rule whose sides meet less often than by chance, and so is no A ⇒ B."""
    if not rule.has_transactions:
        return None
    found = beating_chance(rule, 1)
    return found[0].title if found.n_ab[0] < found.expected[0] else None


def against_chance(rule: Rules, standard: Standard) -> FindingList | None:
    """One rule with its verdict. None where no one figure says what chance would give."""
    rule = replace(rule, data=standard.screened(rule.data))
    found = beating_chance(rule, 1)
    if not found.expected[0]:
        return None
    if found.n_ab[0] < found.expected[0]:
        return _fewer(found, rule, standard)
    if found.p_value[0] <= ERROR_RATE and not rule.tolerance:
        found = checked(found, standard.check_level)
    is_doubtful = found.verdict[0] in (Verdict.HOLDS, Verdict.TOO_FEW_BASKETS)
    if found.p_value[0] > standard.level and is_doubtful:
        return _with_verdict(found, Verdict.CHANCE)
    return found


def _fewer(found: FindingList, rule: Rules, standard: Standard) -> FindingList | None:
    data, left = found.data, found.left[0]
    if rule.tolerance:
        return _with_verdict(found, Verdict.CHANCE)
    takes_a_place = ~np.isin(left, [-1, *data.added, *data.aside])
    found = avoiding(
        data, found.left, found.right, None if data.is_tabular else takes_a_place.sum()
    )
    if (
        not found.expected[0] or found[0].low > 1
    ):  # fewer by one way of counting size, more by the other
        return None
    if any({*pair} == {*found.items[0]} for pair in standard.substitutes):
        return still_avoiding(found, 1)
    return _with_verdict(
        found, Verdict.CHANCE if found.p_value[0] > standard.level else Verdict.NO_SUBSTITUTE
    )


def _with_verdict(found: FindingList, verdict: Verdict) -> FindingList:
    return replace(found, verdict=np.full(1, verdict, np.int8))
