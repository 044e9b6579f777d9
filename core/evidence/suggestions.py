"""What the rules say about an item or a basket."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from ..data.itemsets import group_equal
from ..data.lookup import item_codes
from ..data.rules import Rule, Rules
from ..ground.errors import InputError
from ..statistics.chance import share_interval

# Selection settings that keep every sound rule: themes leave most items out.
UNTHINNED = {"merge_mirrors": False, "variety": False}


class Suggestion(NamedTuple):
    item: str
    rule: Rule  # the most reliable one that leads from the basket to the item
    agreeing: int  # how many rules do, that one included


def suggest(rules: Rules, basket: str | Iterable[str], top: int = 10) -> list[Suggestion]:
    """The items that rules lead to from a basket, the most reliable first.

    Parameters
    ----------
    rules : Rules
        The rules to draw on. Only those with a lift above 1 count.
    basket : text, or several texts
        The items that are in the basket.
    top : int, default 10
        The most suggestions to give.

    Returns
    -------
    list of Suggestion
        Each has the `item`, the most reliable `rule` that leads to it, and the number of rules
        `agreeing`.

    Examples
    --------
    >>> rules = mine(read([["tea", "milk"]] * 3 + [["beer", "nuts"]] * 3), min_support=0.1)
    >>> [one.item for one in suggest(rules, ["tea"])]
    ['milk']
    """
    if not isinstance(rules, Rules):
        raise InputError(f"suggest takes Rules, not {type(rules).__name__}. Start with mine.")
    names = [basket] if isinstance(basket, str) else list(map(str, basket))
    return list(islice(Suggestions(rules, names), top))


class Suggestions:
    """All of a basket's suggestions, made one by one as they are read."""

    def __init__(self, rules: Rules, basket: Sequence[str]) -> None:
        is_known = np.isin(rules.itemsets, [-1, *item_codes(rules.data, basket)])
        rows = most_reliable(rules, np.take(is_known.all(axis=1), rules.antecedent))
        at, column = np.nonzero(~is_known[rules.consequent[rows]])
        items = rules.itemsets[rules.consequent[rows[at]], column]
        group, first = group_equal(items)
        self._rules = rules
        self._columns = items[first], rows[at[first]], np.bincount(group, minlength=len(first))

    def __len__(self) -> int:
        return len(self._columns[0])

    def __iter__(self) -> Iterator[Suggestion]:
        for item, row, agreeing in zip(*self._columns, strict=True):
            yield Suggestion(self._rules.data.items[item], self._rules[row], int(agreeing))


def leading_to(rules: Rules, item: str) -> np.ndarray:
    """The rows of the rules that have the item on the right, the most reliable first."""
    is_held = np.isin(rules.itemsets, item_codes(rules.data, [item])).any(axis=1)
    return most_reliable(rules, np.take(is_held, rules.consequent))


def most_reliable(rules: Rules, among: np.ndarray) -> np.ndarray:
    """Rows by the lower bound of confidence, without rules that make their right side rarer."""
    rows = np.flatnonzero(among)
    rows = rows[rules.measure("lift", rows) > 1]
    floor, _ = share_interval(rules.n_ab[rows], rules.n_a[rows])
    return rows[np.argsort(-floor, kind="stable")]
