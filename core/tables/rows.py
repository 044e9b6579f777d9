"""The rows of a table that meet conditions, be it the table that they were found in or another."""

from collections.abc import Iterable, Sequence

import numpy as np

from ..data.columns import TableColumn
from ..data.conditions import Condition
from ..data.transactions import Transactions
from ..ground.errors import InputError
from ..ground.phrases import quoted
from .onehot import as_table


def need_table(data: Transactions) -> None:
    if not data.columns:
        raise InputError(
            "Outcomes and profiles need a table, with a row for each case and a column for each "
            "fact about it. If this is one, set layout to table."
        )


def column_named(data: Transactions, name: str) -> TableColumn:
    columns = as_table(data).columns
    for column in columns:
        if column.name.casefold() == name.casefold():
            return column
    present = quoted((column.name for column in columns), 20)
    raise InputError(f"The rows have no column “{name}” to go by. They have {present or 'none'}.")


def rows_meeting(data: Transactions, conditions: Iterable[Condition]) -> np.ndarray:
    """A mask of the rows of a table that meet all conditions."""
    met = np.ones(len(data), bool)
    for condition in conditions:
        met &= column_named(data, condition.column).rows_meeting(condition)
    return met


def first_met(data: Transactions, groups: Sequence[Sequence[Condition]]) -> np.ndarray:
    """For each row, the first group of conditions that it meets, or -1."""
    first = np.full(len(data), -1)
    for place in reversed(range(len(groups))):
        first[rows_meeting(data, groups[place])] = place
    return first
