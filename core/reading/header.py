"""Find the table among a file's rows: titles above it, its header, totals below it."""

import re
from itertools import zip_longest

import numpy as np

from ..errors import InputError
from . import limits
from .arrays import filled_widths, tally
from .cells import Cells
from .kinds import NO_VALUE, Kind, common_kind, kind_of, share_values
from .notes import Notes, quoted
from .settings import ReadSettings
from .table import Rows, Table
from .titles import is_known, numbered

_MOST_TITLE_ROWS = 20
_BODY_ROWS = 30  # that a possible header is compared with
_FEW_ROWS = 20
_NAMED_PLACES = 64  # in ragged rows without a header
_COMMENT = re.compile(r"[#%](?![^\s#%])|//|sep=|@[A-Z]")
_TOTAL = re.compile(r"(?:grand )?(?:totals?|sum|summe|gesamt)\W*", re.IGNORECASE)


def find_table(cells: Cells, settings: ReadSettings, notes: Notes) -> Table:
    widths = filled_widths(cells.codes, cells.offsets)
    skipped = settings.skip_rows or 0
    everything = Rows(cells, cells.offsets[:-1], widths)[skipped:]
    rows = everything if everything.widths.all() else everything[everything.widths > 0]
    notes.left_out(min(skipped, len(cells)), "row", " at the top")
    if not len(rows):
        raise InputError("The file is empty: it has no rows of data. Choose one that has.")
    notes.left_out(len(everything) - len(rows), "blank row")
    if cells.titles is not None:
        limits.COLUMNS.check(len(cells.titles))
        return Table(rows, cells.titles, has_header=True)
    if cells.layout:
        return Table(rows, [""] * min(rows.widths.max(), _NAMED_PLACES), has_header=False)

    top = _Top(rows, notes)
    first = 0 if settings.skip_rows is not None else top.title_rows()
    has_header = top.is_header(first, offer=True) if settings.header is None else settings.header
    notes.detected.update(header=has_header, skip_rows=int(top.numbers[first]) if first else 0)
    if first:
        notes.left_out(first, "title row", f": {quoted(map(_label, top.texts[:first]))}")
    if first and not has_header:
        notes.offer("Read the top rows as data", skip_rows=0)
    titles, body = top.texts[first], rows[first + has_header :]
    if not len(body):
        raise InputError(
            "The file has a header but no rows of data. If that row is data, turn header off."
        )
    if has_header and top.is_units_row(first + 1):
        notes.left_out(
            1, "row", f" of units below the header: {quoted([_label(top.texts[first + 1])])}"
        )
        body = body[1:]
    body = _without_footer(body, top.counts, notes)
    if has_header:
        body = _without_copies(body, rows[first : first + 1], top.counts, notes)
        if body.widths.min() == body.widths.max() == len(titles) + 1 and _has_row_names(body):
            titles = ["", *titles]
    else:
        widest = int(body.widths.max())
        is_even = np.mean(body.widths == widest) > 0.5
        titles = [""] * (widest if is_even else min(widest, _NAMED_PLACES))
    limits.COLUMNS.check(len(titles))
    return Table(body, titles, has_header)


class _Top:
    """The first rows of a file, weighed against the rest."""

    def __init__(self, rows: Rows, notes: Notes) -> None:
        cells, head = rows.cells, rows[: _MOST_TITLE_ROWS + _BODY_ROWS]
        self.notes = notes
        self.texts = cells.rows(head.starts, np.minimum(head.widths, limits.COLUMNS.most + 1))
        self.numbers = np.searchsorted(cells.offsets, head.starts, "right") - 1
        self.is_padded = len(set(np.diff(cells.offsets[self.numbers[-1] // 2 :][:30]))) == 1
        self.counts = tally(cells.codes, len(cells.texts))
        # Per row, the share of its filled cells whose text occurs nowhere else.
        coded = np.concatenate(
            [
                cells.codes[start : start + width]
                for start, width in zip(head.starts, head.widths, strict=True)
            ]
        )
        edges = np.cumsum(head.widths) - head.widths
        self.filled = np.add.reduceat(coded > 0, edges, dtype=int)
        once = (self.counts[coded] == 1) & (coded > 0)
        self.novelty = np.add.reduceat(once, edges, dtype=int) / self.filled

    def title_rows(self) -> int:
        """How many rows stand above the header, or above the data if there is no header."""
        most = min(_MOST_TITLE_ROWS, len(self.texts) - 2)
        comments = reach = 0
        while comments < most and _COMMENT.match(self.texts[comments][0]):
            comments += 1
        while reach < most and (reach < comments or self._could_be_title(reach)):
            reach += 1
        candidates = range(comments + 1, reach + 1)
        gaps = np.flatnonzero(np.diff(self.numbers) > 1) + 1
        after_gap = [row for row in candidates if row in gaps]
        wider = [row for row in candidates if self.filled[row] > self.filled[comments:row].max()]
        for row in [*reversed(after_gap), *wider, comments]:
            if self.is_header(row) and not (row > comments and self._heads_as_much(comments, row)):
                return row
        # Above data with no header, only a gap tells a title from a small basket.
        if after_gap and gaps[-1] - after_gap[-1] == 0 and self.filled[: after_gap[-1]].max() <= 2:
            is_worded = any(kind_of(cell) is Kind.TEXT for cell in self.texts[comments])
            return after_gap[-1] if is_worded else comments
        return comments

    def _could_be_title(self, row: int) -> bool:
        return bool(self.novelty[row] >= 0.5)

    def _heads_as_much(self, upper: int, lower: int) -> bool:
        """Whether a row is a header in its own right, as wide as a later candidate."""
        cells = self.texts[upper]
        return self.filled[upper] >= self.filled[lower] and all(map(is_known, filter(None, cells)))

    def is_header(self, row: int, offer: bool = False) -> bool:
        """Whether a row names the columns below it. If that is in doubt, `offer` the opposite."""
        titles, below = self.texts[row], self.texts[row + 1 : row + 1 + _BODY_ROWS]
        named = [title for title in titles if title]
        if all(map(is_known, named)) and (len(named) > 1 or self.novelty[row] == 1):
            return True
        if runs := numbered(titles):
            if "" not in runs:
                if self.novelty[row] > 0.9:
                    return True
            elif len(runs[""]) >= len(named) - 1 and self._bare_numbers_are_titles(titles, below):
                return True

        body = [cells for cells in below if cells != titles]  # joined files repeat their header
        columns = list(zip_longest(*body, fillvalue=""))
        pairs = list(zip_longest(titles, columns))
        if (
            not body
            or sum(title in (column or ()) for title, column in pairs if title) > len(named) / 2
        ):
            return self._holds_own_titles(titles, columns)
        unnamed = sum(
            not title and column.count("") < 0.9 * len(body)
            for title, column in pairs[1:]
            if column
        )
        if unnamed > len(pairs) // 5 and {len(cells) for cells in body} != {len(named) + 1}:
            return False
        unlike, alike = _contrast(titles, columns)
        if unlike > alike and (
            self.novelty[row] > 0.5
            or len(body) < len(below)
            or not share_values(columns)
            or unlike > len(named) / 2
        ):
            return True
        if self.novelty[row] < 0.75 or len(named) < 2:
            return False

        # All that is left to go by is that these cells never come again, unlike other rows'.
        rivals = np.mean(self.novelty[row + 1 :] >= 0.75)
        is_ragged = np.mean([len(cells) == len(titles) for cells in body]) < 0.5
        is_shared = share_values(columns)
        if len(body) < _FEW_ROWS:
            verdict = rivals <= 0.25 and not (alike or is_shared or is_ragged)
        else:
            verdict = (
                rivals == 0
                and not (alike and is_ragged)
                and len(titles) >= len(columns) - (not is_ragged)
            )
        if offer and (is_shared or not verdict) and not alike:
            meaning = "data" if verdict else "column names"
            self.notes.offer(f"Read the first row as {meaning}", header=not verdict)
        return bool(verdict)

    def _bare_numbers_are_titles(self, titles: list[str], below: list[list[str]]) -> bool:
        """0, 1, 2 is a header, unless it is one basket of numbered items among others."""
        if any(len(cells) > len(titles) for cells in below):
            return False
        if common_kind(cell for cells in below for cell in cells) is not Kind.NUMBER:
            return True
        return self.is_padded and (titles[0] in ("", "0") or min(map(len, below)) < len(titles))

    @staticmethod
    def _holds_own_titles(titles: list[str], columns: list[tuple[str, ...]]) -> bool:
        return False

    def is_units_row(self, row: int) -> bool:
        """Whether a row has words above every column of numbers, and nothing like data."""
        cells, body = self.texts[row], self.texts[row + 1 : row + 1 + _BODY_ROWS]
        if len(body) < 3 or any(kind_of(cell) is not Kind.TEXT for cell in cells):
            return False
        pairs = [
            pair
            for pair in zip(cells, zip_longest(*body, fillvalue=""), strict=False)
            if pair[0].lower() not in NO_VALUE
        ]
        return not any(cell in column for cell, column in pairs) and any(
            common_kind(column) is Kind.NUMBER for _, column in pairs
        )


def _contrast(titles: list[str], columns: list[tuple[str, ...]]) -> tuple[int, int]:
    """Of the cells above numbers, dates, codes or flags: how many are unlike them, and alike."""
    unlike = alike = 0
    for title, column in zip(titles, columns, strict=False):
        kinds = {common_kind([title]), common_kind(column)}
        if Kind.EMPTY in kinds or common_kind(column) is Kind.TEXT:
            continue
        if (
            title in column
            or len(kinds) == 1
            or (kind_of(title) is not Kind.TEXT and kinds <= {Kind.NUMBER, Kind.CODE})
            or (title in ("0", "1"))
        ):
            alike += 1
        else:
            unlike += 1
    return unlike, alike


def _has_row_names(body: Rows) -> bool:
    """R writes no title above its row names."""
    return len(np.unique(body.cells.codes[body.starts[:100]])) == len(body.starts[:100]) > 1


def _label(cells: list[str]) -> str:
    return ", ".join(filter(None, cells))


def _without_footer(body: Rows, counts: np.ndarray, notes: Notes) -> Rows:
    """Drop a row of totals at the end, and a last remark that is set apart by a blank row."""
    cells = body.cells
    while len(body) > 2:
        last = body[-1:]
        first, *others = filter(None, last.texts()[0])
        coded = cells.codes[last.starts[0] :][: last.widths[0]]
        numbers = np.searchsorted(cells.offsets, body.starts[-3:], "right")
        is_total = _TOTAL.fullmatch(first) and all(kind_of(text) is Kind.NUMBER for text in others)
        is_apart = numbers[2] - numbers[1] > 1 == numbers[1] - numbers[0]
        is_remark = not others and (_COMMENT.match(first) or (is_apart and " " in first))
        if counts[coded[coded > 0][0]] > 1 or not (is_total or is_remark):
            break
        notes.left_out(1, "row", f" below the data: {quoted([_label([first, *others])])}")
        body = body[:-1]
    return body


def _without_copies(body: Rows, header: Rows, counts: np.ndarray, notes: Notes) -> Rows:
    codes = body.cells.codes
    titles = codes[header.starts[0] :][: header.widths[0]]
    if counts[titles].min() < 2:
        return body
    copies = np.flatnonzero(body.widths == len(titles))
    for place, code in enumerate(titles):
        copies = copies[codes[body.starts[copies] + place] == code]
    if len(copies) in (0, len(body)):
        return body
    notes.left_out(len(copies), "repeat", " of the header")
    return body[np.delete(np.arange(len(body)), copies)]
