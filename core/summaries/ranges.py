"""A numeric column's ranges, beside its histogram."""

from dataclasses import dataclass

import numpy as np

from ..data.columns import TableColumn
from ..data.conditions import readable_number
from ..reading.numbers import ranges_text

_BARS, _TAIL = 40, 0.005


@dataclass(frozen=True)
class RangesSummary:
    column: str
    cuts: str  # as they are typed
    ranges: tuple[tuple[str, int], ...]  # each with its rows
    bars: tuple[float, ...]  # heights from 0 to 1; the outer two include the rare extremes
    marks: tuple[float, ...]  # where the cuts lie along the bars, from 0 to 1
    ends: tuple[str, str]


def summarise_ranges(column: TableColumn) -> RangesSummary:
    numbers, counts = column.numbers, column.counts[: len(column.numbers)]
    is_stepped = column.is_whole and numbers[-1] - numbers[0] < _BARS
    tails = np.array([0, 1] if is_stepped else [_TAIL, 1 - _TAIL])
    first, last = numbers[np.searchsorted(np.cumsum(counts), tails * counts.sum())].tolist()
    if column.is_whole:  # bars of equally many whole numbers
        step = np.ceil((last - first + 1) / _BARS)
        count = int((last - first) // step) + 1
    else:
        step, count = (last - first) / _BARS or 1.0, _BARS
    places = np.clip((numbers - first) / step, 0, count - 1).astype(int)
    bars = np.bincount(places, counts, count)
    marks = (np.array(column.cuts or ()) - first) / (step * count)
    rows = np.bincount(column.item_places, column.counts, len(column.items)).astype(int).tolist()
    named = zip(column.conditions[: -len(column.texts)], rows, strict=False)
    return RangesSummary(
        column.name,
        ranges_text("", column.cuts).removeprefix(": "),
        tuple((condition.label, count) for condition, count in named),
        tuple((bars / bars.max()).tolist()),
        tuple(np.clip(marks, 0, 1).tolist()),
        (readable_number(float(f"{first:.6g}")), readable_number(float(f"{last:.6g}"))),
    )
