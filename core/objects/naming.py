"""Numbers, times and their ranges as a person reads them."""

import math
from collections.abc import Iterable

import numpy as np

from ..data.columns import are_whole
from ..data.conditions import number_text
from ..reading.numbers import roundest

HOUR, DAY = 3_600, 86_400


def value_texts(kind: str, values: np.ndarray, some: np.ndarray) -> list[str]:
    """Spell `some` as precisely as a feature's sorted `values` need."""
    if kind != "time":
        return list(map(number_text, some.tolist()))
    texts = np.datetime_as_string(some.astype(np.int64).astype("datetime64[s]")).tolist()
    is_clock = values[0] >= 0 and values[-1] < DAY
    stop = -3 if not (values % 60).any() else None
    if not is_clock and not (values % DAY).any():
        stop = -9
    return [text[11 * is_clock : stop].replace("T", " ") for text in texts]


def span_names(kind: str, values: np.ndarray, runs: Iterable[tuple[int, int]]) -> list[str]:
    """Name runs of sorted values by both ends, which take in no value outside the run."""
    return [_span(*ends) for ends in _end_texts(kind, values, runs)]


def joint_name(kind: str, values: np.ndarray, runs: Iterable[tuple[int, int]]) -> str:
    """Name overlapping runs together, with the ends that their own names have."""
    ends = _end_texts(kind, values, sorted(runs))
    return _span(ends[0][0], ends[-1][1])


def _span(low: str, high: str) -> str:
    if low == high:
        return low
    day = low[: low.find(" ") + 1]
    if day and high.startswith(day):
        return f"{low}–{high.removeprefix(day)}"
    return f"{low}{' to ' if '-' in low else '–'}{high}"


def _end_texts(
    kind: str, values: np.ndarray, runs: Iterable[tuple[int, int]]
) -> list[tuple[str, str]]:
    is_whole = are_whole(values)
    ends = [
        (values[start], values[stop - 1])
        if kind == "time" or stop - start == 1
        else _round_ends(values, start, stop, is_whole)
        for start, stop in runs
    ]
    texts = value_texts(kind, values, np.array(ends).ravel())
    return list(zip(texts[::2], texts[1::2], strict=True))


def _round_ends(values: np.ndarray, start: int, stop: int, is_whole: bool) -> tuple[float, float]:
    low, high = float(values[start]), float(values[stop - 1])
    before = float(values[start - 1]) if start else -math.inf
    after = float(values[stop]) if stop < len(values) else math.inf
    # An end moves by a small part of the range and of itself: 1–5000 must not become 0–5000.
    down, up = (min(high - low, abs(end)) / 20 for end in (low, high))
    if low - down < low:
        low = roundest(max(before, low - down), low, low)
    if high + up > high:
        rounded = roundest(math.nextafter(high, -math.inf), min(after, high + up), high)
        high = rounded if rounded < after else after - 1 if is_whole else high
    return low, high
