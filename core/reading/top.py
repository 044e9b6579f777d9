"""What a file's first rows are: titles, a header, units or data."""

import re
from itertools import pairwise, zip_longest

import numpy as np

from .kinds import NO_VALUE, Kind, common_kind, kind_of, share_values
from .notes import Notes
from .table import Rows
from .titles import is_known, numbered

COMMENT = re.compile(r"[#%][\s#%]+\S|[#%]{2}|//|sep=|@[A-Z]{4}")
_MOST_TITLE_ROWS = 20
_BODY_ROWS = 30  # that a possible header is compared with
_FEW_ROWS = 20
_NOVEL = 0.75


class Top:
    def __init__(self, rows: Rows, counts: np.ndarray) -> None:
        """`counts` says how often each text occurs in the whole file."""
        head = rows[: _MOST_TITLE_ROWS + _BODY_ROWS]
        self.texts = head.texts()
        self.numbers = head.numbers()
        self.lengths = head.lengths()
        codes, edges = head.codes(), np.cumsum(head.widths) - head.widths
        self.filled = np.add.reduceat(codes > 0, edges, dtype=int)
        once = np.add.reduceat((codes > 0) & (counts[codes] == 1), edges, dtype=int)
        self.novelty = once / self.filled  # the share of a row's cells that never come again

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
        for row in [*reversed(after_gap), *wider, first]:
            if self.is_header(row):
                return row
        # Above data with no header, only a gap tells a title from a small basket.
        if after_gap and len(gaps) <= len(after_gap) + 1:
            row = after_gap[-1]
            if self.filled[first:row].max() <= 2 and kind_of(self.texts[first][0]) is Kind.TEXT:
                return row
        return first

    def _is_comment(self, row: int) -> bool:
        is_marked = COMMENT.match(self.texts[row][0]) is not None
        return is_marked and not (self.filled[row] > 2 and self.is_header(row))

    def _is_plain_header(self, row: int) -> bool:
        """Whether a row is all familiar titles and as wide as what follows."""
        is_wide = self.filled[row] >= self.filled[row:].max()
        return is_wide and all(map(is_known, filter(None, self.texts[row])))

    def is_header(self, row: int, notes: Notes | None = None) -> bool:
        """Whether a row names the columns below it. Where that is in doubt, offer the opposite."""
        titles, below = self.texts[row], self.texts[row + 1 : row + 1 + _BODY_ROWS]
        named = list(filter(None, titles))
        if all(map(is_known, named)) and (len(named) > 1 or self.novelty[row] == 1):
            return True
        if self._has_numbered_titles(row, below):
            return True

        body = [cells for cells in below if cells != titles]  # joined files repeat their header
        columns = list(zip_longest(*body, fillvalue=""))
        if not body or _leaves_unnamed(titles, body, columns):
            return False
        is_ragged = 2 * sum(len(cells) == len(titles) for cells in body) < len(body)
        if is_ragged and self.novelty[row] < 0.5 and len(set(self.lengths[row:])) > 1:
            return False
        unlike, alike = _contrast(titles, columns)
        if unlike > alike:
            return True
        if self.novelty[row] < _NOVEL or len(named) < 2:
            return False

        # All that is left to go by is that these cells never come again, unlike other rows'.
        rivals = np.mean(self.novelty[row + 1 :] >= self.novelty[row] - 0.1)
        is_shared = share_values(columns)
        if len(body) < _FEW_ROWS:
            is_basket = is_shared or len(set(self.lengths[row:])) > 1
            verdict = bool(rivals <= 0.25 and not alike and not is_basket)
        else:
            verdict = bool(
                rivals == 0 and not (is_ragged and (alike or len(columns) > len(titles)))
            )
        if notes and not alike and (is_shared or not verdict):
            meaning = "data" if verdict else "column names"
            notes.offer(f"Read the first row as {meaning}", header=not verdict)
        return verdict

    def _has_numbered_titles(self, row: int, below: list[list[str]]) -> bool:
        """Item 1, Item 2 or 0, 1, 2 is a header, unless the items below are called so too."""
        titles = self.texts[row]
        runs = numbered(titles)
        if "" not in runs:
            return bool(runs) and self.novelty[row] > 0.9
        if len(runs[""]) < len(titles) - 1 or any(len(cells) > len(titles) for cells in below):
            return False
        if common_kind(cell for cells in below for cell in cells) is not Kind.NUMBER:
            return True
        is_padded = len(set(self.lengths[row:])) == 1
        return is_padded and (titles[0] in ("", "0") or min(map(len, below)) < len(titles))

    def is_units_row(self, row: int) -> bool:
        """Whether a row has words above a column of numbers, and nothing that looks like data."""
        cells, body = self.texts[row], self.texts[row + 1 : row + 1 + _BODY_ROWS]
        if len(body) < 3 or any(kind_of(cell) is not Kind.TEXT for cell in cells):
            return False
        pairs = zip(cells, zip_longest(*body, fillvalue=""), strict=False)
        worded = [(cell, column) for cell, column in pairs if cell.lower() not in NO_VALUE]
        if any(cell in column for cell, column in worded):
            return False
        return any(common_kind(column) is Kind.NUMBER for _, column in worded)


def _leaves_unnamed(
    titles: list[str], body: list[list[str]], columns: list[tuple[str, ...]]
) -> bool:
    """Whether many well-used columns would have no title. The first may be an index."""
    if len(titles) > 1 and {len(cells) for cells in body} == {len(titles) + 1}:
        return False
    pairs = list(zip_longest(titles, columns, fillvalue=""))[1:]
    unnamed = sum(
        not title and len(column) - column.count("") > 0.1 * len(body) for title, column in pairs
    )
    return unnamed > (len(pairs) + 1) // 5


def _contrast(titles: list[str], columns: list[tuple[str, ...]]) -> tuple[int, int]:
    """Of the cells above numbers, dates, codes or flags: how many are unlike them, and alike."""
    unlike = alike = 0
    for title, column in zip(titles, columns, strict=False):
        below = common_kind(column)
        if below in (Kind.TEXT, Kind.EMPTY) or title.lower() in NO_VALUE:
            continue
        kind = kind_of(title)
        if below is Kind.FLAG:
            fits = common_kind([title]) is Kind.FLAG and (kind is Kind.NUMBER or title in column)
            fits |= kind is Kind.NUMBER and len(title) < 3
        else:
            fits = title in column or kind is below or {kind, below} == {Kind.NUMBER, Kind.CODE}
        alike += fits
        unlike += not fits
    return unlike, alike
