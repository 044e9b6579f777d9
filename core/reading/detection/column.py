"""A column of a table, and what its cells look like. Nothing is examined until asked about."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...compiled.kernels import in_threads, shares
from ...ground.memo import remembered
from ..arrays import encode_column
from ..kinds import NA_WORDS, NO, NO_VALUE, YES, Kind, common_kind
from ..lists import list_separator
from ..numbers import FEW_NUMBERS, is_number, parse_number, without_float_ending, without_units
from .rows import SAMPLE, Rows, spread
from .titles import COUNT, ID, ITEM, NOT_ITEM, ORDER, PERSON, TIME, words_of

_FEW_SPELLINGS = 8
_LONGEST_NAME = 100  # letters, on average
_LONGEST_NA = max(map(len, NA_WORDS))
_CLOCK_OR_SECONDS = re.compile(r":|\d{9}|\d{5}[.,]")
_CENTS, _COMMA = re.compile(r"[.,]\d\d\D*$"), re.compile(r",\d\d?\D*$")
EXPONENT = re.compile(r"\d[.,](\d+)[eE]\+(\d+)")  # as a spreadsheet shows a long number
_ADDRESS = re.compile(r"[a-z]+:[^\s:]*[:/]")
_UNIX_TIME = re.compile(r"(?:[89]|1\d)\d{8}(?:\d{3})?")  # from 1995 to 2033


@dataclass(eq=False)
class Column:
    """Row r holds `values[codes[r]]`; value 0 is the empty cell."""

    rows: Rows
    place: int
    title: str  # as in the file
    name: str  # never empty, and unique in its table

    @remembered  # on Python 3.11 a cached property would let one column work at a time
    def _encoded(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        rows, cells = self.rows, self.rows.cells
        return encode_column(cells.codes, rows.starts, rows.widths, self.place, len(cells.texts))

    @cached_property
    def codes(self) -> np.ndarray:
        return self._encoded()[0]

    @cached_property
    def text_codes(self) -> np.ndarray:
        """Each value's code in the file's texts."""
        return self._encoded()[1]

    @cached_property
    def distinct(self) -> int:
        return len(self.text_codes) - 1

    @cached_property
    def values(self) -> list[str]:
        return self.rows.cells.texts.take(self.text_codes)

    @cached_property
    def counts(self) -> np.ndarray:
        return self._encoded()[2]

    @cached_property
    def filled(self) -> int:
        return len(self.codes) - int(self.counts[0])

    @property
    def is_unique(self) -> bool:
        return self.distinct == len(self.codes) >= 8

    @cached_property
    def sample(self) -> list[str]:
        """A few of the distinct values."""
        return self.rows.cells.texts.take(self.text_codes[1:][spread(self.distinct)])

    @property
    def stock(self) -> list[int]:
        """The first distinct values, by their codes in the file's texts."""
        return self.text_codes[1:200].tolist()

    def texts_in(self, rows: slice | np.ndarray) -> list[str]:
        return self.rows.cells.texts.take(self.text_codes[self.codes[rows]])

    def numbers_at(self, rows: slice | np.ndarray) -> np.ndarray:
        """The numbers in some rows, roughly and fast, and NaN for other cells."""
        codes = self.codes[rows]
        if self.distinct < len(codes):
            return self._numbers[codes]
        return np.array(list(map(_rough_number, self.texts_in(rows))))

    @cached_property
    def _numbers(self) -> np.ndarray:
        return np.array(list(map(_rough_number, self.values)))

    @cached_property
    def some_numbers(self) -> list[float]:
        """The numbers in rows from all over the column, in ascending order."""
        numbers = self.numbers_at(spread(len(self.codes), 4 * SAMPLE))
        return np.sort(numbers[np.isfinite(numbers)]).tolist()

    @property
    def largest(self) -> float:
        return max(self.some_numbers, default=1)

    def share_between(self, low: float, high: float) -> float:
        numbers = self.some_numbers
        return (bisect_right(numbers, high) - bisect_left(numbers, low)) / max(len(numbers), 1)

    @cached_property
    def blank(self) -> float:
        """The share of cells with no value."""
        common = np.flatnonzero(self.counts * 20 >= len(self.codes))
        texts = self.rows.cells.texts.take(self.text_codes[common])
        is_none = np.array([text != "" and text.lower() in NO_VALUE for text in texts], bool)
        return float((self.counts[0] + self.counts[common[is_none]].sum()) / len(self.codes))

    @cached_property
    def zeros(self) -> float:
        """The share of cells with no value, or 0."""
        return self.blank + (1 - self.blank) * self.share_between(0, 0)

    @property
    def negatives(self) -> float:
        return self.share_between(-np.inf, -1e-9)

    @cached_property
    def collision(self) -> float:
        """The chance that two filled cells are equal."""
        pairs = int(self.counts[1:] @ self.counts[1:]) - self.filled
        return pairs / max(self.filled * (self.filled - 1), 1)

    @cached_property
    def kind(self) -> Kind:
        kind = common_kind(self.sample)
        if kind in (Kind.TEXT, Kind.CODE) and self.has_unit:
            return Kind.NUMBER
        is_declared = self.title in self.rows.cells.nominal and self.distinct > FEW_NUMBERS
        return Kind.CODE if is_declared and kind is Kind.NUMBER else kind

    @cached_property
    def has_unit(self) -> bool:
        """Whether the cells are many numbers that all end in one unit, as in "39.1 mm"."""
        if self.distinct <= FEW_NUMBERS or not self.sample[0][0].isdigit():
            return False
        texts = [text for text in self.sample if text.lower() not in NO_VALUE]
        numbers = without_units(texts)
        units = set(map(str.removeprefix, texts, numbers))
        return len(units) == 1 and units.pop()[:1] == " " and all(map(is_number, numbers))

    @cached_property
    def words(self) -> list[str]:
        return words_of(self.title)

    def says(self, words: frozenset[str]) -> bool:
        return not words.isdisjoint(self.words)

    def says_only(self, words: frozenset[str]) -> bool:
        return bool(self.words) and words.issuperset(self.words)

    @property
    def names_items(self) -> bool:
        return self.says(ITEM) and not self.says(NOT_ITEM)

    @property
    def names_count(self) -> bool:
        return self.says_only(COUNT) and not any(map(str.isdigit, self.title))  # N1 is a question

    @cached_property
    def could_count_rows(self) -> bool:
        """Whether every cell is a whole number from 0, and they differ."""
        if self.distinct < 2 or not self.is_whole:
            return False
        numbers = self.numbers_at(slice(None))
        return bool((np.isfinite(numbers) & (numbers >= 0) & (numbers == numbers.round())).all())

    @property
    def is_measured(self) -> bool:
        return self.kind is Kind.NUMBER and self.distinct > 20

    @property
    def has_quoted_lists(self) -> bool:
        """Formats with lists of their own use them for tags and the like too."""
        return self.list_separator == "" and self.rows.cells.titles is None

    @cached_property
    def list_separator(self) -> str | None:
        if self.kind in (Kind.TEXT, Kind.CODE) or self.says(ITEM):
            return list_separator(self.sample)
        return None

    @cached_property
    def is_numeric(self) -> bool:
        return self.kind is Kind.NUMBER or (
            self.kind is Kind.FLAG and any(map(is_number, self.sample))
        )

    @cached_property
    def is_whole(self) -> bool:
        """Whether the values could be serial numbers or codes, rather than measurements."""
        values = [text for text in self.sample if text.lower() not in NO_VALUE]
        whole = sum(without_float_ending(text.removeprefix("-")).isalnum() for text in values)
        if any(map(EXPONENT.fullmatch, values)):
            return self.is_integral
        return self.kind is Kind.CODE or whole >= 0.95 * len(values)

    @cached_property
    def could_be_items(self) -> bool:
        is_code = self.kind is Kind.CODE or (self.kind is Kind.NUMBER and self.is_whole)
        return (is_code or self.kind is Kind.TEXT) and not self.is_time

    @cached_property
    def looks_like_ids(self) -> bool:
        """Whether the values are codes, or whole numbers that were handed out, not measured."""
        if self.kind is not Kind.NUMBER or not self.could_be_items:
            return self.kind is Kind.CODE
        values = sorted(set(self.some_numbers)) or [0]
        low, high = values[0], values[-1]
        if low < 0 or low == high or 1800 <= low < high <= 2100:  # the last are years
            return False
        digits = len(f"{low:.0f}") if len(f"{low:.0f}") == len(f"{high:.0f}") else 0
        if digits > 3 or low >= 10_000:
            return True
        places = enumerate((value - low) / (high - low) for value in values)
        is_even = (abs(share - at / (len(values) - 1)) < 0.2 for at, share in places)
        fewest = max(min(100, 0.9 * high), min(10, self.filled / 8))  # 1 to 5 may be marks
        starts_low = self.distinct > fewest and low <= max(high / 20, 1)
        return (digits == 3 or starts_low) and all(is_even)

    @cached_property
    def has_runs(self) -> bool:
        """Whether most of the first rows that repeat a value stand right below it."""
        top = self.codes[:1000]
        return bool(np.count_nonzero(top[1:] == top[:-1]) > 0.5 * (len(top) - top.max()))

    @cached_property
    def is_serial(self) -> bool:
        """Whether the numbers leave no gaps, and are about as common as each other."""
        if not (self.is_numeric and self.distinct >= FEW_NUMBERS and self.some_numbers):
            return False
        low, high = self.some_numbers[0], self.some_numbers[-1]
        is_flat = self.collision * self.distinct < 1.5
        return is_flat and high - low < 1.1 * self.distinct and not 1800 < low < 2100

    @cached_property
    def has_short_names(self) -> bool:
        """Whether the cells are text, but no lists, paragraphs or web addresses."""
        text = " ".join(self.sample)
        is_short = len(text) <= _LONGEST_NAME * len(self.sample) and not _ADDRESS.match(text)
        return self.kind is Kind.TEXT and is_short and self.list_separator is None

    @property
    def is_name_or_id(self) -> bool:
        return self.could_be_items and (self.kind is Kind.TEXT or self.looks_like_ids)

    @cached_property
    def is_integral(self) -> bool:
        """Whether the numbers are whole, be they written as 2.000."""
        return self.is_numeric and all(map(float.is_integer, self.some_numbers))

    @property
    def is_small_counts(self) -> bool:
        return self.is_integral and self.share_between(1, 12) > 0.7

    @property
    def is_rating(self) -> bool:
        """Whether the numbers are a few marks, of which the lowest are rare."""
        marks = (self.kind is Kind.NUMBER and self.distinct < 12 and self.some_numbers) or [0]
        return 4 <= marks[-1] <= 10 and marks[len(marks) // 2] > 0.65 * marks[-1]

    @cached_property
    def has_cents(self) -> bool:
        """Whether some numbers have two decimals. Many programs write 5.50 as 5.5."""
        cents = map(bool, map(_CENTS.search, self.sample))
        return self.kind is Kind.NUMBER and sum(cents) > 0.15 * len(self.sample)

    @cached_property
    def is_time(self) -> bool:
        """Whether the column holds dates or times, be they serial numbers under such a title."""
        are_seconds = self.kind is Kind.NUMBER and all(map(_UNIX_TIME.fullmatch, self.sample))
        if are_seconds and not self.says(ID | ORDER | PERSON | ITEM | TIME):
            return bool(np.ptp(self.some_numbers) > 20 * self.distinct)  # ids lie closer together
        if self.kind in (Kind.DATE, Kind.FLAG, Kind.EMPTY) or TIME.isdisjoint(self.words[-1:]):
            return self.kind is Kind.DATE
        return all(
            sum(map(str.isdigit, text.partition(".")[0] if self.is_numeric else text)) > 4
            for text in self.sample
            if text.lower() not in NO_VALUE
        )

    @property
    def is_date(self) -> bool:
        return self.is_time and not self.is_time_of_day

    @cached_property
    def is_bare_date(self) -> bool:
        """Whether the dates have no time of day. A spreadsheet's day numbers have five digits."""
        return self.is_time and not any(_CLOCK_OR_SECONDS.search(text) for text in self.sample)

    @cached_property
    def is_time_of_day(self) -> bool:
        return self.is_time and all(":" in text[:3] for text in self.sample)

    @cached_property
    def is_flag(self) -> bool:
        """Whether the cells say yes or no, but for the odd slip."""
        if self.kind in (Kind.FLAG, Kind.EMPTY):
            return True
        if self.distinct > _FEW_SPELLINGS:
            return False
        words = ["", *map(str.lower, self.sample)]
        is_yes = np.array([self.means_yes(word) for word in words])
        if not is_yes.any():
            return False
        is_slip = ~is_yes & [word not in NO and word not in NO_VALUE for word in words]
        allowed = max(self.filled // 100, self.filled > 5)
        return bool(self.counts[is_slip].sum() <= allowed)

    @property
    def is_mostly_no(self) -> bool:
        is_yes = [self.means_yes(text.lower()) for text in self.values]
        return bool(self.counts[is_yes].sum() < 0.5 * len(self.codes))

    def means_yes(self, word: str) -> bool:
        # Some exports mark an item by repeating the column's title.
        return word in YES or (word == self.title.lower() and word not in NO and word != "")

    @cached_property
    def is_amount(self) -> bool:
        """Whether the column holds quantities, with a fair share of none."""
        return (
            self.kind is Kind.NUMBER
            and self.counts.max() >= 0.05 * len(self.codes)
            and self.zeros >= 0.15
        )

    @cached_property
    def known_codes(self) -> np.ndarray:
        """`codes`, with 0 for NA and its like where the other values are numbers or codes."""
        if self.kind not in (Kind.NUMBER, Kind.CODE):
            return self.codes
        texts = self.rows.cells.texts
        ends = texts.bounds[self.text_codes + 1] - 1
        is_short = ends - texts.bounds[self.text_codes] <= _LONGEST_NA
        short = np.flatnonzero(is_short & (texts.packed[ends - 1] > ord("9")))
        is_na = [text.lower() in NA_WORDS for text in texts.take(self.text_codes[short])]
        return self.codes * ~np.isin(self.codes, short[is_na]) if any(is_na) else self.codes

    @cached_property
    def is_identifier(self) -> bool:
        """Whether the column names its rows, rather than describing them."""
        if self.kind in (Kind.EMPTY, Kind.FLAG) or self.list_separator is not None:
            return False
        unique = self.distinct == len(self.codes)
        if self.words and self.words[-1] in ID:
            return self.words[-1] == "id" or unique or self.distinct > max(20, self.filled / 10)
        if self.kind is Kind.NUMBER:
            if self.place == 0 and not self.title:  # a frame's index
                return self.is_whole and self.distinct >= 0.9 * len(self.codes)
            return unique and self.is_whole and self._counts_rows()
        if self.kind is Kind.CODE and unique and self.distinct > 2:
            return True
        return self.distinct >= max(0.9 * self.filled, 8 if unique else 20)

    def _counts_rows(self) -> bool:
        numbers = [int(text) for text in self.sample if text.isdecimal()]
        is_enough = len(numbers) > (2 if numbers == sorted(numbers) else 20)
        return is_enough and (min(numbers) > 10**8 or np.ptp(numbers) < 1.2 * self.distinct)


def _rough_number(text: str) -> float:
    try:
        return float(text.replace(",", ".") or "nan")
    except ValueError:
        return parse_number(without_units([text])[0], "comma" if _COMMA.search(text) else "point")


def encode(columns: Sequence[Column]) -> None:
    """Number the values of long columns side by side, ahead of being asked."""
    if columns and len(shares(len(columns[0].rows))) > 1:
        list(in_threads(Column._encoded, columns, "Examining the columns"))
