"""How often the outcome occurs: in some rows, and along each column."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..data.columns import TableColumn
from ..data.conditions import Condition
from ..statistics.chance import ERROR_RATE, share_interval
from ..statistics.likelihood import group_ratio, ratio_p_value, split_entropy, split_ratio
from .bins import Bins

_RANGES, _MOST_SHOWN = 8, 12
_FEWEST_SHOWN, _RARE = 20, 0.05  # rows, or else a share of the commonest value's
_LEAK = 0.75  # of the uncertainty about the outcome, which 2% of wrong cells would still remove


@dataclass(frozen=True)
class Rate:
    """`hits` of `rows` have the outcome."""

    hits: int
    rows: int

    @classmethod
    def among(cls, rows: np.ndarray, is_hit: np.ndarray) -> "Rate":
        """The rate in the rows of a mask."""
        return cls(int(np.count_nonzero(rows & is_hit)), int(np.count_nonzero(rows)))

    def __add__(self, other: "Rate") -> "Rate":
        return Rate(self.hits + other.hits, self.rows + other.rows)

    @property
    def share(self) -> float:
        return self.hits / self.rows if self.rows else np.nan

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval of the share."""
        if not self.rows:
            return 0.0, 1.0
        low, high = share_interval(np.array(self.hits), np.array(self.rows))
        return float(low), float(high)


@dataclass(frozen=True)
class Estimate(Rate):
    """A share that was worked out, and that is as sure as if it were counted in `rows`."""

    estimate: float

    @property
    def share(self) -> float:
        return self.estimate


@dataclass(frozen=True)
class ColumnRates:
    """The outcome's rate in each range of a column, or for each of its commonest values."""

    column: str
    conditions: tuple[Condition, ...]
    rates: tuple[Rate, ...]
    strength: float  # the share of the uncertainty about the outcome that it removes (Theil's U)
    beats_chance: bool
    is_leak: bool  # whether it all but gives the outcome away

    @property
    def named_rates(self) -> list[tuple[str, Rate]]:
        return [(c.label, rate) for c, rate in zip(self.conditions, self.rates, strict=True)]


def column_rates(
    columns: Sequence[TableColumn], is_known: np.ndarray, is_hit: np.ndarray
) -> tuple[ColumnRates, ...]:
    """The strongest column first."""
    found = [_along(column.take(is_known), is_hit[is_known], len(columns)) for column in columns]
    return tuple(sorted(found, key=lambda one: (not one.is_leak, -one.strength, one.column)))


def _along(column: TableColumn, is_hit: np.ndarray, tests: int) -> ColumnRates:
    by_level = np.array([np.bincount(column.codes[is_hit], minlength=column.levels), column.counts])
    bins = Bins.sliced(column, _RANGES)
    hits, rows = (np.bincount(bins.of_level, counts).astype(np.int64) for counts in by_level)
    ratio, freedom = group_ratio(hits, rows), np.count_nonzero(rows) - 1
    uncertainty = float(split_entropy(hits.sum(), rows.sum()))
    shown = np.flatnonzero(rows[: bins.named])
    steps, values = shown[shown < bins.ordered], shown[shown >= bins.ordered]
    # The rate of a few rows would lead the chart and set its scale.
    values = values[rows[values] >= min(_FEWEST_SHOWN, _RARE * rows.max())]
    values = values[np.argsort(-rows[values], kind="stable")[:_MOST_SHOWN]]
    shown = np.append(steps, values[np.argsort(-hits[values] / rows[values], kind="stable")])
    beats_chance = ratio_p_value(ratio, int(freedom)) <= ERROR_RATE / tests
    sharpest = max(ratio - freedom, _best_cut(by_level) if len(column.numbers) else 0)
    return ColumnRates(
        column.name,
        tuple(bins.condition(np.arange(len(bins)) == at) for at in shown),
        tuple(Rate(int(hits[at]), int(rows[at])) for at in shown),
        strength=max(float(ratio - freedom / 2), 0.0) / uncertainty,
        beats_chance=beats_chance,
        is_leak=beats_chance and bool(sharpest >= _LEAK * uncertainty),
    )


def _best_cut(by_level: np.ndarray) -> float:
    """The ratio of the best split of the levels in two, which round ranges can miss."""
    hits, rows = np.cumsum(by_level, axis=1)
    return float(split_ratio(hits, rows, hits[-1], rows[-1]).max())
