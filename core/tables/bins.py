"""Columns in a few bins each, so that every condition's rows are a sum over one histogram."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..compiled.kernels import spans
from ..data.columns import TableColumn
from ..data.conditions import Condition
from ..reading.numbers import round_cuts, roundest

SLICES, _MOST_TEXTS = 32, 60
_CELLS_AT_ONCE = 1 << 18

# Conditions that hold together: a column's place in a grid → a mask of the bins that are allowed.
Conjunction = dict[int, np.ndarray]


@dataclass(frozen=True, eq=False)
class Bins:
    """A column's ranges, then its commonest texts, then one bin for any other texts."""

    column: TableColumn
    cuts: tuple[float, ...]
    of_level: np.ndarray  # uint8
    ordered: int  # the first bins, which are ranges or the steps of a scale
    named: int  # the bins before that of the other texts

    @classmethod
    def at(cls, column: TableColumn, cuts: Sequence[float]) -> "Bins":
        """Bins whose ranges begin at the given cuts."""
        ranges = len(cuts) + 1 if len(column.numbers) else 0
        counts = column.counts[len(column.numbers) :]
        commonest = np.sort(np.argsort(-counts, kind="stable")[:_MOST_TEXTS])
        of_text = np.full(len(counts), ranges + len(commonest))
        of_text[commonest] = ranges + np.arange(len(commonest))
        of_level = np.append(np.searchsorted(cuts, column.numbers, "right"), of_text)
        ordered = len(counts) - 1 if column.is_scale else ranges
        return cls(column, tuple(cuts), of_level.astype(np.uint8), ordered, ranges + len(commonest))

    @classmethod
    def sliced(cls, column: TableColumn, most: int = SLICES) -> "Bins":
        """Bins of similar size, cut at round numbers."""
        numbers = column.numbers
        if len(numbers) > most:
            return cls.at(column, round_cuts(numbers, column.counts[: len(numbers)], most, 2))
        steps = zip(numbers[:-1].tolist(), numbers[1:].tolist(), strict=True)
        return cls.at(column, [roundest(low, high, high) for low, high in steps])

    @classmethod
    def as_read(cls, column: TableColumn) -> "Bins":
        """Bins at the ranges that the column's items have."""
        return cls.sliced(column) if column.cuts is None else cls.at(column, column.cuts)

    def __len__(self) -> int:
        return int(self.of_level.max()) + 1

    def condition(self, allowed: np.ndarray) -> Condition:
        """What a mask of bins says. It holds a run of ranges or some texts, never both."""
        column, chosen = self.column, np.flatnonzero(allowed)
        if len(column.numbers) and chosen[0] < self.ordered:
            edges = [None, *self.cuts, None]
            return column.between(edges[chosen[0]], edges[chosen[-1] + 1])
        return column.among(allowed[self.of_level[len(column.numbers) :]])


class Grid:
    """Some rows of a table, with each cell as its bin."""

    def __init__(self, bins: Sequence[Bins], rows: np.ndarray) -> None:
        self.bins = bins
        self.width = max(map(len, bins))
        self.by_column = np.array([one.of_level[one.column.codes[rows]] for one in bins])

    def __len__(self) -> int:
        return self.by_column.shape[1]

    @cached_property
    def _by_row(self) -> np.ndarray:
        return np.ascontiguousarray(self.by_column.T)

    def histogram(self, rows: np.ndarray) -> np.ndarray:
        """How many of some rows are in each bin, with a line for each column."""
        count = len(self.bins)
        starts, counts = np.arange(count) * self.width, np.zeros(count * self.width, np.int64)
        for part in spans(len(rows), max(_CELLS_AT_ONCE // count, 1)):
            cells = self._by_row.take(rows[part], axis=0) + starts
            counts += np.bincount(cells.ravel(), minlength=len(counts))
        return counts.reshape(count, self.width)

    def meeting(self, conjunction: Conjunction, rows: np.ndarray | None = None) -> np.ndarray:
        """Which of some rows, or of all, meet all conditions."""
        met = np.ones(len(self) if rows is None else len(rows), bool)
        for at, allowed in conjunction.items():
            met &= allowed.take(self.by_column[at] if rows is None else self.by_column[at][rows])
        return met

    def conditions(self, conjunction: Conjunction) -> tuple[Condition, ...]:
        return tuple(self.bins[at].condition(allowed) for at, allowed in conjunction.items())


def narrowed(conjunction: Conjunction, column: int, allowed: np.ndarray) -> Conjunction:
    """A conjunction with one more condition. Two on one column become one."""
    return {**conjunction, column: allowed & conjunction.get(column, True)}
