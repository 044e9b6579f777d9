"""What the cells show if columns are taken as the slots of a basket. `signals` weighs it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, compress

import numpy as np

from ..kinds import NA_WORDS, Kind, common_kind, share_values, sharing
from .lines import repeats_within
from .table import Column, Table, spread
from .titles import ITEM, NOT_ITEM, numbered

_MOST_LEADING = 6  # columns of ids, dates and counts before the items
_FEW_ROWS = 20


def is_ragged(table: Table) -> bool:
    """Whether the rows are lists of items that pay no heed to columns."""
    if table.has_header:
        if not table.overflow:
            return False
        # In the long layout a few such rows are names with a stray separator, and are refused.
        is_one_per_row = len(table.columns) == 1 or table.columns[0].distinct == len(table)
        is_named = table.columns[-1].says(ITEM)
        return table.overflow > 0.25 * len(table) or (is_named and is_one_per_row)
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


def slot_groups(
    table: Table, free: list[Column], described: list[Column]
) -> Iterator[list[Column]]:
    """Columns that could be a basket's first item, its second and so on."""
    if not table.has_header:
        yield after_leading(table, free)
        return
    runs = numbered([column.title for column in table.columns]).values()
    unnumbered = set(range(len(table.columns))).difference(*runs)
    others = [c for c in free if c.place in unnumbered and c.could_be_items and not c.is_flag]
    for places in runs:
        # pandas numbers ids and dates along with the items.
        run = after_leading(table, [table.columns[p] for p in places if table.columns[p] in free])
        # The first slot may have a title of its own, as a principal diagnosis has.
        firsts = [c for c in others if c.place == places[0] - 1 and 12 < c.distinct < len(table)]
        yield firsts + run if firsts and sharing([c.stock for c in firsts + run])[0] else run
    others = [column for column in others if column in described or column.blank]
    found = list(compress(others, sharing([column.stock for column in others])))
    for column in others:  # the last slots are too seldom filled to show what they hold
        is_next = found and column.place == found[-1].place + 1
        if is_next and column.blank >= found[-1].blank > 0.5 and column.kind is found[0].kind:
            found.append(column)
    yield found


@dataclass
class Slots:
    table: Table
    columns: list[Column]
    described: list[Column]  # all the columns that could give items

    @cached_property
    def _cells(self) -> np.ndarray:
        """Some rows of the columns, with 0 for NA and its like."""
        rows = spread(len(self.table))
        cells = np.array([column.text_codes[column.codes[rows]] for column in self.columns]).T
        codes, places = np.unique(cells, return_inverse=True)
        texts = self.table.rows.cells.texts.take(codes)
        is_item = np.array([text != "" and text.lower() not in NA_WORDS for text in texts])
        return ((places + 1) * is_item[places]).reshape(cells.shape)

    @cached_property
    def share_values(self) -> bool:
        return share_values([column.stock for column in self.columns])

    @property
    def have_own_values(self) -> bool:
        """Whether each column repeats values that the others lack."""
        recur = all(2 * column.distinct <= column.filled for column in self.columns)
        return recur and self.table.has_header and not self.share_values

    @property
    def have_own_numbers(self) -> bool:
        return self.are_numbers and len(self.table) > _FEW_ROWS and not self.share_values

    @cached_property
    def are_padded(self) -> bool:
        """Whether many rows end early, and few have gaps before their end."""
        filled = self._cells > 0
        has_gap = (filled[:, 1:] > filled[:, :-1]).any(axis=1)
        has_all_sizes = len(set(filled.sum(axis=1).tolist())) > min(len(self.columns) / 2, 4)
        return bool(filled[:, -1].mean() <= 0.8 and has_gap.mean() < 0.2 and has_all_sizes)

    @cached_property
    def repeats(self) -> tuple[float, float]:
        rows, places = self._cells.nonzero()
        counts = np.bincount(self._cells[rows, places])
        chance = int(counts @ (counts - 1)) / max(len(rows) * (len(rows) - 1), 1)
        return repeats_within(rows, self._cells[rows, places], chance)

    @property
    def are_numbered(self) -> bool:
        runs = numbered([column.title for column in self.table.columns]).values()
        return any({column.place for column in self.columns[1:]} <= set(run) for run in runs)

    @property
    def are_numbers(self) -> bool:
        return all(column.is_numeric or not column.distinct for column in self.columns)

    @property
    def are_measurements(self) -> bool:
        kinds = {column.kind for column in self.columns[:8] if column.blank < 0.5}
        is_mixed = Kind.TEXT in kinds and not kinds.isdisjoint({Kind.NUMBER, Kind.DATE})
        return is_mixed or self.columns[0].says(NOT_ITEM)

    @property
    def are_marks(self) -> bool:
        """Whether the cells are a few numbers, as the answers on a scale are."""
        most = max(column.distinct for column in self.columns)
        return self.are_numbers and most < 10 and len(self.table) > _FEW_ROWS

    @property
    def have_decimals(self) -> bool:
        return any(c.is_numeric and not c.is_whole for c in (*self.columns, *self.skipped_numbers))

    @cached_property
    def skipped_numbers(self) -> list[Column]:
        """Without titles: the numbers that would be taken for ids, but are no ids or sizes."""
        others = (c for c in self.described if c.is_numeric and c not in self.columns)
        return [] if self.table.has_header else [c for c in others if not _is_size(self.table, c)]

    @property
    def left_out(self) -> float:
        """The share of the described columns that are no slots, nor a slot's quantity or price."""
        others = [c for c in set(self.described) - set(self.columns) if not c.says(NOT_ITEM)]
        return len(others) / (len(others) + len(self.columns)) if self.table.has_header else 0


def after_leading(table: Table, columns: list[Column]) -> list[Column]:
    """The columns that are left after the ids, dates and counts that open each row."""
    if table.has_row_labels:
        return columns
    sizes = (place + 1 for place, c in enumerate(columns[:_MOST_LEADING]) if _is_size(table, c))
    start = max(sizes, default=0)
    while start < min(len(columns), _MOST_LEADING) and _leads(table, columns[start]):
        start += 1
    return columns[start:]


def _is_size(table: Table, column: Column) -> bool:
    """Whether a column gives the number of cells after it."""
    tails = (row[column.place :] for row in table.sample)
    return len(table) > 2 and all(tail[:1] == [str(sum(map(bool, tail[1:])))] for tail in tails)


def _leads(table: Table, column: Column) -> bool:
    own = table.sampled(column)
    later = [row[column.place + 1 :] for row in table.sample]
    rest = list(filter(None, chain.from_iterable(later)))
    if not rest or column.says(ITEM) or column is table.columns[-1]:
        return False
    is_serial = own[0] in ("0", "1") and column.texts_in(slice(5)) in (list("01234"), list("12345"))
    if not any(own) or (is_serial and column.distinct == len(table)):
        return True
    if len(set(own).intersection(rest)) > 0.2 * len(set(own)):
        return False
    kind, items_kind = common_kind(own), common_kind(row[-1] for row in later if row)
    if kind is not Kind.TEXT and len(own) > 1 and (kind is Kind.DATE or items_kind is Kind.TEXT):
        return items_kind is not Kind.DATE
    # Names that never come again, before items that do.
    is_enough = len(own) >= (_FEW_ROWS if kind is Kind.TEXT else 4)
    recur = len(table) > 200 or len(set(rest)) < 0.8 * len(rest)
    return is_enough and recur and set(own).isdisjoint(rest) and column.distinct == len(table)
