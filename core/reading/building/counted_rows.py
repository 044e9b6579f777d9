"""Rows that each stand for several equal ones, as in a table of frequencies."""

from dataclasses import replace

import numpy as np

from ...ground.errors import SettingError
from ...ground.phrases import counted
from .. import limits
from ..detection.plan import Plan
from ..detection.table import Table
from ..log import ReadingLog
from ..numbers import decimal_marks, parse_numbers


def with_rows_repeated(table: Table, plan: Plan, notes: ReadingLog) -> tuple[Table, Plan]:
    """The table with each row as often as its count says, and the plan for that table."""
    column = plan.roles["count"]
    counts = parse_numbers(column.values, decimal_marks(column.values)[0])[column.codes]
    is_count = (counts >= 0) & (counts % 1 == 0)
    if not (is_count.all() and counts.any()):
        row = is_count.argmin()
        raise SettingError(
            f"Line {table.rows[row:].first_line():,} has “{column.values[column.codes[row]]}” in "
            f"{column.name}. A count_column needs whole numbers from 0, and some above 0."
        )
    limits.GRID_CELLS.check(int(counts.sum()) * len(table.columns), "With its counts, the data")
    rows = table.rows[np.arange(len(table)).repeat(counts.astype(int))]
    notes.say(
        f"Took each row as many times as its {column.name} says, so that "
        f"{counted(len(table), 'row')} stand for {len(rows):,}."
    )
    repeated = Table(rows, [old.title for old in table.columns], table.has_header)
    new = dict(zip(table.columns, repeated.columns, strict=True))
    return repeated, replace(
        plan,
        items=[new[old] for old in plan.items],
        keys=[new[old] for old in plan.keys],
        roles={role: new[old] for role, old in plan.roles.items()},
        lists={new[old]: separator for old, separator in plan.lists.items()},
        flags={new[old] for old in plan.flags},
    )
