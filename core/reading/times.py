"""Dates and times as people write them."""

import re
import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

_DAY_AND_MONTH = re.compile(r"^(\d\d?)([-/.])(\d\d?)\2\d", re.MULTILINE)
_SERIAL = re.compile(r"(\d{5}|\d{9,10}|\d{12,13})(?:[.,]\d+)?")
_NAMED_ZONE = re.compile(r" (?:UTC|[A-Z]{2,3}T)(?:([-+])(\d\d?):?(\d\d)?)?$")
# Digits before the point → unit and origin: a spreadsheet's days, or Unix time.
_CLOCKS = {5: ("D", "1899-12-30"), 9: ("s", "unix"), 10: ("s", "unix")}


class Times(NamedTuple):
    values: np.ndarray  # datetime64[s]; NaT where a text is no time
    day_first: bool
    is_ambiguous: bool  # whether day and month could be swapped throughout


def parse_times(texts: Sequence[str], day_first: bool | None = None) -> Times:
    """The times in a column's texts. A zone gives UTC, and a bare time of day 1 January 1970."""
    import pandas as pd

    example = next((text for text in texts if any(map(str.isdigit, text))), "")
    if serial := _SERIAL.fullmatch(example):
        unit, origin = _CLOCKS.get(len(serial[1]), ("ms", "unix"))
        numbers = pd.to_numeric([text.replace(",", ".") for text in texts], errors="coerce")
        times = pd.to_datetime(numbers, unit=unit, origin=origin, errors="coerce")  # type: ignore[call-overload]
        return Times(times.round("s").to_numpy("datetime64[s]"), False, False)

    def parsed(some: Sequence[str], spelling: str, day_first: bool) -> np.ndarray:
        with warnings.catch_warnings(action="ignore"):
            times = pd.to_datetime(
                list(some),
                format=spelling,
                dayfirst=day_first,
                errors="coerce",
                utc=True,
                cache=False,
            )
        return times.tz_localize(None).to_numpy("datetime64[s]", copy=True)

    if _NAMED_ZONE.search(example):
        texts = [_NAMED_ZONE.sub(_offset, text) for text in texts]
    if ":" in example[:3]:
        texts = [text and f"1970-01-01 {text}" for text in texts]
    values = parsed(texts, "ISO8601", False)
    rest = [place for place in np.flatnonzero(np.isnat(values)).tolist() if texts[place]]
    others = [texts[place] for place in rest]
    likely, is_ambiguous = _day_comes_first(others)
    is_ambiguous &= day_first is None
    day_first = likely if day_first is None else day_first
    if others:
        with warnings.catch_warnings(action="ignore"):
            usual = pd.tseries.api.guess_datetime_format(max(others), dayfirst=day_first)
        # One spelling is read far faster than each text's own.
        values[rest] = parsed(others, usual or "mixed", day_first)
        if odd := np.compress(np.isnat(values[rest]), rest).tolist():
            values[odd] = parsed([texts[place] for place in odd], "mixed", day_first)
    return Times(values, day_first, is_ambiguous)


def _offset(zone: re.Match[str]) -> str:
    """GMT+1 becomes +0100, which pandas would take for −0100. A name such as CST is ambiguous."""
    sign, hours, minutes = zone.groups("00")
    return f" {sign}{hours:0>2}{minutes}" if zone[1] else ""


def _day_comes_first(texts: Sequence[str]) -> tuple[bool, bool]:
    """The likelier order of 03/04/2020, and whether the other would fit as well."""
    found = set(_DAY_AND_MONTH.findall("\n".join(texts)))
    firsts, seconds = ({int(parts[place]) for parts in found} for place in (0, 2))
    if max(firsts | seconds, default=13) > 12:
        return max(firsts, default=0) > max(seconds, default=0), False
    differ = any(int(first) != int(second) for first, _, second in found)
    is_dotted = any(mark == "." for _, mark, _ in found)
    return is_dotted or len(firsts) > len(seconds), differ and not is_dotted
