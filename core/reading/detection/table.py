"""The data rows of a file, with named columns."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import takewhile

import numpy as np

from ...ground.errors import SettingError
from ...ground.memo import remembered
from ...ground.phrases import quoted
from .column import Column, encode
from .rows import Rows, spread
from .titles import INDEX

__all__ = ["ROW_LABEL", "Column", "Rows", "Table", "encode", "spread"]

ROW_LABEL = re.compile(r"^(?:[^\W\d]+ ?)?\d+ ?:(?: +|(?=[^\W\d]))")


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

    @cached_property
    def margin(self) -> list[Column]:
        """The first columns, where they are empty or number the rows as a frame's index does."""

        def is_margin(column: Column) -> bool:
            has_no_name = INDEX.issuperset(column.words)
            return has_no_name and (
                not column.distinct or (column.is_unique and column.is_identifier)
            )

        return list(takewhile(is_margin, self.columns[:-1])) if self.has_header else []

    @cached_property
    def overflow(self) -> int:
        """How many rows have cells beyond the columns."""
        return int(np.count_nonzero(self.rows.widths > len(self.columns)))

    @cached_property
    def has_row_labels(self) -> bool:
        """Whether rows open like "T17: tea", each with a label of its own."""
        labels = [ROW_LABEL.match("".join(row[:1])) for row in self.sample]
        return len({label[0] for label in labels if label}) == len(labels) > 2

    @remembered
    def sampled(self, column: Column) -> list[str]:
        return [row[column.place] if column.place < len(row) else "" for row in self.sample]

    def named(self, names: Iterable[str]) -> list[Column]:
        by_name = {column.name.casefold(): column for column in self.columns}
        try:
            return list(dict.fromkeys(by_name[name.strip().casefold()] for name in names))
        except KeyError as error:
            present = quoted((column.name for column in self.columns), 20)
            raise SettingError(f"There is no column {error}. The columns are {present}.") from None
