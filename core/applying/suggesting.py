"""Suggestions for many baskets at once."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ..compiled.intrinsics import popcount
from ..compiled.kernels import in_threads, kernel, spans
from ..data.rules import Rules
from ..data.sets.covers import ItemBits
from ..evidence.suggestions import most_reliable
from ..export.table import Column, Table
from ..ground.errors import InputError, SettingError
from .matching import rule_columns
from .new_data import NewData

if TYPE_CHECKING:
    import pandas as pd

_BASKETS_PER_TASK = 1 << 13


def suggest_many(rules: Rules, baskets: Any, top: int = 3) -> "pd.DataFrame":
    """What `suggest` gives, for many baskets at once. Items that the rules lack are ignored.

    Parameters
    ----------
    rules : Rules
        The rules to draw on. Only those with a lift above 1 count.
    baskets : anything that `read` takes
        The baskets, laid out like the rules' own data or as lists.
    top : int, default 3
        The most suggestions for one basket.

    Returns
    -------
    pandas.DataFrame
        A row per suggestion, indexed by its basket: the basket's key where it has one, `rank`,
        `item`, and the `antecedent`, `confidence` and `lift` of the most reliable rule.

    Examples
    --------
    >>> rules = mine([["tea", "milk"]] * 3 + [["beer", "nuts"]] * 3, min_support=0.1)
    >>> suggest_many(rules, [["tea"], ["tea", "milk"], ["nuts", "gin"]])["item"].to_dict()
    {0: 'milk', 2: 'beer'}
    """
    if not isinstance(rules, Rules):
        raise InputError(f"suggest_many takes Rules, not {type(rules).__name__}. Start with mine.")
    new = NewData.of(rules.data, baskets)
    return new.frame(*suggestion_table(rules, new, top))


def suggestion_table(rules: Rules, new: NewData, top: int) -> tuple[Table, np.ndarray]:
    """The table, and the basket of each of its rows."""
    if top < 1:
        raise SettingError(f"top must be 1 or more, not {top}.")
    ranked = most_reliable(rules, np.ones(len(rules), bool))
    right = rules.itemsets[rules.consequent[ranked]]
    at, column = np.nonzero(right >= 0)
    rows, items = ranked[at], right[at, column]
    lefts, data = rules.itemsets[rules.antecedent[rows]], new.coded

    def choose(part: slice) -> tuple[np.ndarray, ...]:
        bits = ItemBits.pack(data, rules.used_items, [np.arange(part.start, part.stop)])
        chosen = np.full((part.stop - part.start, min(top, len(rules.used_items))), -1, np.int32)
        _choose(bits.bits, bits.row[lefts], bits.row[items], bits.bits.copy(), chosen)
        baskets, ranks = np.nonzero(chosen >= 0)
        return baskets + part.start, ranks + 1, chosen[baskets, ranks]

    found = in_threads(choose, spans(len(new), _BASKETS_PER_TASK), "Finding suggestions")
    baskets, ranks, picks = map(np.concatenate, zip(*found, strict=True))
    columns = {
        "rank": Column(ranks.__getitem__),
        "item": Column(items[picks].__getitem__, rules.data.items),
        **rule_columns(rules, rows[picks]),
    }
    del columns["consequent"]
    return new.table("Suggestions", baskets, columns), baskets


@kernel
def _choose(
    bits: np.ndarray, lefts: np.ndarray, items: np.ndarray, has: np.ndarray, chosen: np.ndarray
) -> None:
    """Go through the rules in order, and fill each basket's row of `chosen` with their places.

    `has` marks the baskets that hold an item or were offered it already.
    """
    words = bits.shape[1]
    counts, has_room = np.zeros(len(chosen), np.int32), np.full(words, ~np.uint64(0))
    applies = np.empty(words, np.uint64)
    for rule in range(len(items)):
        offered = has[items[rule]]
        for word in range(words):
            applies[word] = has_room[word] & ~offered[word]
        for item in lefts[rule]:
            for word in range(words if item >= 0 else 0):
                applies[word] &= bits[item, word]
        for word in range(words):
            rest = applies[word]
            offered[word] |= rest
            while rest:
                lowest = rest & (~rest + np.uint64(1))
                basket, rest = 64 * word + popcount(lowest - np.uint64(1)), rest ^ lowest
                chosen[basket, counts[basket]] = rule
                counts[basket] += 1
                if counts[basket] == chosen.shape[1]:
                    has_room[word] ^= lowest
