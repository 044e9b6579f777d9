"""Apply what was found in a table to other rows of it."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ..data.conditions import Condition
from ..data.transactions import Transactions
from ..reading import read
from .outcome import rows_meeting


def as_table(rows: Any, conditions: Iterable[Condition]) -> Transactions:
    """Rows with the columns that some conditions name, however few the rows are."""
    if isinstance(rows, Transactions):
        return rows
    names = tuple(dict.fromkeys(condition.column for condition in conditions))
    return read(rows, layout="table", header=True, item_columns=names)


def first_met(rows: Any, groups: Sequence[Sequence[Condition]]) -> np.ndarray:
    """For each row, the first group of conditions that it meets, or -1."""
    data = as_table(rows, (condition for group in groups for condition in group))
    first = np.full(len(data), -1)
    for place in reversed(range(len(groups))):
        first[rows_meeting(data, groups[place])] = place
    return first
