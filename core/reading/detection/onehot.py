"""Which columns of a table are items that a row has or lacks, as in the one-hot layout."""

import numpy as np

from ..kinds import Kind
from .signals import NEARLY_ALL
from .table import Column, spread

_MANY_OTHERS, _IDLE = 10, 0.9  # columns beside flags; the share of rows with one value
_FEWEST_FLAGS = 6  # that make a one-hot layout among as many other columns


def marked_columns(columns: list[Column], may_count: bool, is_meant: bool) -> list[Column]:
    """The columns of yes and no, or of counts with many zeros. None if they are too few."""
    marked = [column for column in columns if column.is_flag or (may_count and column.is_amount)]
    if is_meant or not marked:
        return marked
    if (others := len(columns) - len(marked)) > 1:  # the flags may be a table's idle columns
        commonest = np.array([column.counts.max() / len(column.codes) for column in marked])
        is_idle = commonest >= (_IDLE if others >= _MANY_OTHERS else 1)
        if is_idle.any() and np.count_nonzero(~is_idle) <= others:
            return []
    if len(marked) >= NEARLY_ALL * len(columns):
        return marked
    rare = sum(column.is_flag and column.is_mostly_no for column in marked)
    return marked if rare >= max(_FEWEST_FLAGS, len(columns) / 2) else []


def without_row_totals(columns: list[Column], marked: list[Column]) -> list[Column]:
    """A pivot table has the sum of each row too, which says nothing new."""
    others = [c for c in columns if c.kind is Kind.NUMBER and not (c.is_flag or c.is_amount)]
    if not others or len(marked) < 3:
        return columns
    rows = spread(len(marked[0].codes))
    sums = np.nansum([column.numbers_at(rows) for column in marked], axis=0)
    totals = {c for c in others if np.isclose(c.numbers_at(rows), sums, 0.01).mean() > 0.9}
    return [column for column in columns if column not in totals]


def item_columns(columns: list[Column], marked: list[Column]) -> set[Column]:
    """The flags, and the numbers that are like them. Ages, hours and totals are not."""
    flags = [column for column in marked if column.is_flag]
    numbers = [c for c in columns if c.kind is Kind.NUMBER and not c.is_flag]
    if len(flags) >= max(_FEWEST_FLAGS, NEARLY_ALL * len(marked)):
        # Where items are not counted, a count outside their block is of something else.
        block = range(flags[0].place, flags[-1].place)
        numbers = [c for c in numbers if c.place in block or c.share_between(2, np.inf) < 0.1]
    if not numbers:
        return set(flags)
    zeros = np.median([column.zeros if column.is_numeric else 1 for column in marked])
    largest = np.median([column.largest for column in marked])
    as_often_0 = (c for c in numbers if c.zeros + 1 / len(c.codes) >= zeros / 3)
    return {*flags, *as_often_0, *(c for c in numbers if c.zeros > 0 and c.largest <= largest)}
