"""Decide a table's layout from a few general signals. What the user has set always wins."""

from collections.abc import Sequence

import numpy as np

from ..errors import InputError, SettingError
from .keys import find_long
from .kinds import NA_WORDS, NO, NO_VALUE, YES, Kind, common_kind, share_values
from .lists import list_separator
from .notes import Notes
from .plan import Plan
from .settings import LAYOUTS, ReadSettings
from .table import Column, Table
from .titles import DETAIL, ID, ITEM, ORDER, PERSON, QUANTITY, TIME, numbered, words_of

_NEARLY_ALL = 0.75
_MOST_LEADING = 6  # columns of ids, dates and counts before a basket's items
_ABSENT = NO | NO_VALUE


def decide(table: Table, settings: ReadSettings, notes: Notes) -> Plan:
    plan = _Judge(table, settings, notes).decide()
    if not plan.items and not (plan.layout == "basket" and _overflow(table) > 0):
        raise InputError(
            "No column gives items: all are ids, dates, empty or ignored. Set item_columns."
        )
    return plan


def _overflow(table: Table) -> float:
    """The share of rows with cells beyond the named columns."""
    return np.count_nonzero(table.rows.widths > len(table.columns)) / len(table)


class _Judge:
    def __init__(self, table: Table, settings: ReadSettings, notes: Notes) -> None:
        self.table, self.settings, self.notes = table, settings, notes
        self.keys = table.named(settings.key_columns)
        self.items = table.named(settings.item_columns)
        self.quantity = table.named(filter(None, [settings.quantity_column]))
        taken = {*self.keys, *self.quantity, *table.named(settings.ignore_columns)}
        if clash := taken.intersection(self.items):
            raise SettingError(
                f"The column “{clash.pop().name}” is in item_columns and has another role too. "
                "Give it one role."
            )
        self.free = [column for column in table.columns if column not in taken]

    def decide(self) -> Plan:
        if self.table.rows.cells.layout:
            return Plan("basket", self.free)
        layout = self.settings.layout or ("long" if self.quantity else None)
        if layout:
            builders = {"basket": self.basket, "onehot": self.onehot, "table": self.tabular}
            plan = builders[layout]() if layout in builders else self.long(insist=True)
        else:
            plan = self._recognise()
        if plan is None:
            raise InputError(
                "The long layout needs a column that identifies the transaction and another "
                "that holds the item. Check the separator, or set key_columns and item_columns."
            )
        return plan

    def _recognise(self) -> Plan:
        table = self.table
        if not table.has_header and self._is_plain_baskets():
            return self.basket()
        if self._is_onehot():
            self._offer("table")
            return self.onehot()
        if table.has_header and (self._places() or _overflow(table) > 0.1):
            return self.basket()
        if self._list_column():
            if len(self._descriptive()) > 1:
                self._offer("table")
            return self.basket()
        if plan := self.long(insist=False):
            if not table.has_header:
                self._offer("basket")
            elif not (plan.items[0].says(ITEM) and plan.keys[0].says(ORDER | PERSON)):
                self._offer("table")
            return plan
        if len(self._descriptive()) < 2:
            return self.basket()
        if self._is_baskets_without_gaps():
            self._offer("table")
            return self.basket()
        if not table.has_header:
            self._offer("basket")
        return self.tabular()

    def _offer(self, layout: str) -> None:
        self.notes.offer(f"Read it as: {LAYOUTS[layout].lower()}", layout=layout)

    # Signals

    def _is_plain_baskets(self) -> bool:
        """Whether rows without a header are too uneven to be columns, or name their own."""
        widths, sample = self.table.rows.widths, self.table.sample
        if sum("=" in row[0] and "=" in row[-1] for row in sample) > 0.9 * len(sample):
            return True
        usual = np.count_nonzero(widths == np.median(widths[:: len(widths) // 999 + 1]))
        if usual < 0.9 * len(widths):
            return common_kind(cell for row in sample for cell in row) is not Kind.FLAG
        # FIMI: each row is a rising series of item numbers.
        return all(len(row) > 3 and _rises(row) for row in sample[:8])

    def _descriptive(self) -> list[Column]:
        """The columns that could give items."""
        return self.items or [
            column
            for column in self.free
            if column.distinct
            and column.kind is not Kind.DATE
            and not column.is_identifier
            and not (
                column.kind is Kind.NUMBER
                and column.distinct > 31
                and column.words[-1:]
                and column.words[-1] in ("date", "timestamp", "datetime")
            )
        ]

    def _is_onehot(self) -> bool:
        columns = self._descriptive()
        flags = [column for column in columns if _is_flag(column)]
        amounts = [column for column in columns if _is_amount(column)]
        if not self.table.has_header:
            return len(flags) == len(columns) > 1
        if len(flags) + len(amounts) < max(2, _NEARLY_ALL * len(columns)):
            return len(flags) == len(columns) == 1
        return bool(flags) or not self._places()

    def _places(self) -> list[Column]:
        """Numbered columns that hold a basket's first item, its second and so on."""
        for stem, places in numbered([column.title for column in self.table.columns]).items():
            columns = [self.table.columns[place] for place in places]
            words = set(words_of(stem))
            if (
                words & (DETAIL | QUANTITY)
                or self._repeats(columns) > 0.3
                and self._is_full(columns)
            ):
                continue
            holds_all = len(columns) >= len(self.free) - 1 or set(self._descriptive()) <= set(
                columns
            )
            sampled = [self.table.sampled(column) for column in columns]
            is_padded = self._is_padded(columns)
            if words & ITEM or (
                holds_all and (is_padded or self._are_names(columns) and share_values(sampled))
            ):
                if not is_padded and not words & ITEM:
                    return []
                if not words & ITEM:  # pandas numbers ids and dates along with the items
                    return self._after_leading(
                        [column for column in columns if column in self.free]
                    )
                return [column for column in columns if column in self.free]
        return []

    def _rows_of(self, columns: Sequence[Column]) -> list[tuple[str, ...]]:
        return list(zip(*map(self.table.sampled, columns), strict=True))

    def _is_full(self, columns: Sequence[Column]) -> bool:
        rows = self._rows_of(columns)
        return sum(bool(row[-1]) and row[-1].lower() not in NA_WORDS for row in rows) > 0.8 * len(
            rows
        )

    def _is_padded(self, columns: Sequence[Column]) -> bool:
        """Whether many rows end early, and few have gaps before their end."""
        rows = [
            [bool(cell) and cell.lower() not in NA_WORDS for cell in row]
            for row in self._rows_of(columns)
        ]
        gapless = sum(row == sorted(row, reverse=True) for row in rows)
        return not self._is_full(columns) and gapless > 0.8 * len(rows)

    def _repeats(self, columns: Sequence[Column]) -> float:
        """The share of cells that repeat one in their row: high for answers, low for items."""
        rows = [list(filter(None, row)) for row in self._rows_of(columns)]
        return 1 - sum(len(set(row)) for row in rows) / max(sum(map(len, rows)), 1)

    @staticmethod
    def _are_names(columns: Sequence[Column]) -> bool:
        """Whether all columns hold words, or all hold whole numbers and codes."""
        kinds = {column.kind for column in columns} - {Kind.EMPTY}
        return kinds <= {Kind.TEXT, Kind.CODE} or (
            Kind.TEXT not in kinds and all(column.is_whole for column in columns)
        )

    def _is_baskets_without_gaps(self) -> bool:
        columns = self._descriptive()
        titles = [column.title for column in columns]
        is_titled = self.table.has_header and not numbered(titles)
        if is_titled and any(column.kind is not Kind.TEXT for column in columns):
            return False
        if not self.table.has_header:
            columns = self._after_leading(self.free)
        if not self._are_names(columns):
            return False
        if self.table.has_header:
            if not share_values([column.sample for column in columns]):
                return False
            if is_titled:
                return self._is_padded(columns) and self._repeats(columns) < 0.15
        return self._repeats(columns) <= 0.3 or len(self.table) < 20 and not self.table.has_header

    def _list_column(self) -> Column | None:
        """The column whose cells are whole baskets, if the others only describe them."""
        given = self.settings.list_separator
        columns = self._descriptive()
        if given == "none":
            return None
        lists = [column for column in columns if column.list_separator is not None]
        if given and not lists:
            lists = [column for column in self.items or self.free if column.says(ITEM)]
        named = [
            column
            for column in lists
            if column.says(ITEM | ORDER) and not column.says(DETAIL | QUANTITY)
        ]
        if named or (lists and len(columns) - len(lists) <= 2):
            return max(named or lists, key=lambda column: (not column.says(ID), column.distinct))
        return None

    def _after_leading(self, columns: list[Column]) -> list[Column]:
        """The columns that are left after the ids, dates and counts that open each row."""
        start = 0
        while start < min(len(columns), _MOST_LEADING) and self._leads(columns[start]):
            start += 1
        return columns[start:]

    def _leads(self, column: Column) -> bool:
        own = self.table.sampled(column)
        later = [list(filter(None, row[column.place + 1 :])) for row in self.table.sample]
        rest = [cell for row in later for cell in row]
        if not rest or own.count("") > 0.2 * len(own):
            return bool(rest) and not column.distinct
        if column.title and not numbered([other.title for other in self.table.columns]):
            return (
                not column.says(ITEM)
                and column.place < len(self.table.columns) - 1
                and (
                    column.says(ORDER | PERSON | ID | TIME | QUANTITY)
                    or column.kind is not Kind.TEXT
                    or not share_values([own, rest])
                )
            )
        if len(own) > 2 and own == [str(len(row)) for row in later]:
            return True
        if len(set(own)) < len(own) and len(set(own) & set(rest)) > 0.2 * len(set(own)):
            return False
        kind, tail_kind = common_kind(own), common_kind(row[-1] for row in later if row)
        if kind is Kind.DATE or (kind in (Kind.NUMBER, Kind.CODE) and tail_kind is Kind.TEXT):
            return tail_kind is not Kind.DATE and len(own) > 1
        if column.distinct < len(self.table):
            return False
        if kind is Kind.NUMBER and len(own) > 4 and column.values[1:6] in _SERIALS:
            return True
        return (
            len(own) >= (20 if kind is Kind.TEXT else 4)
            and set(own).isdisjoint(rest)
            and len(set(rest)) < 0.8 * len(rest)
        )

    # Plans

    def basket(self) -> Plan:
        table = self.table
        listed = (
            None
            if _overflow(table) or (not table.has_header and self._is_plain_baskets())
            else self._list_column()
        )
        items = self.items or (table.has_header and self._places()) or ([listed] if listed else [])
        if not items and table.has_header and not _overflow(table):
            described = self._descriptive() or self.free[-1:]
            named = [
                column
                for column in self.free
                if column.says(ITEM) and column.kind is not Kind.NUMBER
            ]
            items = (
                named or [column for column in described if column.kind is Kind.TEXT] or described
            )
        items = items or self._after_leading(self.free)
        plan = Plan("basket", items, self.keys)
        if self.settings.list_separator or (len(items) == 1 and not _overflow(table)):
            self._find_lists(plan, expected=True)
        return plan

    def long(self, insist: bool) -> Plan | None:
        plan = find_long(self.table, self.free, self.keys, self.items, insist, self.notes)
        if plan:
            plan.quantity = self.quantity[0] if self.quantity else plan.quantity
            if self.settings.list_separator or insist:
                self._find_lists(plan)
        return plan

    def onehot(self) -> Plan:
        items = self._descriptive()
        flags = {column for column in items if _is_flag(column) or _is_amount(column)}
        numbers = {column for column in items if column.kind is Kind.NUMBER}
        # Among quantities, a column with no zero is an item that everybody bought.
        if flags & numbers or not flags:
            flags |= {column for column in numbers if not column.says(DETAIL)}
        plan = Plan("onehot", items, self.keys, flags=flags)
        self._find_lists(plan)
        return plan

    def tabular(self) -> Plan:
        plan = Plan("table", self._descriptive(), self.keys)
        self._find_lists(plan)
        return plan

    def _find_lists(self, plan: Plan, expected: bool = False) -> None:
        given = self.settings.list_separator
        for column in plan.items if given != "none" else []:
            separator = column.list_separator
            if given and (column.kind is not Kind.NUMBER or plan.layout == "basket"):
                separator = given
            elif separator is None and expected:
                separator = list_separator(_with_marks(column), expected=True)
                if separator:
                    self.notes.offer("Keep each cell as one item", list_separator="none")
            if separator is not None:
                plan.lists[column] = separator


_SERIALS = [list("01234"), list("12345")]


def _with_marks(column: Column) -> list[str]:
    return (
        column.sample
        + [text for text in column.values[:100_000] if "," in text or ";" in text or "|" in text][
            :64
        ]
    )


def _rises(row: list[str]) -> bool:
    if not all(text.isdecimal() and len(text) < 19 for text in row):
        return False
    numbers = list(map(int, row))
    return numbers == sorted(set(numbers))


def _is_flag(column: Column) -> bool:
    if column.kind in (Kind.FLAG, Kind.EMPTY):
        return True
    # Some exports mark an item by repeating the column's title.
    return column.distinct < 4 and all(
        text.lower() in _ABSENT or text.lower() in YES or text.lower() == column.title.lower()
        for text in column.sample
    )


def _is_amount(column: Column) -> bool:
    """Whether a column holds quantities, with a fair share of nothing."""
    if column.kind is not Kind.NUMBER:
        return False
    common = np.argsort(column.counts)[-3:]
    texts = column.rows.cells.texts.take(column.text_codes[common])
    absent = [text.lower() in _ABSENT or not text.strip("0.,") for text in texts]
    return bool(column.counts[common][absent].sum() >= 0.15 * len(column.codes))
