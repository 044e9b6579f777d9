"""What a file's first rows are: titles, a header, units or data."""

import re
from itertools import pairwise, zip_longest
from statistics import median

import numpy as np

from ...ground.memo import remembered
from ..kinds import NO, NO_VALUE, YES, Kind, common_kind, kind_of
from . import signals
from .header_row import HeaderRow
from .table import Rows
from .titles import is_known

COMMENT = re.compile(r"[#%][\s#%]+\S|[#%]{2}|//|```|sep=|@[A-Z]{4}")
_MOST_TITLE_ROWS = 20
_BODY_ROWS = 30  # that a possible header is compared with
_FEW_ROWS = 20


class FirstRows:
    def __init__(self, rows: Rows, counts: np.ndarray) -> None:
        """`counts` says how often each text occurs in the whole file."""
        head = rows[: _MOST_TITLE_ROWS + _BODY_ROWS]
        self.texts = head.texts()
        self.numbers = head.numbers()
        self.lengths = head.lengths()
        codes, edges = head.codes(), np.cumsum(head.widths) - head.widths
        self.filled = np.add.reduceat(codes > 0, edges, dtype=int)
        uses = np.where(codes > 0, counts[codes], np.nan)
        # The share of a row's cells that never come again.
        self.novelty = np.add.reduceat(uses == 1, edges, dtype=int) / self.filled
        # A header's cells come again only together, where files were joined.
        self.recurs_whole = np.fmin.reduceat(uses, edges) == np.fmax.reduceat(uses, edges)

    def title_rows(self) -> int:
        """How many rows stand above the header, or above the data if there is no header."""
        most = min(_MOST_TITLE_ROWS, len(self.texts) - 2)
        first = 0
        while first < most and self._is_comment(first):
            first += 1
        last = first
        while last < most and self.novelty[last] >= 0.5 and not self._is_plain_header(last):
            last += 1
        below = range(first + 1, last + 1)
        gaps = [row + 1 for row, (a, b) in enumerate(pairwise(self.numbers.tolist())) if b > a + 1]
        after_gap = [row for row in below if row in gaps]
        wider = [row for row in below if self.filled[row] > self.filled[first:row].max()]
        for row in [*reversed(after_gap), *wider]:
            if self.is_header(row):
                return row
        # Above data with no header, a gap or its wording tells a title from a small basket.
        if after_gap and len(gaps) <= len(after_gap) + 1 and not self.is_header(first):
            row = after_gap[-1]
            if self.filled[first:row].max() <= 2 and kind_of(self.texts[first][0]) is Kind.TEXT:
                return row
        while first < most and self._is_caption(first):
            first += 1
        return first

    def _is_caption(self, row: int) -> bool:
        """Whether a row is one phrase that never comes again, wordier than the items below it."""
        if self.filled[row] > 1 or self.novelty[row] < 1 or len(self.texts) - row < _FEW_ROWS:
            return False
        body = (cells for cells in self.texts[row + 1 :] if len(cells) > 1 and cells[1])
        words = [len(cell.split()) for cells in body for cell in cells if cell]
        is_wordy = bool(words) and len(self.texts[row][0].split()) >= median(words) + 2
        return is_wordy and self._rivals(row) < 0.1

    def _is_comment(self, row: int) -> bool:
        is_marked = COMMENT.match(self.texts[row][0]) is not None
        return is_marked and not (self.filled[row] > 2 and self.is_header(row))

    def _is_plain_header(self, row: int) -> bool:
        """Whether a row is all familiar titles and as wide as what follows."""
        is_wide = self.filled[row] >= self.filled[row:].max()
        return is_wide and all(map(is_known, filter(None, self.texts[row])))

    def is_header(self, row: int) -> bool:
        return signals.total(self.header_scores(row)) > 0

    def header_scores(self, row: int, is_expected: bool = False) -> signals.Scores:
        titles, below = (
            self.texts[row],
            self.texts[row + 1 + self.subtitle_rows(row) :][:_BODY_ROWS],
        )
        facts = HeaderRow(
            titles,
            body=[cells for cells in below if cells != titles],
            is_even=len(set(self.lengths[row:])) == 1,
            novelty=self.novelty[row],
            rivals=self._rivals(row),
            recurs_whole=self.recurs_whole[row],
            is_expected=is_expected,
        )
        return signals.weigh(signals.HEADER, facts)

    def _rivals(self, row: int) -> float:
        """The share of later rows that are about as novel."""
        later = self.novelty[row + 1 + self.subtitle_rows(row) :]
        return np.count_nonzero(later >= self.novelty[row] - 0.1) / max(len(later), 1)

    @remembered
    def subtitle_rows(self, row: int) -> int:
        """How many rows below a header are no data: units, or a survey's questions."""
        for count in (2, 1):
            body = self.texts[row + 1 + count :]
            if all(self._is_subtitle(row + 1 + at, body) for at in range(count)):
                return count
        return 0

    def _is_subtitle(self, row: int, body: list[list[str]]) -> bool:
        """Whether a row has only words, above numbers, dates or flags, or where all else recurs."""
        if len(body) < 3 or any(kind_of(cell) is not Kind.TEXT for cell in self.texts[row]):
            return False
        cells = self.texts[row]
        if set(cells) - {""} == {"-"} and not any("-" in later for later in body):
            return True
        pairs = zip(cells, zip_longest(*body, fillvalue=""), strict=False)
        worded = [pair for pair in pairs if pair[0].lower() not in NO_VALUE]
        if any(cell in column or cell.lower() in YES | NO for cell, column in worded):
            return False
        is_full = len(body) >= _FEW_ROWS and self.filled[row] == self.filled[row - 1] > 2
        if is_full and self.novelty[row] == 1 and self.novelty[-len(body) :].max() <= 0.8:
            return True
        return any(common_kind(column) in (Kind.NUMBER, Kind.FLAG) for _, column in worded)

    def spanned_titles(self, row: int) -> list[str] | None:
        """The titles, where a row's own span several columns and the next row names those."""
        if len(self.texts) - row < 5:
            return None
        pairs = list(zip_longest(self.texts[row], self.texts[row + 1], fillvalue=""))
        spanned = [lower for upper, lower in pairs if not upper]
        if self.filled[row] < 2 or not all(spanned) or pairs[0][1]:
            return None
        # The lower row is no data: every later row has a first cell, and none is like it.
        later = self.texts[row + 2 :]
        is_fullest = self.filled[row + 1] > self.filled[row + 2 :].max() and len(spanned) > 1
        has_own = any(cell and not any(cell in cells for cells in later) for _, cell in pairs)
        is_worded = common_kind(self.texts[row + 1]) is Kind.TEXT
        is_apart = has_own and is_worded and all(cells[0] for cells in later)
        has_twins = len({cell for _, cell in pairs if cell}) < self.filled[row + 1]
        if not ((is_fullest and len(later) > 10) or (is_apart and (spanned or has_twins))):
            return None
        next_uppers = [upper for upper, _ in pairs[1:]] + ["the end"]
        return [
            upper if upper and following else lower or upper
            for (upper, lower), following in zip(pairs, next_uppers, strict=True)
        ]
