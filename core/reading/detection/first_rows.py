"""A file's first rows, and which of them are captions, spanning titles, units or subtitles."""

from itertools import zip_longest
from statistics import median

import numpy as np

from ...ground.memo import remembered
from ..kinds import NO, NO_VALUE, YES, Kind, common_kind, kind_of
from .table import Rows
from .titles import is_known

_ROWS = 50
_FEW_ROWS = 20


class FirstRows:
    def __init__(self, rows: Rows, counts: np.ndarray) -> None:
        """`counts` says how often each text occurs in the whole file."""
        head = rows[:_ROWS]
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

    def is_caption(self, row: int) -> bool:
        """Whether a row is one phrase that never comes again, wordier than the items below it."""
        if self.filled[row] > 1 or self.novelty[row] < 1 or len(self.texts) - row < 10:
            return False
        body = (cells for cells in self.texts[row + 1 :] if len(cells) > 1)
        words = [len(cell.split()) for cells in body for cell in cells if cell]
        is_wordy = bool(words) and len(self.texts[row][0].split()) >= median(words) + 2
        return is_wordy and self.rivals(row) < 0.1

    def is_plain_header(self, row: int) -> bool:
        """Whether a row is all familiar titles and as wide as what follows."""
        is_wide = self.filled[row] >= self.filled[row:].max()
        return is_wide and all(map(is_known, filter(None, self.texts[row])))

    def rivals(self, row: int) -> float:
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
        like_data = sum(cell in column or cell.lower() in YES | NO for cell, column in worded)
        if like_data > len(worded) // 10:
            return False
        is_full = len(body) >= _FEW_ROWS and self.filled[row] == self.filled[row - 1] > 2
        if is_full and self.novelty[row] == 1 and self.novelty[-len(body) :].max() <= 0.8:
            return True
        typed = (Kind.NUMBER, Kind.DATE, Kind.FLAG)
        return any(common_kind(column) in typed for _, column in worded)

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
        has_own = any(cell and not any(cell in cells for cells in later) for _, cell in pairs)
        is_worded = common_kind(self.texts[row + 1]) is Kind.TEXT
        is_apart = has_own and is_worded and all(cells[0] for cells in later)
        has_twins = len({cell for _, cell in pairs if cell}) < self.filled[row + 1]
        if not (is_apart and (spanned or has_twins)):
            return None
        next_uppers = [upper for upper, _ in pairs[1:]] + ["the end"]
        return [
            upper if upper and following else lower or upper
            for (upper, lower), following in zip(pairs, next_uppers, strict=True)
        ]
