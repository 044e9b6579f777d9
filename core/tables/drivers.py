"""What drives an outcome: a short ordered list of rules, with rates from held-out rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ..data.columns import TableColumn
from ..data.conditions import Condition, all_of
from ..data.row_order import shuffled_rows
from ..data.transactions import Transactions
from ..ground.errors import SettingError
from ..ground.hooks import Plotted
from ..ground.notices import Caution, NothingBeatsChance
from ..ground.phrases import counted
from ..ground.progress import report
from ..ground.signatures import takes
from ..screening import ScreenSettings, screen
from .bins import Bins, Conjunction, Grid
from .driver_search import DriverSearch
from .onehot import as_table
from .outcome import Outcome, OutcomeSettings, has_outcome, likely_outcome, outcome_of
from .rates import ColumnRates, Estimate, Rate, column_rates
from .rows import first_met, need_table, rows_meeting

if TYPE_CHECKING:
    import pandas as pd

FOLDS = 5
_MOST_SEARCHED = 300_000  # rows; the counts are still of all
_SAME_DRIVER = 0.4  # the least Jaccard similarity of a driver's rows and a repeat's


@dataclass(frozen=True)
class DriverSettings(ScreenSettings, OutcomeSettings):
    pass


@dataclass(frozen=True)
class Driver:
    """A rule that raises the outcome's rate, among the rows that meet no driver before it."""

    conditions: tuple[Condition, ...]
    counted: Rate  # in the table
    # The like rule of each repeat of the search, in the rows that it saw and in those held out.
    seen: Rate
    unseen: Rate
    alone: Rate  # in all rows that meet the conditions, whatever else they meet
    without_each: tuple[Rate, ...]  # `counted`, if one condition is left out

    def __str__(self) -> str:
        return all_of(self.conditions)

    @property
    def held_out(self) -> Rate:
        """The counted rate, less what the repeats lost on held-out rows (Efron 1983).

        It is as sure as those rows make it, so it has no rows if no repeat found this rule.
        """
        if not (rows := min(self.unseen.rows, self.counted.rows)):
            return Rate(0, 0)
        share = max(self.counted.share - max(self.seen.share - self.unseen.share, 0), 0)
        return Estimate(round(rows * share), rows, share)

    def to_dict(self) -> dict[str, Any]:
        return {
            "conditions": [condition.to_dict() for condition in self.conditions],
            "text": str(self),
            "rows": self.counted.rows,
            "hits": self.counted.hits,
        }


@dataclass(frozen=True, eq=False, repr=False)
class Drivers(Plotted):
    """The drivers of an outcome, in order. A row belongs to the first one that it meets.

    Attributes
    ----------
    outcome : Outcome
        Its `item`, such as churn=Yes, and its `condition`.
    overall : Rate
        The `hits` among all `rows` whose outcome is known, with their `share` and `interval`.
    drivers : tuple of Driver
        Each has `conditions`, its rate as `counted` in the table, and its `held_out` rate.
    rest : Rate
        The rate in the rows that meet no driver.
    columns : tuple of ColumnRates
        The outcome's rate along each column, the strongest first.
    leaks : tuple of str
        The columns that all but give the outcome away.

    Examples
    --------
    >>> found = drivers(read("assets/samples/penguins.csv.gz"), "species=Gentoo")
    >>> found.overall.hits, found.overall.rows
    (124, 344)
    """

    outcome: Outcome
    overall: Rate
    drivers: tuple[Driver, ...]
    rest: Rate
    columns: tuple[ColumnRates, ...]
    notices: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.drivers)

    def __getitem__(self, index: int) -> Driver:
        return self.drivers[index]

    def __iter__(self) -> Iterator[Driver]:
        return iter(self.drivers)

    def __repr__(self) -> str:
        return f"<Drivers: {len(self)} of {self.outcome.item}>"

    @property
    def leaks(self) -> tuple[str, ...]:
        return tuple(one.column for one in self.columns if one.is_leak)

    def driver_of(self, data: Transactions) -> np.ndarray:
        """The first driver that each row of a table meets, or -1."""
        return first_met(data, [driver.conditions for driver in self])

    def to_frame(self) -> "pd.DataFrame":
        """A row for each driver: its `text`, `rows`, `hits`, and held-out `rate` with bounds."""
        import pandas as pd

        rows = [
            (
                str(one),
                one.counted.rows,
                one.counted.hits,
                one.held_out.share,
                *one.held_out.interval,
            )
            for one in self
        ]
        return pd.DataFrame(rows, columns=["text", "rows", "hits", "rate", "low", "high"])


@takes(DriverSettings)
def drivers(data: Transactions, settings: DriverSettings) -> Drivers:
    """Find what marks the rows of a table that have an outcome.

    Parameters
    ----------
    data : Transactions
        A table or one-hot file, as `read` gives it. Without `outcome`, its likely outcome is taken.

    Returns
    -------
    Drivers
        At most eight rules in order, and the outcome's rate along each column.

    Examples
    --------
    >>> found = drivers(read("assets/samples/mushroom.csv.gz"), "class=poisonous")
    >>> [condition.column for condition in found[0].conditions]
    ['odor']
    """
    return drivers_among(data, settings, np.ones(len(data), bool))


def drivers_if_asked(data: Transactions, settings: DriverSettings, about: str) -> Drivers | None:
    """A table's drivers: of the value that was asked about, or else of its outcome if any."""
    if settings.outcome and data.layout != "table":
        need_table(as_table(data))
    if not (item := about or settings.outcome) or not (data.columns or data.onehot_columns):
        return None
    is_basket_item = not data.columns and "=" not in about
    if about and (is_basket_item or not has_outcome(data, about)):
        return None
    return drivers_among(data, replace(settings, outcome=item), np.ones(len(data), bool))


def drivers_among(data: Transactions, settings: DriverSettings, among: np.ndarray) -> Drivers:
    """The drivers in the rows of a mask."""
    need_table(data := as_table(data))
    notices: list[str] = []
    if not (item := settings.outcome):
        if not (offer := likely_outcome(data)):
            raise SettingError("Set outcome to the value to explain, written as column=value.")
        notices.append(f"Took {(item := offer.item)} as the outcome. Set outcome to change that.")
    outcome = outcome_of(data, item)
    is_known, is_hit = (mask & among for mask in outcome.masks(data))
    overall = Rate.among(is_known, is_hit)
    if unknown := np.count_nonzero(among) - overall.rows:
        notices.append(f"Left out {counted(unknown, 'row')} with no {outcome.condition.column}.")
    screened = screen(data, keep_restating=settings.keep_restating)
    columns = _explaining(screened, outcome.condition.column)
    found: tuple[Driver, ...] = ()
    along: tuple[ColumnRates, ...] = ()
    rest = is_known.copy()
    if columns and 0 < overall.hits < overall.rows:
        order = shuffled_rows(data)
        rows = order[is_known[order]][:_MOST_SEARCHED]
        grid = Grid([Bins.sliced(column) for column in columns], rows)
        for conditions, repeated in _searched(grid, is_hit[rows]):
            found += (_counted(data, conditions, repeated, rest, is_known, is_hit),)
            rest &= ~rows_meeting(data, conditions)
        along = column_rates(columns, is_known, is_hit)
    if not found:
        text = f"Nothing marks the rows where {outcome} more clearly than chance would."
        notices.append(NothingBeatsChance(text))
    notices += [Caution(leak_warning(one.column)) for one in along if one.is_leak]
    return Drivers(outcome, overall, found, Rate.among(rest, is_hit), along, tuple(notices))


def leak_warning(column: str) -> str:
    return (
        f"“{column}” all but gives the outcome away. If it is known only afterwards, it is a leak "
        "and belongs among the ignored columns."
    )


def _explaining(data: Transactions, outcome: str) -> list[TableColumn]:
    """The columns to search. One that restates the outcome stays, to be shown as a leak."""
    unrelated = (one for one in data.screening or () if outcome not in (one.kept, *one.columns))
    left_out = {outcome}.union(*(one.columns for one in unrelated))
    return sorted((c for c in data.columns if c.name not in left_out), key=lambda c: c.name)


def _searched(
    grid: Grid, is_hit: np.ndarray
) -> Iterator[tuple[tuple[Condition, ...], tuple[Rate, Rate]]]:
    """The drivers of all rows, each with its seen and unseen rate in searches without a fold."""
    search, rows = DriverSearch(grid, is_hit), np.arange(len(grid))
    report("Searching for drivers", 0)
    found = list(search.drivers(rows))
    totals = [(Rate(0, 0), Rate(0, 0))] * len(found)
    fold = np.argsort(np.argsort(is_hit, kind="stable")) % FOLDS
    for one in range(FOLDS if found else 0):
        report("Checking drivers on held-out rows", one / FOLDS)
        repeats = list(search.drivers(rows[fold != one]))
        for at, seen, unseen in _rates_of_repeats(grid, found, repeats, fold == one, is_hit):
            totals[at] = totals[at][0] + seen, totals[at][1] + unseen
    return zip(map(grid.conditions, found), totals, strict=True)


def _rates_of_repeats(
    grid: Grid,
    found: Sequence[Conjunction],
    repeats: Sequence[Conjunction],
    is_held: np.ndarray,
    is_hit: np.ndarray,
) -> Iterator[tuple[int, Rate, Rate]]:
    """A driver's place, and the seen and the held-out rate of the repeat that is most like it."""
    is_left, of_repeats = np.ones(len(grid), bool), list(map(grid.meeting, repeats))
    for place, met in enumerate(map(grid.meeting, found)):
        seen = is_left & ~is_held
        likeness = [
            (seen & met & one).sum() / ((seen & (met | one)).sum() or 1) for one in of_repeats
        ]
        if max(likeness, default=0) >= _SAME_DRIVER:
            like = is_left & of_repeats[np.argmax(likeness)]
            yield place, Rate.among(like & ~is_held, is_hit), Rate.among(like & is_held, is_hit)
        is_left &= ~met


def _counted(
    data: Transactions,
    conditions: tuple[Condition, ...],
    repeated: tuple[Rate, Rate],
    is_left: np.ndarray,
    is_known: np.ndarray,
    is_hit: np.ndarray,
) -> Driver:
    met = rows_meeting(data, conditions)
    others = ([c for c in conditions if c is not one] for one in conditions)
    without = tuple(Rate.among(is_left & rows_meeting(data, rest), is_hit) for rest in others)
    counted, alone = (Rate.among(met & rows, is_hit) for rows in (is_left, is_known))
    return Driver(conditions, counted, *repeated, alone, without)
