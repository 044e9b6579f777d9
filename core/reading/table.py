"""The data rows of a file, with named columns that are examined only when asked about."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..errors import SettingError
from .arrays import encode_column, tally
from .cells import Cells
from .kinds import NO_VALUE, Kind, common_kind
from .lists import list_separator
from .notes import quoted
from .titles import ID, ITEM, words_of

_SAMPLE = 64


def spread(size: int, most: int = _SAMPLE) -> slice:
    """At most `most` evenly spaced places among `size`."""
    return slice(None, None, max(-(-size // most), 1))


@dataclass(frozen=True, eq=False)
class Rows:
    """Some rows of `cells`, none of them blank, without the empty cells at their ends."""

    cells: Cells
    starts: np.ndarray  # int64 places in cells.codes
    widths: np.ndarray  # int32

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: slice | np.ndarray) -> "Rows":
        starts, widths = (np.ascontiguousarray(part[rows]) for part in (self.starts, self.widths))
        return Rows(self.cells, starts, widths)

    def texts(self) -> list[list[str]]:
        return self.cells.rows(self.starts, self.widths)

    def line(self, row: int) -> int:
        return self.cells.line_at(self.starts[row])


@dataclass(frozen=True, eq=False)
class Column:
    """Row r holds `values[codes[r]]`; value 0 is the empty cell."""

    rows: Rows
    place: int
    title: str  # as in the file
    name: str  # never empty, and unique in its table

    @cached_property
    def _encoded(self) -> tuple[np.ndarray, np.ndarray]:
        rows, cells = self.rows, self.rows.cells
        return encode_column(cells.codes, rows.starts, rows.widths, self.place, len(cells.texts))

    @property
    def codes(self) -> np.ndarray:
        return self._encoded[0]

    @property
    def text_codes(self) -> np.ndarray:
        """Each value's code in the file's texts."""
        return self._encoded[1]

    @property
    def distinct(self) -> int:
        return len(self.text_codes) - 1

    @cached_property
    def values(self) -> list[str]:
        return self.rows.cells.texts.take(self.text_codes)

    @cached_property
    def counts(self) -> np.ndarray:
        return tally(self.codes, self.distinct + 1)

    @property
    def filled(self) -> int:
        return len(self.codes) - int(self.counts[0])

    @cached_property
    def sample(self) -> list[str]:
        """A few of the distinct values."""
        return self.rows.cells.texts.take(self.text_codes[1:][spread(self.distinct)])

    @cached_property
    def kind(self) -> Kind:
        return common_kind(self.sample)

    @cached_property
    def words(self) -> list[str]:
        return words_of(self.title)

    def says(self, words: frozenset[str]) -> bool:
        return not words.isdisjoint(self.words)

    @cached_property
    def list_separator(self) -> str | None:
        if self.kind in (Kind.TEXT, Kind.CODE) or self.says(ITEM):
            return list_separator(self.sample)
        return None

    @cached_property
    def is_whole(self) -> bool:
        """Whether the values could be serial numbers or codes, rather than measurements."""
        values = (text for text in self.sample if text.lower() not in NO_VALUE)
        return self.kind is Kind.CODE or all(text.removesuffix(".0").isalnum() for text in values)

    @cached_property
    def is_identifier(self) -> bool:
        """Whether the column names its rows, rather than describing them."""
        if self.kind in (Kind.EMPTY, Kind.FLAG) or self.list_separator is not None:
            return False
        unique = self.distinct == len(self.codes)
        if self.words and self.words[-1] in ID:
            return self.words[-1] == "id" or unique or self.distinct > max(20, self.filled / 10)
        if self.kind is Kind.NUMBER:
            return unique and self.is_whole and (not self.title or self._counts_rows())
        if self.kind is Kind.CODE and unique and self.distinct > 2:
            return True
        return self.distinct >= max(0.9 * self.filled, 8 if unique else 20)

    def _counts_rows(self) -> bool:
        numbers = [int(text) for text in self.sample if text.isdecimal()]
        return len(numbers) > 2 and max(numbers) - min(numbers) < 1.2 * self.distinct


class Table:
    def __init__(self, rows: Rows, titles: Sequence[str], has_header: bool) -> None:
        self.rows, self.has_header = rows, has_header
        uses: Counter[str] = Counter()
        self.columns = []
        for place, title in enumerate(titles):
            name = stem = title or f"column {place + 1}"
            while uses[name.casefold()]:
                uses[stem.casefold()] += 1
                name = f"{stem} ({uses[stem.casefold()]})"
            uses[name.casefold()] += 1
            self.columns.append(Column(rows, place, title, name))

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def sample(self) -> list[list[str]]:
        """Rows from all over the table."""
        return self.rows[spread(len(self))].texts()

    def sampled(self, column: Column) -> list[str]:
        return [row[column.place] if column.place < len(row) else "" for row in self.sample]

    def named(self, names: Iterable[str]) -> list[Column]:
        by_name = {column.name.casefold(): column for column in self.columns}
        try:
            return list(dict.fromkeys(by_name[name.strip().casefold()] for name in names))
        except KeyError as error:
            present = quoted((column.name for column in self.columns), 20)
            raise SettingError(f"There is no column {error}. The columns are {present}.") from None
