"""The grouping of lines into transactions, in the long layout."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...data.itemsets import group_equal
from ...ground.memo import remembered
from ..arrays import first_filled
from .table import Column

_FEWEST_SAMPLED, _MOST_SAMPLED = 500, 4_000  # lines


@dataclass(eq=False)
class Key:
    """Columns that group lines. Line i is in transaction `owners[i]`, from 1; 0 means none."""

    columns: list[Column]

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @property
    def label(self) -> str:
        return "” and “".join(self.names)

    @cached_property
    def is_written_once(self) -> bool:
        """Whether the key stands only on a transaction's first line, as with merged cells."""
        first = self.columns[0]
        return bool(first.codes[0]) and first.distinct == first.filled < 0.8 * len(first.codes)

    @property
    def missing(self) -> float:
        """The share of lines that have no key."""
        return 0 if self.is_written_once else self.columns[0].blank

    @cached_property
    def _labels(self) -> np.ndarray:
        codes = self.columns[0].known_codes
        return np.maximum.accumulate(codes) if self.is_written_once else codes

    @cached_property
    def owners(self) -> np.ndarray:
        first, *others = self.columns
        is_plain = self.is_written_once or (not others and first.known_codes is first.codes)
        return self._labels if is_plain else _renumbered(self.labels_at(slice(None)))

    @cached_property
    def count(self) -> int:
        return int(self.owners.max())

    def labels_at(self, rows: slice | np.ndarray) -> np.ndarray:
        """For some lines, numbers that are equal within a transaction, and 0 with no key."""
        labels = self._labels[rows]
        for done, column in enumerate([] if self.is_written_once else self.columns[1:]):
            labels = _renumbered(labels) if done else labels  # or the product could overflow
            labels = (labels * np.int64(column.distinct + 1) + column.codes[rows]) * (labels > 0)
        return labels

    def sample(self) -> tuple[np.ndarray, np.ndarray]:
        """Lines that make whole transactions from all over the file, and their owners."""
        labels, distinct = self._labels, self.columns[0].distinct
        size = min(max(len(labels) // 200, _FEWEST_SAMPLED), _MOST_SAMPLED)
        is_chosen = np.zeros(distinct + 1, bool)
        is_chosen[1 :: max(min(len(labels) // size, distinct // 30), 1)] = True
        rows = np.flatnonzero(is_chosen.take(labels))[:_MOST_SAMPLED]
        return rows, group_equal(self.labels_at(rows))[0] + 1

    @remembered
    def value_of(self, column: Column) -> np.ndarray | None:
        """Each transaction's code in a column, or None if the column describes single lines."""
        if self.owners is column.codes:
            return np.arange(self.count + 1, dtype=np.int32)
        most = max(int(np.count_nonzero(self.owners)) - self.count, 0) // 10
        first, unlike = first_filled(self.owners, column.codes, self.count + 1, most)
        return None if unlike > most else first


def _renumbered(labels: np.ndarray) -> np.ndarray:
    return np.unique(np.append(labels, 0), return_inverse=True)[1][:-1].astype(np.int32)
