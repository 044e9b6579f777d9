"""The rows of several parts, under the same columns and with the same codes for the same texts."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from ...data.transactions import Transactions
from ...ground.errors import AtlasError, InputError
from ...ground.phrases import quoted
from .. import limits
from ..cells import Cells
from ..detection.header import find_table
from ..detection.table import Table
from ..formats.sources import read_cells
from ..interpret import from_cells
from ..log import ReadingLog
from ..settings import ReadSettings
from .parts import Part

# Without a column in one of these roles, a part's transactions would not be like the others.
_NEEDED = {"key", "item", "list", "value", "range", "quantity", "count", "amount", "time"}


@dataclass(frozen=True, eq=False)
class Stack:
    cells: Cells  # without headers
    part_of_row: np.ndarray  # int32, ascending
    names: list[str]  # of the parts
    columns: list[str]
    model: Transactions  # one part by itself, which shows the columns' roles

    @classmethod
    def of(cls, parts: list[Part], settings: ReadSettings, notes: ReadingLog) -> "Stack":
        from ..formats.arrow_tables import merged_texts

        tables: list[Table] = []
        for part in parts:
            with _about(part, notes) as own:
                cells = read_cells(part.source, settings, own)
                tables.append(_table_like(cells, tables[:1], settings, own))
            limits.CELLS.check(sum(len(table.rows.cells.codes) for table in tables))
        alike = [at for at, table in enumerate(tables) if _names(table) == _names(tables[0])]
        largest = max(alike, key=lambda at: len(tables[at]))
        with _about(parts[largest], ReadingLog()) as own:
            own.format, own.detected = notes.format, dict(notes.detected)
            given = replace(settings, header=tables[largest].has_header)
            model = from_cells(tables[largest].rows.cells, given, own)

        names = [part.name for part in parts]
        columns, places = _aligned(tables, names, model, notes)
        texts, recodes = merged_texts([table.rows.cells.texts for table in tables])
        codes, widths = zip(*map(_body, tables, places, recodes), strict=True)
        first = tables[0].rows.cells
        cells = Cells(
            texts,
            np.concatenate(codes),
            np.append(0, np.cumsum(np.concatenate(widths), dtype=np.int64)),
            titles=tuple(columns.values()) if tables[0].has_header else None,
            layout=first.layout,
            nominal=first.nominal,
            record_column=first.record_column,
        )
        part_of_row = np.repeat(np.arange(len(parts), dtype=np.int32), list(map(len, tables)))
        return cls(cells, part_of_row, names, list(columns), model)


@contextmanager
def _about(part: Part, notes: ReadingLog) -> Iterator[ReadingLog]:
    """A log for one part. Its notices and errors name the part."""
    own = ReadingLog()
    try:
        yield own
    except AtlasError as error:
        is_named = f"{part.name}: " in str(error)
        raise type(error)(str(error) if is_named else f"{part.name}: {error}") from None
    notes.notices += [f"{part.name}: {notice}" for notice in own.notices]
    if not notes.format:
        notes.format, notes.sheets, notes.detected = own.format, own.sheets, own.detected


def _table_like(
    cells: Cells, earlier: list[Table], settings: ReadSettings, notes: ReadingLog
) -> Table:
    """A later part has a header where it repeats titles of the first, or has one by itself."""
    for first in earlier:
        titles = {column.title.casefold() for column in first.columns} - {""}
        if not first.has_header:
            settings = replace(settings, header=False)
        elif len(cells) and 2 * len(titles & set(map(str.casefold, cells.row(0)))) >= len(titles):
            settings = replace(settings, header=True)
    return find_table(cells, settings, notes)


def _names(table: Table) -> set[str]:
    return {column.name.casefold() for column in table.columns if table.has_header}


def _aligned(
    tables: list[Table], names: list[str], model: Transactions, notes: ReadingLog
) -> tuple[dict[str, str], list[np.ndarray | None]]:
    """The stack's columns with their titles, and where each part has them: -1 for nowhere.

    A part with None keeps its rows as they are.
    """
    first, roles = tables[0], model.account.columns
    columns = {column.name: column.title for column in first.columns}
    is_ragged = model.layout == "basket" and "list" not in roles.values()
    for name, table in zip(names, tables, strict=True):
        is_split_off = first.has_header and not table.has_header and not table.rows.cells.layout
        is_as_wide = is_ragged or len(table.columns) == len(first.columns)
        is_same_kind = table.rows.cells.layout == first.rows.cells.layout
        if not (is_same_kind and (table.has_header == first.has_header or is_split_off)):
            if not (is_ragged and set(roles.values()) <= {"item"} and not table.has_header):
                raise InputError(f"{name} is not laid out like {names[0]}. Export them alike.")
        elif not (table.has_header or is_as_wide):
            raise InputError(
                f"{name} has {len(table.columns)} columns, and {names[0]} has {len(columns)}. "
                "Export them alike."
            )
        if model.layout == "onehot" and table.has_header:  # a new column is a new item
            known = set(map(str.casefold, columns))
            columns |= {c.name: c.title for c in table.columns if c.name.casefold() not in known}

    places: list[np.ndarray | None] = []
    for name, table in zip(names, tables, strict=True):
        own = {column.name.casefold(): column for column in table.columns}
        found = [own.pop(column.casefold(), None) for column in columns]
        lacking = [column for column, one in zip(columns, found, strict=True) if one is None]
        lacking = [column for column in lacking if roles.get(column, "flag") != "flag"]
        if is_ragged:
            lacking = [column for column in lacking if roles[column] != "item"]
        if not table.has_header or (is_ragged and not lacking):
            places.append(None)
            continue
        extra = [column.name for column in own.values()]
        if needed := [column for column in lacking if roles[column] in _NEEDED]:
            instead = f" It has {quoted(extra, 8)} instead." if extra else ""
            raise InputError(
                f"{name} lacks the column {quoted(needed, 8)} of {names[0]}.{instead} Give the "
                "columns the same titles, or name the missing one in ignore_columns."
            )
        if lacking:
            notes.say(f"{name} lacks {quoted(lacking)}, so its rows are empty there.")
        notes.left_out(
            len(extra), "column", f" that {name} has and {names[0]} lacks: {quoted(extra)}"
        )
        places.append(np.array([one.place if one else -1 for one in found]))
        if table.overflow:
            line = table.rows[table.rows.widths > len(table.columns)].first_line()
            raise InputError(f"{name}: Line {line:,} has more cells than there are titles.")
    return columns, places


def _body(
    table: Table, places: np.ndarray | None, recode: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """A part's cells in the stack's codes, and its rows' widths."""
    rows = table.rows
    if places is None:
        return recode[rows.codes()], rows.widths
    limits.CELLS.check(len(rows) * len(places))
    grid = np.zeros((len(rows), len(places)), np.int32)
    for column, place in enumerate(places.tolist()):
        if place >= 0:
            own = table.columns[place]
            grid[:, column] = recode[own.text_codes][own.codes]
    return grid.ravel(), np.full(len(rows), len(places), np.int32)
