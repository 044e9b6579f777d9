"""The ways to split transactions into segments: by an attribute, a table's column or time."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable
from functools import cached_property

import numpy as np

from ..data.transactions import Attribute, Series, Transactions
from ..data.wording import noun_for
from ..finding_search.candidates import MIN_COUNT
from ..ground.errors import InputError, SettingError
from ..ground.memo import remembered
from ..ground.phrases import quoted
from ..screening.wide import WIDE_FROM, most_related
from ..statistics.periods import periods
from ..tables.outcome import likely_outcome

_MOST_OFFERED = 500
_FEW = 12  # values, in a column that a table is split by unasked
_DATE = re.compile(r"\d{4}(-\d\d){0,2}")


class Split(ABC):
    name: str
    offered: dict[str, int]  # the segments worth comparing, with their sizes
    items: tuple[int, ...] = ()  # those that define the segments, and so are not compared

    @abstractmethod
    def segment(self, value: str) -> tuple[str, np.ndarray]:
        """The value as the data spells it, and a mask of its transactions."""

    @abstractmethod
    def known(self) -> np.ndarray:
        """A mask of the transactions that have any value."""

    def title(self, value: str) -> str:
        return value

    def explain(self, names: Collection[str]) -> list[str]:
        """What the segments of these names are, where a name does not say it."""
        return []


class _ByAttribute(Split):
    def __init__(self, attribute: Attribute) -> None:
        self.name, self._attribute = attribute.name, attribute
        counts = np.bincount(attribute.codes)
        common = np.flatnonzero(counts[1:] >= MIN_COUNT) + 1
        self.offered = _largest((attribute.values[code], counts[code]) for code in common)

    def segment(self, value: str) -> tuple[str, np.ndarray]:
        values = self._attribute.values
        value = _spelled(value, values[1:], f"“{self.name}” has no value", self.offered)
        return self.title(value), self._attribute.codes == values.index(value)

    def title(self, value: str) -> str:
        """A bare number says nothing without its column."""
        return value if any(map(str.isalpha, value)) else f"{self.name} {value}"

    def known(self) -> np.ndarray:
        return self._attribute.codes > 0


class _ByColumn(Split):
    def __init__(self, name: str, data: Transactions, codes: dict[str, int]) -> None:
        self.name, self._data, self._codes = name, data, codes
        self.items = tuple(codes.values())
        counts = ((value, data.item_counts[code]) for value, code in codes.items())
        self.offered = _largest(entry for entry in counts if entry[1] >= MIN_COUNT)

    def segment(self, value: str) -> tuple[str, np.ndarray]:
        value = _spelled(value, self._codes, f"“{self.name}” has no value", self.offered)
        return f"{self.name}={value}", self._data.holding(np.array([self._codes[value]]))

    def known(self) -> np.ndarray:
        owners = np.repeat(np.arange(len(self._data)), self._data.sizes)
        held = owners[np.isin(self._data.codes, self.items)]
        return np.bincount(held, minlength=len(self._data)) > 0


class _ByTime(Split):
    def __init__(self, times: Series) -> None:
        self.name, self._times = times.name, times.values

    @cached_property
    def _days(self) -> tuple[np.ndarray, np.ndarray]:
        return np.unique(self._times[self.known()].astype("M8[D]"), return_counts=True)

    @cached_property
    def halves(self) -> dict[str, str]:
        """Two periods with nearly equal numbers of transactions, and their names."""
        days, counts = self._days
        if len(days) < 2:
            return {}
        cut = min(int(np.searchsorted(counts.cumsum(), counts.sum() / 2)), len(days) - 2)
        return {
            f"{days[0]}..{days[cut]}": "the earlier half",
            f"{days[cut + 1]}..{days[-1]}": "the later half",
        }

    @cached_property
    def offered(self) -> dict[str, int]:  # type: ignore[override]
        """The halves, then years, quarters and months, and days if those are few."""
        (days, counts), values = self._days, list(self.halves)
        months = np.unique(days.astype("M8[M]"))
        quarters = np.unique(months - months.astype(int) % 3)
        values += map(str, np.unique(days.astype("M8[Y]")))
        values += [*(f"{start}..{start + 2}" for start in quarters), *map(str, months)]
        values += map(str, days if periods(days).unit == "day" else ())
        sizes = {value: int(counts[within(days, value)].sum()) for value in values[:_MOST_OFFERED]}
        return {value: size for value, size in sizes.items() if MIN_COUNT <= size < counts.sum()}

    def segment(self, value: str) -> tuple[str, np.ndarray]:
        return self.halves.get(value, self.title(value)), within(self._times, value)

    def title(self, value: str) -> str:
        return value.replace("..", " to ")

    def explain(self, names: Collection[str]) -> list[str]:
        named = (half for half in self.halves.items() if half[1] in names)
        return [f"{name.capitalize()} is {self.title(value)}." for value, name in named]

    def known(self) -> np.ndarray:
        return ~np.isnat(self._times)


def within(times: np.ndarray, period: str) -> np.ndarray:
    """A mask of the times in a year, month or day, or in a range of them."""
    ends = [end.strip() for end in period.split("..")]
    try:
        if len(ends) > 2 or not all(map(_DATE.fullmatch, ends)):
            raise ValueError
        return (times >= np.datetime64(ends[0])) & (times < np.datetime64(ends[-1]) + 1)
    except ValueError:
        raise SettingError(
            f"“{period}” is no period. Write a year, month or day, such as 2011 or 2011-03, "
            "or a range with both ends included, such as 2011-01..2011-06."
        ) from None


@remembered
def splits(data: Transactions) -> dict[str, Split]:
    """By name, those with the fewest segments first and time last."""
    columns: dict[str, dict[str, int]] = {}
    for code, item in enumerate(data.items if data.is_tabular or data.layout == "onehot" else ()):
        column, _, value = item.partition("=")
        if value:
            columns.setdefault(column, {})[value] = code
    found: list[Split] = [_ByAttribute(attribute) for attribute in data.attributes]
    found += (_ByColumn(name, data, codes) for name, codes in columns.items())
    found.sort(key=lambda split: (len(split.offered) < 2, len(split.offered), split.name))
    if data.times:
        found = [*(split for split in found if split.name != data.times.name), _ByTime(data.times)]
    return {
        split.name: split
        for split in found
        if 0 < min(split.offered.values(), default=0) < len(data)
    }


def split_by(data: Transactions, name: str) -> Split:
    """The split of that name, or else the one that is likeliest to be meant."""
    if not (known := splits(data)):
        raise InputError(
            "The data has nothing to form segments by. That takes dates, or a column such as "
            f"country or store in which {MIN_COUNT} or more {noun_for(data)}s share a value."
        )
    name = name or _usual_name(data)
    return known[_spelled(name, known, "Segments cannot be formed by", known)]


@remembered
def _usual_name(data: Transactions) -> str:
    """Of a table, its evident outcome, or else the column that tells most about the others."""
    usable = [name for name, split in splits(data).items() if 1 < len(split.offered) <= _FEW]
    offer = likely_outcome(data)
    if offer and offer.is_evident and (name := offer.item.partition("=")[0]) in usable:
        return name
    columns = [column for column in data.columns[:WIDE_FROM] if column.name in usable]
    return most_related(data, columns, 1)[0].name if columns else next(iter(splits(data)))


def _largest(sizes: Iterable[tuple[str, np.integer]]) -> dict[str, int]:
    ordered = sorted(sizes, key=lambda entry: (-entry[1], entry[0]))
    return {value: int(size) for value, size in ordered[:_MOST_OFFERED]}


def _spelled(text: str, texts: Iterable[str], fault: str, examples: Iterable[str]) -> str:
    alike = [known for known in texts if known.casefold() == text.strip().casefold()]
    if not alike:
        raise SettingError(f"{fault} “{text}”. Try {quoted(examples, 8)}.")
    return text if text in alike else alike[0]
