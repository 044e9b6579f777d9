"""Some rows of a file's cells."""

from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from ..arrays import filled_widths
from ..cells import Cells

SAMPLE = 64


def spread(size: int, most: int = SAMPLE) -> slice:
    """At most `most` evenly spaced places among `size`."""
    return slice(None, None, max(-(-size // most), 1))


@dataclass(frozen=True, eq=False)
class Rows:
    """Some rows of `cells`, without the empty cells at their ends."""

    cells: Cells
    starts: np.ndarray  # int64 places in cells.codes
    widths: np.ndarray  # int32

    @classmethod
    def of(cls, cells: Cells) -> "Rows":
        return cls(cells, cells.offsets[:-1], filled_widths(cells.codes, cells.offsets))

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: slice | np.ndarray) -> "Rows":
        starts, widths = (np.ascontiguousarray(part[rows]) for part in (self.starts, self.widths))
        return Rows(self.cells, starts, widths)

    def codes(self) -> np.ndarray:
        """The rows' cells, end to end."""
        ends = np.cumsum(self.widths)
        places = np.repeat(self.starts - ends + self.widths, self.widths)
        return self.cells.codes[places + np.arange(len(places))]

    def texts(self) -> list[list[str]]:
        texts = self.cells.texts.take(self.codes())
        return [texts[a:b] for a, b in pairwise(accumulate(self.widths.tolist(), initial=0))]

    def numbers(self) -> np.ndarray:
        """Each row's place among all the rows, from 0."""
        return np.searchsorted(self.cells.offsets, self.starts, "right") - 1

    def lengths(self) -> np.ndarray:
        """Each row's number of cells, with the empty ones at its end."""
        return self.cells.offsets[self.numbers() + 1] - self.starts

    def first_line(self) -> int:
        """The line of the file on which the first row begins, allowing for breaks inside cells."""
        texts = self.cells.texts
        breaks = np.add.reduceat(texts.packed == ord("\n"), texts.bounds[:-1], dtype=np.int32)
        return int(self[:1].numbers()[0] + 1 + breaks[self.cells.codes[: self.starts[0]]].sum())
