"""The basket layout: rows whose cells are items, whatever column they stand in."""

from collections.abc import Sequence

import numpy as np

from ..detection.table import Column, Table, spread
from ..detection.titles import DETAIL, ID, ITEM, ORDER, PERSON, QUANTITY, TIME, numbered, words_of
from ..kinds import NA_WORDS, Kind, common_kind, share_values

_MOST_LEADING = 6  # columns of ids, dates and counts before the items
_FEW_ROWS = 20
# Answers to a survey repeat within a row far more often than the items of a basket.
_MOST_REPEATS = 0.3


def lacks_columns(table: Table) -> bool:
    """Whether rows without a header are too uneven for columns, or have no need of them."""
    sample, widths = table.sample, table.rows.widths
    if sum("=" in row[-1] for row in sample) > 0.9 * len(sample):
        return True
    usual = sorted(map(len, sample))[len(sample) // 2]
    lengths = table.rows[spread(len(table))].lengths()
    lacks_last_values = widths.min() >= 0.75 * lengths.max() and lengths.min() == lengths.max()
    if np.count_nonzero(widths == usual) < 0.9 * len(widths) and not lacks_last_values:
        return common_kind(cell for row in sample[:16] for cell in row[1:]) is not Kind.FLAG
    return all(len(row) > 3 and _rises(row) for row in sample[:8])


def _rises(row: list[str]) -> bool:
    """FIMI lists a basket's item numbers in rising order."""
    if not all(map(str.isdecimal, row)) or max(map(len, row)) > 18:
        return False
    numbers = list(map(int, row))
    return numbers == sorted(set(numbers))


def numbered_places(table: Table, free: list[Column], described: list[Column]) -> list[Column]:
    """The columns whose numbered titles stand for a basket's first item, its second and so on."""
    for stem, places in numbered([column.title for column in table.columns]).items():
        words, columns = set(words_of(stem)), [table.columns[place] for place in places]
        if words & (DETAIL | QUANTITY):
            continue
        is_padded = _is_padded(table, columns)
        if words & ITEM and (is_padded or not _are_ratings(table, columns)):
            return [column for column in columns if column in free]
        if is_padded and set(described) <= set(columns):
            # pandas numbers ids and dates along with the items.
            return after_leading(table, [column for column in columns if column in free])
    return []


def _are_ratings(table: Table, columns: list[Column]) -> bool:
    are_numbers = all(column.kind in (Kind.NUMBER, Kind.FLAG) for column in columns)
    return are_numbers and _repeats(table, columns) > _MOST_REPEATS / 2


def are_places(table: Table, columns: list[Column]) -> bool:
    """Whether even rows hold baskets rather than a table's attributes."""
    kinds = {column.kind for column in columns} - {Kind.EMPTY}
    are_words = kinds <= {Kind.TEXT, Kind.CODE}
    if not are_words and (Kind.TEXT in kinds or not all(column.is_whole for column in columns)):
        return False
    if not table.has_header:
        return len(table) < _FEW_ROWS or _repeats(table, columns) <= _MOST_REPEATS
    if not share_values([column.sample for column in columns]):
        return False
    if numbered([column.title for column in columns]):
        return _repeats(table, columns) <= _MOST_REPEATS / (1 if are_words else 2)
    return are_words and _is_padded(table, columns) and _repeats(table, columns) < _MOST_REPEATS / 2


def _rows(table: Table, columns: Sequence[Column]) -> list[list[str]]:
    rows = zip(*map(table.sampled, columns), strict=True)
    return [["" if cell.lower() in NA_WORDS else cell for cell in row] for row in rows]


def _is_padded(table: Table, columns: Sequence[Column]) -> bool:
    """Whether many rows end early, and few have gaps before their end."""
    rows = [list(map(bool, row)) for row in _rows(table, columns)]
    short = sum(not row[-1] for row in rows)
    gapless = sum(row == sorted(row, reverse=True) for row in rows)
    return short >= 0.2 * len(rows) and gapless > 0.8 * len(rows)


def _repeats(table: Table, columns: Sequence[Column]) -> float:
    """The share of cells that repeat another in their row."""
    rows = [list(filter(None, row)) for row in _rows(table, columns)]
    return 1 - sum(len(set(row)) for row in rows) / max(sum(map(len, rows)), 1)


def after_leading(table: Table, columns: list[Column]) -> list[Column]:
    """The columns that are left after the ids, dates and counts that open each row."""
    if table.has_row_labels:
        return columns
    start = 0
    while start < min(len(columns), _MOST_LEADING) and _leads(table, columns[start]):
        start += 1
    return columns[start:]


def _leads(table: Table, column: Column) -> bool:
    own = table.sampled(column)
    later = [list(filter(None, row[column.place + 1 :])) for row in table.sample]
    rest = [cell for row in later for cell in row]
    if not rest or column.says(ITEM) or column is table.columns[-1]:
        return False
    if column.says(ORDER | PERSON | ID | TIME | QUANTITY) or not any(own):
        return True
    if len(own) > 2 and own == [str(len(row)) for row in later]:
        return True

    values = set(own)
    is_serial = len(own) > 4 and column.texts_at(5) in (list("01234"), list("12345"))
    if is_serial and column.distinct == len(table):
        return True
    if len(values.intersection(rest)) > 0.2 * len(values):
        return False
    kind, items_kind = common_kind(own), common_kind(row[-1] for row in later if row)
    if kind is not Kind.TEXT and len(own) > 1 and (kind is Kind.DATE or items_kind is Kind.TEXT):
        return items_kind is not Kind.DATE
    # Names that never come again, before items that do.
    is_unique = column.distinct == len(table) and values.isdisjoint(rest)
    enough = _FEW_ROWS if kind is Kind.TEXT else 4
    return (
        is_unique and len(own) >= enough and (len(table) > 200 or len(set(rest)) < 0.8 * len(rest))
    )
