"""The 34 measures on a set of rules, held once for each distinct 2×2 table."""

from dataclasses import dataclass

import numpy as np

from ..compiled.kernels import in_threads, spans
from ..data.formulas.catalogue import PAPER, evaluate
from ..data.formulas.counts import Counts

TABLES_PER_BLOCK = 1 << 14
_DIGITS = 12
_POWERS = 10.0 ** np.arange(-308, 309)


def rounded(values: np.ndarray) -> np.ndarray:
    """To 12 significant digits, so that floating-point noise does not split true ties."""
    with np.errstate(divide="ignore"):
        places = _DIGITS - 1 - np.floor(np.log10(abs(values)))
    # Unlike clip, fmin and fmax also give nan a scale.
    scale = _POWERS[np.fmax(np.fmin(places, 308), -308).astype(np.intp) + 308]
    return np.rint(values * scale) / scale


@dataclass(frozen=True, eq=False)
class Scores:
    values: np.ndarray  # rounded; a row per key of PAPER and a column per table
    weights: np.ndarray  # the number of rules with each table
    of_rule: np.ndarray  # each rule's table

    @classmethod
    def of(cls, counts: Counts) -> "Scores":
        tables, of_rule = counts.distinct()
        values = np.empty((len(PAPER), len(tables)))

        def fill(part: slice) -> None:
            block = tables.take(part)
            for row, key in zip(values, PAPER, strict=True):
                row[part] = rounded(evaluate(key, block))

        list(in_threads(fill, spans(len(tables), TABLES_PER_BLOCK), "Computing measures"))
        return cls(values, np.bincount(of_rule), of_rule)


@dataclass(frozen=True, eq=False)
class Tally:
    """One measure's different values, ascending and without nan, and the rules at each."""

    levels: np.ndarray
    counts: np.ndarray
    of_table: np.ndarray  # each table's level, or len(levels) where it is undefined

    @classmethod
    def of(cls, values: np.ndarray, weights: np.ndarray) -> "Tally":
        defined = ~np.isnan(values)
        levels, level = np.unique(values[defined], return_inverse=True)
        of_table = np.full(len(values), len(levels))
        of_table[defined] = level
        return cls(levels, np.bincount(level, weights[defined]).astype(np.int64), of_table)

    def ranks(self, tables: np.ndarray) -> np.ndarray:
        """One more than the number of rules that score strictly higher; nan where undefined."""
        higher = self.counts.sum() - self.counts.cumsum()
        return np.append(higher + 1, np.nan)[self.of_table[tables]]

    def average_ranks(self) -> np.ndarray:
        """Spearman's ranks of all tables: upwards from 1, with ties sharing their mean."""
        return np.append(self.counts.cumsum() - (self.counts - 1) / 2, np.nan)[self.of_table]
