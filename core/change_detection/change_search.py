"""The new transactions against the earlier ones, by the comparison of segments."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..clustering.clusters import Clusters
from ..data.transactions import Transactions
from ..data.wording import noun_for
from ..ground.errors import InputError, SettingError
from ..ground.phrases import counted
from ..ground.settings import setting
from ..ground.signatures import takes
from ..segment_comparison.comparing import contrast, data_of
from ..segment_comparison.splits import within
from ..tables.drivers import DriverSettings, drivers_among
from ..tables.rows import rows_meeting
from .change import Changes, period_text
from .item_changes import ItemHistories
from .recheck import Recheck, recheck

_LATEST_DAYS, _FEWEST_LATEST = 28, 100


@dataclass(frozen=True)
class ChangeSettings(DriverSettings):
    earlier_files: int | None = setting(
        int,
        None,
        "Earlier files",
        "How many of the files, from the first on, are the earlier data. By default all but one.",
        bounds=(1, 10**6),
    )
    since: str = setting(
        str,
        "",
        "New since",
        "The day or month from which the data counts as new, such as 2011-11. By default the last "
        "file is new, or in a single file the last four weeks.",
    )


def has_newer_part(data: Transactions, earlier_files: int | None = None) -> bool:
    """Whether the data divides into earlier and new by its files or its dates."""
    try:
        _new_and_earlier(data, ChangeSettings(earlier_files=earlier_files))
    except InputError:
        return False
    return True


@takes(ChangeSettings)
def find_changes(source: Transactions | Clusters, settings: ChangeSettings) -> Changes:
    """What changed within one dataset of several files, or with dates."""
    data = data_of(source, "Finding what changed")
    masks = _new_and_earlier(data, settings)
    compared = contrast(source, ("the new data", "the earlier data"), masks)
    histories = ItemHistories(data, masks)
    items = tuple(map(histories.change, compared.items))
    # The company of an item that came or went depends on when that was.
    passing = {one.item for one in items if one.change not in ("grew", "shrank")}
    rules = [
        one
        for one in compared.rules
        if passing.isdisjoint(both := one.antecedent + one.consequent)
        and not histories.any_came_late(both)
    ]
    periods = tuple(period_text(data.times.values[mask]) if data.times else "" for mask in masks)
    stronger, weaker = ([one for one in rules if (one.ratio > 1) is up] for up in (True, False))
    drivers = tuple(_rechecked_drivers(data, masks, settings)) if settings.outcome else ()
    clusters = source if isinstance(source, Clusters) else None
    return Changes(
        compared, masks, periods, tuple(stronger), tuple(weaker), items, drivers, clusters
    )


def _rechecked_drivers(
    data: Transactions, masks: np.ndarray, settings: DriverSettings
) -> Iterator[tuple[str, Recheck]]:
    """The drivers of the earlier rows. Each is judged among the rows that meet none before it."""
    found = drivers_among(data, settings, masks[1])
    is_left, is_hit = found.outcome.masks(data)
    for driver in found:
        met = rows_meeting(data, driver.conditions)
        title = f"Where {driver}, {found.outcome} more often"
        yield title, recheck(data, masks & is_left, met, is_hit)
        is_left = is_left & ~met


def _new_and_earlier(data: Transactions, settings: ChangeSettings) -> np.ndarray:
    earlier_files = settings.earlier_files or _all_but_the_newest(data)
    if data.source_index is not None and earlier_files and not settings.since:
        is_new = data.source_index >= earlier_files
        if is_new.all() or not is_new.any():
            raise InputError(
                "There is nothing to compare: "
                f"all {counted(len(data), noun_for(data))} are in the "
                f"{'newer' if is_new.all() else 'earlier'} data. Give the earlier file first."
            )
        return np.array([is_new, ~is_new])
    if not (data.times and (since := settings.since or _latest_start(data))):
        raise InputError(
            "Finding what changed takes a newer file, or dates that span over eight weeks with "
            f"{_FEWEST_LATEST} {noun_for(data)}s in the last four. "
            "With dates, since can name any day."
        )
    try:
        is_new = within(data.times.values, f"{since}..9999")
    except SettingError:
        raise SettingError(
            f"since must be a day, month or year, such as 2011-11, not {since!r}."
        ) from None
    masks = np.array([is_new, ~is_new & ~np.isnat(data.times.values)])
    if not masks.any(axis=1).all():
        period = period_text(data.times.values)
        raise SettingError(f"since must lie within the data, which runs from {period}.")
    return masks


def _all_but_the_newest(data: Transactions) -> int:
    """The number of files before the last; 0 if that is no newer, as with a file for each store."""
    last = 0 if data.source_index is None else int(data.source_index.max())
    if last and data.times:
        is_known, seconds = ~np.isnat(data.times.values), data.times.values.astype(np.int64)
        new, earlier = (seconds[is_known & ((data.source_index == last) == x)] for x in (1, 0))
        if len(new) and len(earlier) and np.median(new) <= np.quantile(earlier, 0.9):
            return 0
    return last


def _latest_start(data: Transactions) -> str | None:
    """The first day of the last four weeks, if they are busy enough and as many lie before."""
    days = data.times.values[~np.isnat(data.times.values)].astype("M8[D]") if data.times else ()
    if not len(days) or np.ptp(days) < np.timedelta64(2 * _LATEST_DAYS, "D"):
        return None
    start = np.max(days) - (_LATEST_DAYS - 1)
    return str(start) if np.count_nonzero(days >= start) >= _FEWEST_LATEST else None
