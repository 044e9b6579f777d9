"""Put a melted frame together again: a row for each id, and a column for each variable."""

from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

import numpy as np

from ...ground.errors import InputError
from ...ground.phrases import counted
from .. import limits
from ..cells import Cells, numbering
from ..kinds import Kind
from ..log import ReadingLog
from ..settings import ReadSettings
from .keys import Key
from .table import Column, Rows, Table, encode
from .titles import COUNT, key_rank

_FEWEST_IDS = 10  # fewer are the levels of a factor, as in a table of frequencies
_MOST_COLUMNS = 8
_LEAST_FULL = 0.75  # of the cells, where the missing values were dropped


class _Melting(NamedTuple):
    ids: Column
    steady: dict[Column, np.ndarray]  # the columns that go with the ids, with each id's code
    variable: Column
    value: Column

    @property
    def likeliness(self) -> tuple[float, bool, int]:
        is_in_order = _is_between(self.ids, self.variable, self.value)
        return key_rank(self.ids.words), is_in_order, self.ids.distinct


def pivoted(table: Table, settings: ReadSettings, notes: ReadingLog) -> Table:
    """The wide table, if nearly every id has one row for each variable. Else the table itself."""
    if not (settings.pivot and settings.layout != "long" and _is_narrow(table)):
        return table
    found = _meltings(table, {name.casefold() for name in settings.named_columns})
    if not (best := max(found, key=lambda one: one.likeliness, default=None)):
        return table
    notes.say(
        f"Put {counted(len(table), 'row')} side by side, with a row for each {best.ids.name} "
        f"and a column for each {best.variable.name}."
    )
    notes.offer(f"Keep a row for each {best.variable.name}", pivot=False)
    return _wide(*best)


def _meltings(table: Table, named: set[str]) -> Iterator[_Melting]:
    encode(table.columns)
    first, *others = table.columns[len(table.margin) :]
    columns = [c for c in (others if first.is_unique else [first, *others]) if c.distinct]
    for ids, variable in permutations(columns, 2):
        if not _are_crossed(ids, variable):
            continue
        key, others = Key([ids]), [column for column in columns if column is not variable]
        steady = {c: codes for c in others if (codes := key.value_of(c)) is not None}
        values = [column for column in others if column not in steady]
        is_free = named.isdisjoint(column.name.casefold() for column in (variable, *values))
        if is_free and len(values) == 1 and _is_value(ids, variable, values[0]):
            yield _Melting(ids, steady, variable, values[0])


def _is_narrow(table: Table) -> bool:
    """Whether the table has a few titled columns, and is one file's own rows, none cut off."""
    cells, width = table.rows.cells, len(table.columns)
    if not (table.has_header and 2 < width <= _MOST_COLUMNS) or table.overflow:
        return False
    is_cut_off = cells.ends_mid_line and table.rows[-1:].lengths()[0] < width
    return not (is_cut_off or cells.record_column) and cells.row_sources is None


def _are_crossed(ids: Column, variable: Column) -> bool:
    rows, cells = len(ids.codes), ids.distinct * variable.distinct
    if not (_LEAST_FULL * cells <= rows <= cells and ids.filled == variable.filled == rows):
        return False
    are_enough = ids.distinct >= _FEWEST_IDS and 1 < variable.distinct <= limits.COLUMNS.most
    return are_enough and not (variable.is_time or ids.is_time)


def _is_between(ids: Column, variable: Column, value: Column) -> bool:
    return (ids.place < variable.place) == (variable.place < value.place)


def _is_value(ids: Column, variable: Column, value: Column) -> bool:
    if not (_is_between(ids, variable, value) or value.is_flag or value.is_amount):
        return False
    is_series = variable.is_numeric and value.is_numeric  # of measurements
    if is_series or value.says_only(COUNT) or value.is_time:
        return False
    rows = len(ids.codes)
    # With gaps, the rows could as well be the lines of large orders.
    is_plain = not variable.names_items and (value.kind is Kind.TEXT or value.words == ["value"])
    is_full = ids.distinct * variable.distinct == rows
    return (is_full or is_plain) and Key([ids, variable]).count == rows


def _wide(ids: Column, steady: dict[Column, np.ndarray], variable: Column, value: Column) -> Table:
    places, names = _variables(variable, ids.distinct)
    grid = np.zeros((ids.distinct + 1, len(steady) + len(names)), np.int32)
    for place, (column, codes) in enumerate(steady.items()):
        grid[:, place] = column.text_codes[codes]
    grid[ids.codes, len(steady) + places[variable.codes - 1]] = value.text_codes[value.codes]
    if np.count_nonzero(grid[:, len(steady) :]) < value.filled:
        raise InputError(
            f"One {ids.name} has two rows whose {variable.name} differs only in spelling. "
            "Respell them, or turn pivot off."
        )
    titles = (*(column.title for column in steady), *names)
    offsets = np.arange(len(grid)) * len(titles)
    cells = Cells(ids.rows.cells.texts, grid[1:].ravel(), offsets, titles)
    return Table(Rows.of(cells), titles, has_header=True)


def _variables(variable: Column, id_count: int) -> tuple[np.ndarray, list[str]]:
    """Each value's place among the columns, and their titles. A rare "Age." joins "age"."""
    names, is_rare = variable.values[1:], (4 * variable.counts[1:] < id_count).tolist()
    usual = {name.casefold(): name for name, rare in zip(names, is_rare, strict=True) if not rare}
    places = numbering()
    spelled = (
        usual.get(name.casefold().removesuffix("."), name) if rare else name
        for name, rare in zip(names, is_rare, strict=True)
    )
    return np.array([places[name] for name in spelled]), list(places)
