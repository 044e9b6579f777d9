"""What a file's first rows are: titles, a header, units or data."""

import re
from itertools import pairwise, zip_longest
from statistics import median

import numpy as np

from ..kinds import NO, NO_VALUE, YES, Kind, common_kind, kind_of, share_values
from ..log import ReadingLog
from .table import Rows
from .titles import is_known, numbered

COMMENT = re.compile(r"[#%][\s#%]+\S|[#%]{2}|//|```|sep=|@[A-Z]{4}")
_MOST_TITLE_ROWS = 20
_BODY_ROWS = 30  # that a possible header is compared with
_FEW_ROWS = 20
_NOVEL = 0.75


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

    def is_header(self, row: int, notes: ReadingLog | None = None) -> bool:
        """Whether a row names the columns below it. Where that is in doubt, offer the opposite."""
        titles, below = self.texts[row], self.texts[row + 1 : row + 1 + _BODY_ROWS]
        body = [cells for cells in below if cells != titles]
        if self._reads_as_titles(row, body):
            if notes and self.novelty[row] == 0 and _counts_up(titles):
                notes.offer("Read the first row as data", header=False)
            return True
        columns = list(zip_longest(*body, fillvalue=""))
        if not body or all("=" in title for title in titles):
            return False
        is_ragged = len(set(self.lengths[row:])) > 1 and _share(body, len(titles)) < 0.5
        if is_ragged and self.novelty[row] < 0.5:
            return False
        unlike, alike = _contrast(titles, columns)
        may_be_short = is_ragged and self.novelty[row] == 1 and len(titles) > 1
        if _leaves_unnamed(titles, body, columns) and not (may_be_short and unlike > alike):
            return False
        if unlike >= 1 and unlike > alike:
            return True
        if self.novelty[row] < _NOVEL or self.filled[row] < 2 or (alike and len(titles) < 4):
            return False

        # All that is left to go by is that these cells never come again, unlike other rows'.
        is_shared = share_values(columns)
        if len(body) < _FEW_ROWS:
            is_data = alike or is_shared or len(set(self.lengths[row:])) > 1
            verdict = self._rivals(row) <= 0.25 and not is_data
        elif is_ragged:
            verdict = self._rivals(row) == 0 and len(columns) <= len(titles)
        else:
            verdict = self._rivals(row) == 0 and not (alike and is_shared and not unlike)
        if notes and not alike and (is_shared or not verdict):
            meaning = "data" if verdict else "column names"
            notes.offer(f"Read the first row as {meaning}", header=not verdict)
        return verdict

    def _rivals(self, row: int) -> float:
        """The share of later rows that are about as novel."""
        later = self.novelty[row + 1 + self.subtitle_rows(row) :]
        return float(np.mean(later >= self.novelty[row] - 0.1))

    def subtitle_rows(self, row: int) -> int:
        """How many full rows of words below a header never come again: a survey's questions."""
        last = row
        while last < min(row + 2, len(self.texts) - _FEW_ROWS):
            cells = self.texts[last + 1]
            is_full = self.filled[last + 1] == self.filled[row] > 2
            if not (is_full and self.novelty[last + 1] == 1 and common_kind(cells) is Kind.TEXT):
                break
            last += 1
        return 0 if (self.novelty[last + 1 :] > 0.8).any() else last - row

    def spanned_titles(self, row: int) -> list[str] | None:
        """The titles, where a row's own span several columns and the next row names those."""
        if (
            len(self.texts) - row < _FEW_ROWS
            or self.filled[row + 1] <= self.filled[row + 2 :].max()
        ):
            return None
        pairs = list(zip_longest(self.texts[row], self.texts[row + 1], fillvalue=""))
        spanned = [lower for upper, lower in pairs if not upper]
        if self.filled[row] < 2 or len(spanned) < 2 or not all(spanned) or pairs[0][1]:
            return None
        next_uppers = [upper for upper, _ in pairs[1:]] + ["the end"]
        return [
            upper if upper and following else lower or upper
            for (upper, lower), following in zip(pairs, next_uppers, strict=True)
        ]

    def _reads_as_titles(self, row: int, body: list[list[str]]) -> bool:
        """Familiar or numbered titles make a header, unless the items are called so too."""
        titles = self.texts[row]
        named = set(titles) - {""}
        if _counts_up(titles):
            if any(len(cells) > len(titles) for cells in body):
                return False
            if common_kind(cell for cells in body for cell in cells) is not Kind.NUMBER:
                return True
            is_padded = len(set(self.lengths[row:])) == 1
            return is_padded and (titles[0] in ("", "0") or _share(body, len(titles)) < 1)
        is_apart = self.recurs_whole[row] and all(map(named.isdisjoint, body))
        if self.novelty[row] <= 0.9 and not (is_apart and len(named) > 1):
            return False
        familiar = sum(map(is_known, named))
        return any(numbered(titles)) or familiar == len(named) or familiar > max(2, len(named) / 2)

    def is_units_row(self, row: int) -> bool:
        """Whether a row has words above numbers or flags, and nothing that looks like data."""
        cells, body = self.texts[row], self.texts[row + 1 : row + 1 + _BODY_ROWS]
        if len(body) < 3 or any(kind_of(cell) is not Kind.TEXT for cell in cells):
            return False
        pairs = zip(cells, zip_longest(*body, fillvalue=""), strict=False)
        is_rule = set(cells) == {"-"}
        worded = [pair for pair in pairs if is_rule or pair[0].lower() not in NO_VALUE]
        if any(cell in column or cell.lower() in YES | NO for cell, column in worded):
            return False
        return any(common_kind(column) in (Kind.NUMBER, Kind.FLAG) for _, column in worded)


def _counts_up(titles: list[str]) -> bool:
    """Whether titles run 0, 1, 2 or 1, 2, 3, perhaps after that of an index."""
    numbers = titles if titles[0].isdecimal() else titles[1:]
    series = (list(map(str, range(first, first + len(numbers)))) for first in (0, 1))
    return len(numbers) > 1 and numbers in series


def _share(rows: list[list[str]], width: int) -> float:
    """The share of rows that have some width."""
    return sum(len(cells) == width for cells in rows) / max(len(rows), 1)


def _leaves_unnamed(
    titles: list[str], body: list[list[str]], columns: list[tuple[str, ...]]
) -> bool:
    """Whether many well-used columns would have no title. The first may be an index."""
    if len(titles) > 1 and _share(body, len(titles) + 1) == 1:
        return False
    untitled = [cells for title, cells in zip_longest(titles[1:], columns[1:]) if not title]
    used = sum(cells.count("") < 0.9 * len(cells) for cells in untitled if cells)
    return used > max(len(titles), len(columns)) // 5


def _contrast(titles: list[str], columns: list[tuple[str, ...]]) -> tuple[float, int]:
    """Of the cells above numbers, dates, codes or flags: how many are unlike them, and alike."""
    unlike, alike = 0.0, 0
    for title, column in zip(titles, columns, strict=False):
        below = common_kind(column)
        is_thin = below is not Kind.FLAG and 2 * column.count("") > len(column)
        if is_thin or below in (Kind.TEXT, Kind.EMPTY) or title.lower() in NO_VALUE:
            continue
        pair = kind_of(title), below
        # Above flags, a long number is an item's code and a short one a quantity.
        is_quantity = pair == (Kind.NUMBER, Kind.FLAG) and len(title) < 3
        if title in column or is_quantity or pair in ((below, below), (Kind.NUMBER, Kind.CODE)):
            alike += 1
        else:
            unlike += 0.5 if pair == (Kind.CODE, Kind.NUMBER) else 1  # x1, or invoice C17?
    return unlike, alike
