"""A rule found by its items' names, and its relatives."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from ..data.itemsets import lengths
from ..data.lookup import item_codes
from ..data.rules import Rule, Rules
from ..data.wording import noun_for
from ..finding_search.candidates import counted_rules
from ..ground.errors import SettingError
from ..saving.identity import rows_of, rule_key

MOST_COUNTED = 6  # items on the left of a rule that is counted here, as all their subsets are


def named_rule(rules: Rules, antecedent: Sequence[str], consequent: Sequence[str]) -> Rules:
    """That one rule: taken from `rules` if it is among them, or else counted in their data."""
    left, right = (sorted(set(item_codes(rules.data, side))) for side in (antecedent, consequent))
    if not (left and right and set(left).isdisjoint(right)):
        raise SettingError("A rule needs an item on each side, and no item on both.")
    when, then = (rules.data.names(np.array(side)) for side in (left, right))
    if rows := rows_of(rules, [rule_key(Rule(when, then, 0, 0, 0, 0))]):
        return rules.take(np.array(list(rows.values())))
    rules.need_transactions("Counting a rule that is not among those imported")
    if len(left) > MOST_COUNTED:
        raise SettingError(
            f"This rule is not among the current ones, and has over {MOST_COUNTED} items on the "
            "left. Lower the thresholds until it is mined."
        )
    family = _counted(rules, left, right)
    if not family.n_a[-1]:
        raise SettingError(
            f"No {noun_for(rules.data)} holds all the items on this rule's left side."
        )
    return family[-1:]


def _counted(rules: Rules, left: list[int], right: list[int]) -> Rules:
    """The rule, last, after all its shorter forms, with which some measures compare it."""
    parts = [part for size in range(len(left)) for part in combinations(left, size + 1)]
    lefts = np.array([part + (-1,) * (len(left) - len(part)) for part in parts])
    return counted_rules(rules.data, lefts, np.array([right]), rules.thresholds)


def shorter_relatives(rules: Rules, rule: Rule) -> list[Rule]:
    """The rule without each one of its left items, as far as those can be known."""
    relatives = []
    for left in combinations(rule.antecedent, len(rule.antecedent) - 1):
        shorter = rule._replace(antecedent=left)
        is_countable = (
            rules.has_transactions and not rules.tolerance and 0 < len(left) <= MOST_COUNTED
        )
        if is_countable or (left and rows_of(rules, [rule_key(shorter)])):
            relatives.append(named_rule(rules, left, rule.consequent)[0])
    return relatives


def longer_relatives(rules: Rules, rule: Rule) -> np.ndarray:
    """The rows of the rules with one more item on the left, the most confident first."""
    sizes = lengths(rules.itemsets)

    def extending(names: tuple[str, ...], more: int) -> np.ndarray:
        shared = np.isin(rules.itemsets, item_codes(rules.data, names)).sum(axis=1)
        return (shared == len(names)) & (sizes == len(names) + more)

    left, right = extending(rule.antecedent, 1), extending(rule.consequent, 0)
    rows = np.flatnonzero(left[rules.antecedent] & right[rules.consequent])
    return rows[np.argsort(-rules.measure("confidence", rows), kind="stable")]
