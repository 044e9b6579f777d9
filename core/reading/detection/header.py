"""Cut the table out of a file's rows: without blank rows, titles above it or totals below it."""

import re

import numpy as np

from ...data.itemsets import tally
from ...data.transactions import Answer
from ...ground.errors import InputError
from ...ground.phrases import quoted
from .. import limits
from ..cells import Cells
from ..kinds import Kind, kind_of
from ..log import ReadingLog
from ..settings import ReadSettings
from . import signals
from .first_rows import FirstRows
from .header_row import HeaderRow
from .melted import pivoted
from .table import Rows, Table
from .titles import ITEM, SUM_ROW, words_of

_NAMED_PLACES = 64  # in ragged rows without a header
_MOST_TITLE_ROWS, _MOST_FOOTER_ROWS = 20, 10
_COMMENT = re.compile(r"[#%][\s#%]+\S|[#%]{2}|//|```|sep=|@[A-Z]{4}")


def find_table(cells: Cells, settings: ReadSettings, notes: ReadingLog) -> Table:
    return pivoted(_cut_out(cells, settings, notes), settings, notes)


def _cut_out(cells: Cells, settings: ReadSettings, notes: ReadingLog) -> Table:
    rows = Rows.of(cells)
    if settings.skip_rows:
        notes.left_out(len(rows[: settings.skip_rows]), "row", " at the top")
        rows = rows[settings.skip_rows :]
    blank = len(rows) - np.count_nonzero(rows.widths)
    if blank == len(rows):
        raise InputError("The data is empty: it has no rows. Choose a file that has some.")
    if blank and cells.layout != "onehot":
        notes.left_out(blank, "blank row")
        rows = rows[rows.widths > 0]
    if cells.layout:
        return Table(rows, [], has_header=False)
    if cells.titles is not None:
        return Table(rows, cells.titles, has_header=True)

    limits.COLUMNS.check(int(rows.widths.max()), "A row")
    counts = tally(cells.codes, len(cells.texts))
    top = FirstRows(rows, counts)
    first = _title_rows(top) if settings.skip_rows is None else 0
    uppers = range(first + 1) if settings.header is not False else ()
    spans = ((row, titles) for row in uppers if (titles := top.spanned_titles(row)))
    first, spanned = next(spans, (first, None))
    has_header = settings.header
    if has_header is None:
        row = HeaderRow(top, first, is_expected=settings.layout in ("table", "onehot"))
        has_header = bool(spanned) or _is_header(row, notes)
    notes.detected.update(header=has_header, skip_rows=int(top.numbers[first]) if first else 0)
    notes.left_out(first, "title row", f": {_shown(rows[:first])}")
    if first and not has_header:
        notes.offer("Read the top rows as data", skip_rows=0)

    titles = (spanned or top.texts[first]) if has_header else []
    body = _without_footer(rows[first + has_header :], titles, counts, notes)
    if not len(body):
        raise InputError(
            "The file has a header but no rows of data. If that row is data, turn header off."
        )
    if not has_header:
        return Table(body, [""] * _usual_width(body), has_header=False)
    if more := 1 if spanned else top.subtitle_rows(first):
        notes.left_out(more, "row", f" of units or subtitles: {_shown(body[:more])}")
        body = body[more:]
    body = _without_copies(body, rows[first : first + 1].codes(), counts, notes)
    if _has_row_names(body, len(titles)):
        titles = ["", *titles]
    # Untitled columns at the right hold either more items or something else.
    if ITEM.isdisjoint(words_of(titles[-1])):
        titles += [""] * (min(top.lengths[first], body.widths.max()) - len(titles))
    return Table(body, titles, has_header=True)


def _title_rows(top: FirstRows) -> int:
    """How many rows stand above the header, or above the data if there is no header."""

    def is_header(row: int) -> bool:
        return signals.total(signals.weigh(signals.HEADER, HeaderRow(top, row))) > 0

    most, first = min(_MOST_TITLE_ROWS, len(top.texts) - 2), 0
    while first < most and _COMMENT.match(top.texts[first][0]):
        if top.filled[first] > 2 and is_header(first):
            break
        first += 1
    last = first
    while last < most and top.novelty[last] >= 0.5 and not top.is_plain_header(last):
        last += 1
    below = range(first + 1, last + 1)
    gaps = (np.flatnonzero(np.diff(top.numbers) > 1) + 1).tolist()
    after_gap = [row for row in below if row in gaps]
    # A frame's index has no title, which makes its header no narrower.
    has_corner = np.array([not cells[0] and all(cells[1:]) for cells in top.texts[: last + 1]])
    filled = top.filled[: last + 1] + (has_corner & (top.filled[: last + 1] > 1))
    wider = [row for row in below if filled[row] > filled[first:row].max()]
    if found := next(filter(is_header, [*reversed(after_gap), *wider]), None):
        return found
    # Above data with no header, a gap or its wording tells a title from a small basket.
    if after_gap and len(gaps) <= len(after_gap) + 1:
        row = after_gap[-1]
        is_brief = top.filled[first:row].max() <= 2 and kind_of(top.texts[first][0]) is Kind.TEXT
        # Several pairs such as "Period, May" are no header of wider rows.
        are_pairs = row > first + 1 and top.novelty[first:row].min() == 1
        if is_brief and ((are_pairs and top.filled[row:].max() > 2) or not is_header(first)):
            return row
    while first < most and top.is_caption(first):
        first += 1
    return first


def _is_header(row: HeaderRow, notes: ReadingLog) -> bool:
    scores = signals.weigh(signals.HEADER, row)
    score = signals.total(scores)
    titles = Answer("The first row names the columns", {"header": True})
    data = Answer("The first row is data", {"header": False})
    taken, other = (titles, data) if score > 0 else (data, titles)
    if abs(score) < 2 * signals.CLOSE:
        notes.offer(other.description, **other.settings)
    if abs(score) < signals.CLOSE:
        sides = (scores, {}) if score > 0 else ({}, scores)
        notes.ask(signals.cause_of_doubt(*sides), taken, other)
    return score > 0


def _shown(rows: Rows) -> str:
    return quoted(", ".join(filter(None, cells)) for cells in rows.texts())


def _usual_width(rows: Rows) -> int:
    widest = int(rows.widths.max())
    is_even = 2 * np.count_nonzero(rows.widths == widest) > len(rows)
    return widest if is_even else min(widest, _NAMED_PLACES)


def _has_row_names(body: Rows, title_count: int) -> bool:
    """R writes no title above its row names."""
    if not body.widths.min() == body.widths.max() == title_count + 1 > 2:
        return False
    names = body.cells.codes[body.starts[:100]].tolist()
    return len(set(names)) == len(names) > 1


def _without_footer(body: Rows, titles: list[str], counts: np.ndarray, notes: ReadingLog) -> Rows:
    """Drop a last row of totals, and a last remark that is marked or set apart by a blank row."""
    for _ in range(min(_MOST_FOOTER_ROWS, len(body) - 2)):
        last = body[-1:]
        first, *others = filter(None, last.texts()[0])
        uses = counts[next(filter(None, last.codes()))]
        is_new = uses == 1 + (first in titles)  # a pivot table has a column of totals too
        if others:
            is_footer = (
                is_new and SUM_ROW.fullmatch(first) and Kind.TEXT not in map(kind_of, others)
            )
        else:
            before, after = np.diff(body[-3:].numbers())
            is_apart = before == 1 < after and " " in first
            is_footer = _COMMENT.match(first) or (is_new and (is_apart or SUM_ROW.fullmatch(first)))
        if not is_footer:
            break
        notes.left_out(1, "row", f" below the data: {_shown(last)}")
        body = body[:-1]
    return body


def _without_copies(body: Rows, header: np.ndarray, counts: np.ndarray, notes: ReadingLog) -> Rows:
    if counts[header].min() < 2:
        return body
    copies = np.flatnonzero(body.widths == len(header))
    for place, code in enumerate(header):
        copies = copies[body.cells.codes[body.starts[copies] + place] == code]
    if len(copies) in (0, len(body)):
        return body
    notes.left_out(len(copies), "repeat", " of the header")
    return body[np.delete(np.arange(len(body)), copies)]
