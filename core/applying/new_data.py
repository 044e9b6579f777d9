"""New data, read like the data that a result was found in, which is called the fit."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ..data.columns import TableColumn
from ..data.conditions import Condition
from ..data.transactions import Attribute, Transactions
from ..export.table import Column, Table
from ..ground.errors import InputError
from ..ground.phrases import quoted
from ..pipeline import REGROUP, Options
from ..reading.arrays import group
from ..reading.cells import Cells
from ..reading.detection.header import find_table
from ..reading.interpret import from_cells
from ..reading.log import ReadingLog
from ..reading.settings import ReadSettings
from ..reading.several import cells_of_all, files_of
from ..rule_import.arranging import item_codes_by_name

if TYPE_CHECKING:
    import pandas as pd

# What the fit's settings say about its cells, rather than about its file or its columns.
_OF_CELLS = ("match_case", "na_is_missing", "item_names")
_OF_FILES = ("encoding", "separator", "sheet", "skip_rows", "decimal_mark", "list_separator")
_LEAST_KNOWN = 0.5  # of the new data's entries


class UnlikeDataWarning(UserWarning):
    """New data has few of the items or columns that a result was found in."""


@dataclass(frozen=True, eq=False)
class NewData:
    """A frame or a list keeps every row, even an empty one, so that results line up with it."""

    fit: Transactions
    own: Transactions  # in its own items
    index: Any = None  # of a pandas frame whose rows are the transactions

    @classmethod
    def of(cls, fit: Transactions, source: Any, options: Options | None = None) -> "NewData":
        """`options` were given for the fit: how its files are spelled, and its taxonomy."""
        if isinstance(source, Transactions):
            return cls(fit, source)
        notes, used = ReadingLog(), fit.account.settings
        carried: dict[str, Any] = {name: used.get(name) for name in _OF_CELLS}
        carried |= {name: (options or {}).get(name) for name in _OF_FILES}
        cells, settings = cells_of_all(source, ReadSettings(count_column="none", **carried), notes)
        has_own_rows = not (files_of(source) or cells.record_column)
        if has_own_rows and not cells.codes.any():
            nothing = np.zeros(len(cells) + 1, np.int64)
            return cls(fit, Transactions((), nothing, np.empty(0, np.int32)))
        cells = replace(cells, row_sources=np.arange(len(cells)))
        data = from_cells(cells, _like(fit, cells, settings), notes)
        data = REGROUP.run(data, options) if options else data
        is_titled_text = notes.format == "text" and data.account.settings["header"]
        if not has_own_rows or is_titled_text or data.layout == "long":
            return cls(fit, data)
        index = getattr(source, "index", None)
        return cls(fit, _with_every_row(data, len(cells)), None if callable(index) else index)

    def __len__(self) -> int:
        return len(self.own)

    @cached_property
    def coded(self) -> Transactions:
        """The same in the fit's items. A number falls into the fit's ranges."""
        fit, own = self.fit, self.own
        owners = [np.repeat(np.arange(len(own), dtype=np.int32), own.sizes)]
        recode = np.array(item_codes_by_name(list(own.items), fit.items), np.int32)
        codes = [recode[own.codes]]
        for code, column, condition in self._numeric_items():
            owners.append(np.flatnonzero(column.rows_meeting(condition)).astype(np.int32))
            codes.append(np.full(len(owners[-1]), code, np.int32))
        is_known = (found := np.concatenate(codes)) >= 0
        if np.count_nonzero(is_known) < _LEAST_KNOWN * len(own.codes) and len(fit):
            unknown = quoted(own.names(np.flatnonzero(recode < 0)))
            text = f"Most of the new data's items were not in the first data, such as {unknown}."
            warnings.warn(text, UnlikeDataWarning, stacklevel=2)
        every = np.arange(len(fit.items), dtype=np.int32)
        offsets, held, _ = group(np.concatenate(owners)[is_known], found[is_known], every, len(own))
        return Transactions(fit.items, offsets, held, own.layout)

    def _numeric_items(self) -> Iterator[tuple[int, TableColumn, Condition]]:
        """The fit's items that names cannot find, since the new column may be cut elsewhere."""
        fit, own = self.fit, self.own
        columns = {column.name.casefold(): column for column in own.columns or own.onehot_columns}
        codes = {item: code for code, item in enumerate(fit.items if columns else ())}
        for fitted in fit.columns or fit.onehot_columns:
            if (column := columns.get(fitted.name.casefold())) and column.has_numbers:
                for item, condition in zip(fitted.items, fitted.conditions, strict=True):
                    if item in codes:
                        yield codes[item], column, condition

    def table(self, title: str, rows: np.ndarray, columns: dict[str, Column]) -> Table:
        """A table about some transactions, led by their keys, or else their numbers from 1."""
        leading = {key.name: _of_rows(key, rows) for key in self._keys if key.name not in columns}
        return Table(title, len(rows), (leading or {"row": _numbers(rows)}) | columns)

    def frame(self, table: Table, rows: np.ndarray) -> "pd.DataFrame":
        """The table with the new data's own index in place of numbers from 1."""
        frame = table.to_frame().drop(columns="row", errors="ignore")
        return frame.set_axis(rows if self.index is None else self.index[rows])

    @property
    def _keys(self) -> list[Attribute]:
        attributes, named = self.own.attributes, self.own.account.settings.get("key_columns", ())
        unique = (one for one in attributes if one.codes.max() == len(self) > 1)
        return [one for one in attributes if one.name in named] or list(unique)[:1]


def _of_rows(key: Attribute, rows: np.ndarray) -> Column:
    return Column(lambda part: key.codes[rows[part]], key.values)


def _numbers(rows: np.ndarray) -> Column:
    return Column(lambda part: rows[part] + 1)


def _like(fit: Transactions, cells: Cells, settings: ReadSettings) -> ReadSettings:
    """The fit's layout and columns, where the cells have them: few rows show too little."""
    used, roles = fit.account.settings, fit.account.columns
    if cells.layout or cells.record_column or not len(fit):
        return settings
    titled = replace(settings, header=True)
    if fit.layout == "basket" and not used.get("header", True) and cells.titles is None:
        return replace(settings, layout="basket", header=False, skip_rows=settings.skip_rows or 0)
    if len(cells) < 2 and cells.titles is None:
        return settings
    present = {c.name.casefold() for c in find_table(cells, titled, ReadingLog()).columns}

    def among(names: Any) -> tuple[str, ...]:
        return tuple(name for name in names if name.casefold() in present)

    keys, items = among(used.get("key_columns", ())), among(used.get("item_columns", ()))
    if fit.layout == "table":
        if not (items := among(column.name for column in fit.columns) + items):
            raise InputError(
                f"The new data has none of the columns {quoted(roles, 8)}. Give it the same titles."
            )
        return replace(titled, layout="table", key_columns=keys, item_columns=items)
    if fit.layout == "onehot":
        return replace(titled, layout="onehot", key_columns=keys) if items else settings
    if not items or (fit.layout == "long" and keys != used["key_columns"]):
        return settings
    quantity = among([used.get("quantity_column") or ""])
    like = replace(titled, layout=fit.layout, key_columns=keys, item_columns=items)
    return replace(like, quantity_column=quantity[0]) if quantity else like


def _with_every_row(data: Transactions, count: int) -> Transactions:
    """Put back the rows that gave no item."""
    if len(data) == count:
        return data

    def spread(values: np.ndarray, filler: int) -> np.ndarray:
        every = np.full(count, filler, values.dtype)
        every[data.source_index] = values
        return every

    def every_row(columns: tuple[TableColumn, ...]) -> tuple[TableColumn, ...]:
        return tuple(replace(c, codes=spread(c.codes, c.levels - 1)) for c in columns)

    return Transactions(
        data.items,
        np.append(0, np.cumsum(spread(data.sizes, 0))),
        data.codes,
        data.layout,
        account=data.account,
        attributes=tuple(replace(one, codes=spread(one.codes, 0)) for one in data.attributes),
        columns=every_row(data.columns),
        onehot_columns=every_row(data.onehot_columns),
    )
