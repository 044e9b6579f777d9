"""Follow a plan: turn a table's cells into entries, each one name in one transaction."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ...data.columns import TableColumn
from ...data.itemsets import tally
from ...ground.memo import remembered
from ...ground.notices import Caution
from ...ground.phrases import counted, quoted
from .. import limits
from ..arrays import filled_cells, gather_runs
from ..detection.column import EXPONENT
from ..detection.keys import Key
from ..detection.plan import Plan
from ..detection.table import ROW_LABEL, Column, Table
from ..detection.titles import SUM_ROW
from ..kinds import NA_WORDS, NO, NO_VALUE, Kind, common_kind, kind_of
from ..lists import split_lists, without_quantities
from ..log import ReadingLog
from ..numbers import (
    FLOAT_ENDINGS,
    decimal_marks,
    given_cuts,
    parse_numbers,
    with_ranges,
    without_float_ending,
    without_units,
)
from ..settings import ReadSettings
from .widths import check_widths

_MOST_KEPT_FLAGS = 20_000_000  # cells of a one-hot file, at a byte each


@dataclass
class Entries:
    """Entry i puts `names[codes[i]]` in transaction `owners[i]`. The name "" is no item."""

    names: list[str]
    owners: np.ndarray  # int32
    codes: np.ndarray  # int32
    uses: np.ndarray | None = None  # of each name, if they have been counted


@dataclass
class Gatherer:
    """Makes the entries of a table, and records each column's role as it goes."""

    table: Table
    plan: Plan
    settings: ReadSettings
    notes: ReadingLog
    roles: dict[Column, str] = field(default_factory=dict)
    na_cells: int = 0
    sold: np.ndarray | None = None  # a mask of the lines that have a key and are no returns
    columns: list[TableColumn] = field(default_factory=list)  # as a table has them

    def gather(self) -> tuple[Entries, int]:
        """The entries, and a bound on the transactions' numbers."""
        plan = self.plan
        self.roles |= {column: role for role, column in plan.roles.items()}
        self.roles |= dict.fromkeys(plan.keys, "key")
        if plan.layout != "basket" or plan.lists:
            check_widths(self.table, plan.layout, self.notes)
        if key := plan.grouping:
            entries, count = self._lines(key), key.count + 1
        else:
            count = len(self.table)
            owners = np.arange(count, dtype=np.int32)
            if plan.layout == "basket" and not plan.lists:
                entries = self._baskets()
            else:
                entries = _joined([self._column(column, owners) for column in plan.items])
        self.report_na()
        return entries, count

    def _baskets(self) -> Entries:
        rows, columns, items = self.table.rows, self.table.columns, set(self.plan.items)
        self.roles.update(dict.fromkeys(items, "item"))
        takes_rest = not self.settings.item_columns or columns[-1] in items
        if self.table.has_header and self.table.overflow:
            longer = counted(self.table.overflow, "row")
            verb = "Took" if takes_rest else "Did not take"
            self.notes.say(f"{verb} the cells beyond the header's columns as items, in {longer}.")
        wanted = np.array([column in items for column in columns] + [takes_rest])
        owners, codes = filled_cells(rows.cells.codes, rows.starts, rows.widths, wanted)
        counts = tally(codes, len(rows.cells.texts))
        used = np.flatnonzero(counts)
        limits.ITEMS.check(len(used))
        if 2 * len(used) < len(counts):  # spares decoding a column of ids
            codes = (np.cumsum(counts > 0, dtype=np.int32) - np.int32(1))[codes]
            names, counts = rows.cells.texts.take(used), counts[used]
        else:
            names = rows.cells.texts.take(np.arange(len(counts)))
        names = _without_float_endings(self._without_closing_dates(names, counts))
        if self.table.has_row_labels:
            self.notes.left_out(len(rows), "label", " before the colon that opens each row")
            names = [ROW_LABEL.sub("", name) for name in names]
        ends = (row[-2:] for row in self.table.sample if len(row) > 1)
        pads = any(left == right and left.lower() in NA_WORDS for left, right in ends)
        return Entries(self.without_na(names, counts, pads), owners, codes, counts)

    def _without_closing_dates(self, names: list[str], counts: np.ndarray) -> list[str]:
        """A date after each row's items has no column of its own, but is no item either."""
        ends = [next(filter(None, reversed(row)), "") for row in self.table.sample[:32]]
        if self.settings.item_columns or common_kind(ends) is not Kind.DATE:
            return names
        is_date = [kind_of(name) is Kind.DATE for name in names]
        if counts[is_date].sum() > len(self.table):  # the items themselves are dates
            return names
        self.notes.left_out(counts[is_date].sum(), "date", " after the items")
        return ["" if date else name for name, date in zip(names, is_date, strict=True)]

    def _lines(self, key: Key) -> Entries:
        plan, notes, owners = self.plan, self.notes, key.owners
        kept = owners > 0
        notes.left_out(len(kept) - np.count_nonzero(kept), "line", f" with no {key.names[0]}")
        short = filter(None, map(EXPONENT.fullmatch, key.columns[0].sample))
        if rounded := [one[0] for one in short if len(one[1]) < int(one[2]) > 10]:
            notes.say(
                Caution(
                    f"A spreadsheet has rounded the numbers in {key.names[0]}, as in {rounded[0]}, "
                    "so several baskets may count as one. Export that column as text."
                )
            )
        if key.is_written_once:
            blank = counted(len(kept) - key.count, "line")
            notes.say(f"Took the {key.names[0]} of the line above for {blank} without one.")
        self.sold = kept = kept & ~(self._returns() | self._subtotals(key))
        blank = np.logical_and.reduce([kept, *(column.codes == 0 for column in plan.items)])
        notes.left_out(np.count_nonzero(blank), "line", " with no item")
        rows = None if kept.all() else kept
        return _joined([self._column(column, owners, rows) for column in plan.items])

    def _subtotals(self, key: Key) -> np.ndarray | np.bool_:
        """The lines that sum up each order, as a printed report has them."""
        item = self.plan.items[0]
        in_all = np.flatnonzero(item.counts >= 0.95 * key.count)
        names = self.table.rows.cells.texts.take(item.text_codes[in_all])
        codes = in_all[[bool(SUM_ROW.fullmatch(name)) for name in names]]
        self.notes.left_out(item.counts[codes].sum(), "line", " with an order's total")
        return np.isin(item.codes, codes) if len(codes) else np.False_

    def _returns(self) -> np.ndarray:
        """Lines with a quantity of 0 or less; if none is negative, those with such a value."""
        quantity, amount = (self.plan.roles.get(role) for role in ("quantity", "amount"))
        returns, reason, shows_returns = np.zeros(len(self.table), bool), "", False
        if quantity:
            numbers = self.measures(quantity)
            returns, reason = (numbers <= 0)[quantity.codes], f"{quantity.name} is 0 or less"
            shows_returns = bool((numbers < 0).any())
            if count := quantity.counts[np.isnan(numbers)].sum():
                self.notes.say(
                    f"Kept {counted(count, 'line')} whose {quantity.name} is not a number."
                )
        if amount and not shows_returns and amount.negatives < 0.5:
            # Ignoring the quantity is how the user asks to keep returns.
            ignored = self.table.named(self.settings.ignore_columns)
            is_negative = self.measures(amount) < 0
            if is_negative.any() and not any(c is amount or c.negatives for c in ignored):
                reason = f"{reason} or whose " if returns.any() else ""
                reason += f"{amount.name} is negative"
                returns |= is_negative[amount.codes]
        if count := np.count_nonzero(returns):
            self.notes.left_out(count, "return line", f", whose {reason}")
            self.notes.headlines.append(f"{counted(count, 'return line')} left out")
        return returns

    @remembered
    def measures(self, column: Column) -> np.ndarray:
        """The values of a quantity or an amount as numbers, without their units."""
        if column in self.plan.flags or (column.kind is Kind.FLAG and not column.is_numeric):
            return self._present(column).astype(float)
        return self.numbers(column, without_units(column.values))

    def _column(
        self, column: Column, owners: np.ndarray, kept: np.ndarray | None = None
    ) -> Entries:
        if column.kind is not Kind.NUMBER and column not in self.plan.lists:
            limits.ITEMS.check(column.distinct, f"The column “{column.name}”")
        codes = column.codes
        if kept is not None:
            owners, codes = owners[kept], codes[kept]
        if column in self.plan.flags:
            self.roles[column] = "flag"
            if len(self.table) * len(self.plan.items) <= _MOST_KEPT_FLAGS:
                self.columns.append(self._flag_column(column))
            owners = owners.compress(self._present(column).take(codes))
            return Entries([column.title or column.name], owners, np.zeros_like(owners))

        is_described = self.plan.layout in ("table", "onehot")
        self.roles[column] = "value" if is_described else "item"
        if column in self.plan.lists:
            self.roles[column] = "list"
            separator = self.plan.lists[column]
            lists = split_lists(self.table.rows.cells, column.text_codes, separator)
            owners = np.repeat(owners, np.diff(lists.offsets)[codes])
            codes = gather_runs(lists.codes, lists.offsets, codes)
            names = lists.texts.take(np.arange(len(lists.texts)))
            if (bare := without_quantities(names)) is not names:
                self.notes.say(f"Took the quantities off the items in {column.name}.")
            names = self.without_na(bare, tally(codes, len(names)))
            if is_described:
                names = [name and f"{column.name}={name}" for name in names]
        elif is_described:
            self.columns.append(kept_column := self._table_column(column))
            names, codes = list(kept_column.items), kept_column.item_places.take(kept_column.codes)
        else:
            names = self.without_na(column.values, column.counts)
        return Entries(names, owners, codes)

    def _present(self, column: Column) -> np.ndarray:
        """Which values of a one-hot column mean that the item is there."""
        words = [text.lower() for text in column.values]
        present = np.array(list(map(column.means_yes, words)))
        if column.kind is not Kind.FLAG:
            amounts = self.numbers(column)
            is_no = np.array([word in NO or word in NO_VALUE for word in words])
            odd = np.flatnonzero(np.isnan(amounts) & ~present & ~is_no)
            detail = f" of {column.name}: {quoted(column.values[code] for code in odd)}"
            self.notes.left_out(column.counts[odd].sum(), "unreadable cell", detail)
            present |= amounts > 0
        return present

    def numbers(self, column: Column, texts: list[str] | None = None) -> np.ndarray:
        given = self.settings.decimal_mark
        texts = texts or (without_units(column.values) if column.has_unit else column.values)
        marks = [given] if given else decimal_marks(texts)
        # Other formats store their numbers as numbers, which become text with a point.
        if len(marks) > 1 and (self.notes.format == "text" or "," in "".join(column.values)):
            if self.notes.detected.get("separator") == "semicolon":
                marks.reverse()
            example = next(text for text in column.values if "," in text or "." in text)
            self.notes.say(
                f"In {column.name}, {example} could have a decimal {marks[0]} or a decimal "
                f"{marks[1]}. Took it as a decimal {marks[0]}; set decimal_mark to change that."
            )
            self.notes.offer(f"Read numbers with a decimal {marks[1]}", decimal_mark=marks[1])
        return parse_numbers(texts, marks[0])

    def _flag_column(self, column: Column) -> TableColumn:
        """A column of yes and no, or of counts, as the table layout would read it."""
        if column.kind is not Kind.NUMBER:
            return TableColumn.of(column.name, column.codes, column.values)
        mark = self.settings.decimal_mark or decimal_marks(column.values)[0]
        numbers = parse_numbers(column.values, mark)
        uncut = TableColumn.of(column.name, column.codes, column.values, numbers)
        return with_ranges(uncut, self._given_cuts, self.settings.bins)

    def _table_column(self, column: Column) -> TableColumn:
        if column.kind is not Kind.NUMBER:
            texts = self.without_na(column.values, column.counts)
            return TableColumn.of(column.name, column.codes, texts)
        numbers = self.numbers(column)
        valid = np.isfinite(numbers)
        names = np.array(column.values, object)
        missing = [code for code in np.flatnonzero(~valid)[1:] if names[code].lower() in NO_VALUE]
        detail = f" in {column.name}: {quoted(names[missing])}"
        self.notes.left_out(column.counts[missing].sum(), "missing number", detail)
        names[missing] = ""
        uncut = TableColumn.of(column.name, column.codes, names.tolist(), numbers)
        cut = with_ranges(uncut, self._given_cuts, self.settings.bins)
        if not cut.cuts:
            return cut
        self.roles[column] = "range"
        labels = [item[len(column.name) + 1 :] for item in cut.items[: len(cut.cuts) + 1]]
        self.notes.say(
            f"Cut {column.name} into {counted(len(labels), 'range')}: {'; '.join(labels)}."
        )
        if (odd := ~valid & (names != "")).any():
            cells = counted(column.counts[odd].sum(), "cell")
            self.notes.say(
                f"Kept {cells} of {column.name} as text, not numbers: {quoted(names[odd])}."
            )
        return cut

    @cached_property
    def _given_cuts(self) -> dict[str, tuple[float, ...] | None]:
        given = given_cuts(self.settings.ranges)
        self.table.named(given)  # refuses a name that is no column's
        return given

    def without_na(self, names: list[str], counts: np.ndarray, pads: bool = False) -> list[str]:
        """Blank out NA and its like if the user says so, or if it only `pads` short baskets."""
        if NA_WORDS.isdisjoint("\n".join(names).lower().split("\n")):
            return names
        is_na = [name.lower() in NA_WORDS for name in names]
        self.na_cells += counts[is_na].sum()
        if pads:
            self.notes.detected["na_is_missing"] = True
        if not self._drops_na:
            return names
        return ["" if na else name for name, na in zip(names, is_na, strict=True)]

    @property
    def _drops_na(self) -> bool:
        given = self.settings.na_is_missing
        return self.notes.detected.get("na_is_missing", False) if given is None else given

    def report_na(self) -> None:
        if self._drops_na:
            self.notes.left_out(self.na_cells, "cell", " with NA, null or the like, as missing")
        elif self.na_cells:
            self.notes.say(
                f"Kept {counted(self.na_cells, 'cell')} with NA, null or the like as real values. "
                "Set na_is_missing to leave them out."
            )
        if 1_000 * self.na_cells >= len(self.table) and self.settings.na_is_missing is None:
            meaning = "a real value" if self._drops_na else "missing"
            self.notes.offer(f"Treat NA as {meaning}", na_is_missing=not self._drops_na)


def _without_float_endings(names: list[str]) -> list[str]:
    """pandas writes the code 4011 as 4011.0, but only in the columns that have empty cells."""
    lines = "\n".join([*names, ""])
    if not any(f"{ending}\n" in lines for ending in FLOAT_ENDINGS):
        return names
    bare = list(map(without_float_ending, names))
    return bare if len(set(bare)) < len(set(names)) else names


def _joined(parts: list[Entries]) -> Entries:
    if len(parts) == 1:
        return parts[0]
    names: list[str] = []
    codes = []
    for part in parts:
        codes.append(part.codes + np.int32(len(names)))
        names += part.names
    return Entries(names, np.concatenate([part.owners for part in parts]), np.concatenate(codes))
