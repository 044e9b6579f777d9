"""The grouping of lines into transactions, in the long layout."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ...ground.memo import remembered
from ..arrays import first_filled, group
from ..detection.table import Column


@dataclass(eq=False)
class Key:
    """Columns that group lines. Line i is in transaction `owners[i]`, from 1; 0 means none."""

    columns: list[Column]
    owners: np.ndarray = field(init=False)  # int32
    count: int = field(init=False)

    def __post_init__(self) -> None:
        first, *others = self.columns
        self.owners, self.count = first.known_codes, first.distinct
        if self.is_written_once:
            self.owners = np.maximum.accumulate(self.owners)
            return
        for column in others:
            self._renumber(self.owners * np.int64(column.distinct + 1) + column.codes)
        if first.known_codes is not first.codes:
            self._renumber(self.owners)

    def _renumber(self, labels: np.ndarray) -> None:
        labels = np.append(labels * (self.owners > 0), 0)
        distinct, places = np.unique(labels, return_inverse=True)
        self.owners, self.count = places[:-1].astype(np.int32), len(distinct) - 1

    @property
    def is_written_once(self) -> bool:
        """Whether the key stands only on a transaction's first line, as with merged cells."""
        first = self.columns[0]
        return bool(first.codes[0]) and first.distinct == first.filled < 0.8 * len(first.codes)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @cached_property
    def _lines(self) -> int:
        return int(np.count_nonzero(self.owners))

    @property
    def lines_each(self) -> float:
        return self._lines / max(self.count, 1)

    @remembered
    def value_of(self, column: Column) -> np.ndarray | None:
        """Each transaction's code in a column, or None if the column describes single lines."""
        if self.owners is column.codes:
            return np.arange(self.count + 1, dtype=np.int32)
        most = max(self._lines - self.count, 0) // 10
        first, unlike = first_filled(self.owners, column.codes, self.count + 1, most)
        return None if unlike > most else first

    def repeats(self, column: Column) -> float:
        """The share of lines that repeat a value of their transaction."""
        unchanged = np.arange(column.distinct + 1, dtype=np.int32)
        return group(self.owners, column.codes, unchanged, self.count + 1)[2] / len(self.owners)
