"""A table that is computed a block of rows at a time, so that its length costs no memory."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Column:
    """Numbers; or with `names`, a code per row, or rows of codes padded with -1 for lists."""

    read: Callable[[slice | np.ndarray], np.ndarray]
    names: Sequence[str] | None = None

    @classmethod
    def of(cls, values: Sequence[Any]) -> "Column":
        """From numbers, texts or tuples of texts."""
        if any(isinstance(value, str) for value in values):
            return cls(np.arange(len(values)).__getitem__, values)
        if not any(isinstance(value, tuple) for value in values):
            return cls(np.array(values).__getitem__)
        sizes = np.array(list(map(len, values)))
        codes = np.full((len(values), sizes.max()), -1)
        codes[np.arange(sizes.max()) < sizes[:, None]] = np.arange(sizes.sum())
        return cls(codes.__getitem__, [name for names in values for name in names])


@dataclass(frozen=True)
class Table:
    title: str
    row_count: int
    columns: Mapping[str, Column]

    @classmethod
    def of(cls, title: str, columns: Mapping[str, Sequence[Any]]) -> "Table":
        (row_count,) = set(map(len, columns.values()))
        return cls(title, row_count, {name: Column.of(cells) for name, cells in columns.items()})

    def to_frame(self) -> "pd.DataFrame":
        """Lists become text, as in a CSV file."""
        from pyarrow import Table as ArrowTable

        from .batches import batches

        return ArrowTable.from_batches(list(batches(self, keep_lists=False))).to_pandas()

    def in_order(self, rows: np.ndarray) -> "Table":
        """The same table, with these rows in this order."""

        def moved(column: Column) -> Column:
            return Column(lambda part: column.read(rows[part]), column.names)

        columns = {name: moved(column) for name, column in self.columns.items()}
        return Table(self.title, len(rows), columns)
