"""Filters on a rule's text and measures."""

import operator
import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..data.formulas.catalogue import checked
from ..data.rules import Rules
from ..ground.errors import SettingError
from .values import shared_values

COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
_CONDITION = re.compile(r"\s*(\w+)\s*([<>]=?)\s*(-?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)\s*", re.I)


class Condition(NamedTuple):
    measure: str
    comparison: str
    value: float

    @classmethod
    def parse(cls, text: str) -> "Condition":
        match = _CONDITION.fullmatch(text)
        if not match:
            raise SettingError(
                f"A filter compares a measure with a number, as in lift>=2, not {text!r}."
            )
        return cls(checked(match[1].lower()), match[2], float(match[3]))


def meeting(rules: Rules, rows: np.ndarray, conditions: Iterable[str]) -> np.ndarray:
    """The rows whose rules meet every condition, in the order given."""
    for measure, comparison, value in map(Condition.parse, conditions):
        values, of_rule = shared_values(rules, measure)
        rows = rows[COMPARISONS[comparison](values, value)[of_rule[rows]]]
    return rows


def mentions(rules: Rules, search: str) -> np.ndarray:
    """Which rules hold, for each comma-separated term, an item whose name contains it."""
    names = [item.casefold() for item in rules.data.items]
    matches = np.ones(len(rules.itemsets), bool)
    for term in search.casefold().split(","):
        is_named = np.array([term.strip() in name for name in names] + [False])
        matches &= is_named[rules.itemsets].any(axis=1)
    return matches[rules.itemset]
