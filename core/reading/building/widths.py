"""Rows that do not fit the columns. Their cells may have slipped, so none passes in silence."""

import numpy as np

from ...ground.errors import InputError
from ...ground.phrases import counted
from ..detection.table import Table
from ..log import ReadingLog


def check_widths(table: Table, layout: str, notes: ReadingLog) -> None:
    rows, width = table.rows, len(table.columns)
    if not table.has_header and layout == "long":
        width = int(np.median(rows[:999].lengths()))
    if len(wide := rows[rows.widths > width]):
        raise InputError(
            f"Line {wide.first_line():,} has {wide.widths[0]:,} cells, but there are "
            f"{counted(width, 'column')}. Put quotes around cells that hold the separator, "
            "or set layout to basket."
        )
    narrow = rows[rows.widths < width]
    short = narrow[narrow.lengths() < width]
    if not len(short):
        return
    if rows.cells.ends_mid_line and short.numbers()[0] == len(rows.cells) - 1 and len(rows) > 2:
        raise InputError(
            f"The file seems cut off: it ends in the middle of line {short.first_line():,}. "
            "Export it again, or delete that line."
        )
    notes.say(
        f"Took the missing cells as empty in {counted(len(short), 'short row')}, the first on "
        f"line {short.first_line():,}."
    )
