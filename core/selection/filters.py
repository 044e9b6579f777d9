"""Filters on a rule's text and measures."""

import operator
import re
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from typing import NamedTuple

import numpy as np

from ..data.formulas.catalogue import MEASURES, checked
from ..data.rules import Rules
from ..data.wording import items_words
from ..ground.errors import SettingError
from .values import shared_values

COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
_FILTER = re.compile(r"(.+?)([<>]=?)\s*(-?(?:\d[\d,]*\.?\d*|[.,]\d+)(?:e[-+]?\d+)?)\s*(%?)")
_GROUPED = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_KEYS = {measure.label.casefold(): key for key, measure in MEASURES.items()}


class Filter(NamedTuple):
    measure: str
    comparison: str
    value: float

    @classmethod
    def parse(cls, text: str) -> "Filter":
        """Read a measure's key or label, and a number as a table shows it: 60%, 2,5 or 1,000."""
        typed = text.strip().casefold().replace("≥", ">=").replace("≤", "<=")
        if match := _FILTER.fullmatch(typed):
            name, comparison, number, percent = match.groups()
            key = _KEYS.get(name.strip()) or checked(name.strip())
            with suppress(InvalidOperation):
                value = Decimal(_without_commas(number, key))  # so that 7% is exactly 0.07
                return cls(key, comparison, float(value / 100 if percent else value))
        raise SettingError(
            f"A filter compares a measure with a number, as in lift>=2, not {text!r}."
        )


def _without_commas(number: str, measure: str) -> str:
    if not _GROUPED.fullmatch(number):
        return number.replace(",", ".")
    if measure != "count" and number.count(",") == 1 and "." not in number:
        one, other = number.replace(",", ""), number.replace(",", ".")
        raise SettingError(f"In a filter, {number} could be {one} or {other}. Write one of those.")
    return number.replace(",", "")


def meeting(rules: Rules, rows: np.ndarray, conditions: Iterable[str]) -> np.ndarray:
    """The rows whose rules meet every condition, in the order given."""
    for measure, comparison, value in map(Filter.parse, conditions):
        values, of_rule = shared_values(rules, measure)
        rows = rows[COMPARISONS[comparison](values, value)[of_rule[rows]]]
    return rows


def mentions(rules: Rules, search: str) -> np.ndarray:
    """Which rules hold, for each comma-separated term, an item whose name contains it.

    A term that is in no name is sought in the items' words, as a table of rules shows them.
    """
    data, matches = rules.data, np.ones(len(rules.itemsets), bool)
    for term in map(str.strip, search.casefold().split(",")):
        is_named = _containing(data.items, term)
        if not is_named.any():
            is_named = _containing(items_words(data, data.items), term)
        matches &= is_named[rules.itemsets].any(axis=1)
    return matches[rules.itemset]


def _containing(names: Iterable[str], term: str) -> np.ndarray:
    """A mask over the names, with a last entry for the code that pads an itemset."""
    return np.array([term in name.casefold() for name in names] + [False])
