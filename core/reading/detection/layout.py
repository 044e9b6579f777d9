"""Decide a table's layout from a few general signals. What the user has set always wins."""

from functools import cached_property

from ...ground.errors import InputError, SettingError
from ..building.baskets import after_leading, are_places, lacks_columns, numbered_places
from ..kinds import Kind
from ..lists import list_separator
from ..log import ReadingLog
from ..settings import LAYOUTS, ReadSettings
from .long import find_long, has_order_lines
from .plan import Plan
from .table import Column, Table, encode
from .titles import DETAIL, ID, ITEM, ORDER, PERSON, QUANTITY

_NEARLY_ALL = 0.75


def decide(table: Table, settings: ReadSettings, notes: ReadingLog) -> Plan:
    if layout := table.rows.cells.layout:
        named = settings.item_columns + settings.key_columns + settings.ignore_columns
        if settings.layout not in (None, layout) or named or settings.quantity_column:
            raise SettingError(
                f"This source always has the {layout} layout. To choose a layout or columns, "
                "give a dense DataFrame."
            )
        return Plan("basket", [])
    plan = _Judge(table, settings, notes).decide()
    if not plan.items:
        raise InputError(
            "No column gives items: all are ids, dates, empty or ignored. Set item_columns."
        )
    return plan


class _Judge:
    def __init__(self, table: Table, settings: ReadSettings, notes: ReadingLog) -> None:
        self.table, self.settings, self.notes = table, settings, notes
        self.keys = table.named(settings.key_columns)
        self.items = table.named(settings.item_columns)
        self.quantity = table.named(filter(None, [settings.quantity_column]))
        taken = {*self.keys, *self.quantity, *table.named(settings.ignore_columns)}
        if clash := [column for column in self.items if column in taken]:
            raise SettingError(
                f"The column “{clash[0].name}” is in item_columns and has another role too. "
                "Give it one role."
            )
        self.free = [column for column in table.columns if column not in taken]

    def decide(self) -> Plan:
        layout = self.settings.layout or ("long" if self.quantity else None)
        if layout is None:
            return self._recognise()
        if layout != "long":
            return {"basket": self._basket, "onehot": self._onehot, "table": self._table}[layout]()
        if plan := self._long(insist=True):
            return plan
        raise InputError(
            "The long layout needs a column that identifies the transaction and another that "
            "holds the item. Check the separator, or set key_columns and item_columns."
        )

    def _recognise(self) -> Plan:
        """Try the layouts, from the one with the plainest signs to the one that fits anything."""
        has_header = self.table.has_header
        if self._is_ragged:
            return self._basket()
        if self._is_onehot():
            self._offer("table")
            return self._onehot()
        if self._places:
            return self._basket()
        if self._list_column and not has_order_lines(self.free):
            self._offer("table", len(self._described) > 1)
            return self._basket()
        if plan := self._long(insist=False):
            is_named = plan.items[0].says(ITEM) and plan.keys[0].says(ORDER | PERSON)
            self._offer("table" if has_header else "basket", not is_named)
            return plan
        if len(self._described) < 2:
            return self._basket()
        columns = self._described if has_header else after_leading(self.table, self.free)
        if are_places(self.table, columns):
            self._offer("table")
            return self._basket()
        self._offer("basket", not has_header)
        return self._table()

    def _offer(self, layout: str, is_plausible: bool = True) -> None:
        if is_plausible:
            self.notes.offer(f"Read as “{LAYOUTS[layout]}”", layout=layout)

    @cached_property
    def _is_ragged(self) -> bool:
        """Whether the rows are lists of items that pay no heed to columns."""
        table = self.table
        if not table.has_header:
            return lacks_columns(table)
        last = table.columns[-1]
        if not table.overflow:
            return False
        # In the long layout a few such rows are names with a stray separator, and are refused.
        is_one_per_row = len(table.columns) == 1 or table.columns[0].distinct == len(table)
        return table.overflow > 0.25 * len(table) or (last.says(ITEM) and is_one_per_row)

    @cached_property
    def _described(self) -> list[Column]:
        """The columns that could give items."""
        encode(self.items or self.free)
        return self.items or [
            column
            for column in self.free
            if column.distinct and not column.is_time and not column.is_identifier
        ]

    def _is_onehot(self) -> bool:
        columns = self._described
        flags = sum(column.is_flag for column in columns)
        if flags == len(columns):
            return flags > 0
        amounts = sum(column.is_amount for column in columns)
        if not self.table.has_header or flags + amounts < _NEARLY_ALL * len(columns):
            return False
        return len(columns) > 1 and bool(flags or not self._places)

    @cached_property
    def _places(self) -> list[Column]:
        return (
            numbered_places(self.table, self.free, self._described) if self.table.has_header else []
        )

    @cached_property
    def _list_column(self) -> Column | None:
        """The column whose cells are whole baskets, if the others only describe them."""
        given = self.settings.list_separator
        if given == "none" or self._is_ragged:
            return None
        lists = [
            column
            for column in self._described
            if column.list_separator is not None or (given and column.says(ITEM))
        ]
        named = [c for c in lists if c.says(ITEM | ORDER) and not c.says(DETAIL | QUANTITY)]
        if not named and len(self._described) - len(lists) > 2:
            return None

        def rank(column: Column) -> tuple[int, ...]:
            """Names before codes, and codes before prices."""
            has_words = any(letter.isalpha() for text in column.sample for letter in text)
            is_amount = column.says(QUANTITY | DETAIL - {"line"})
            return not is_amount, has_words, not column.says(ID), column.distinct

        ranked = sorted(named or lists, key=rank, reverse=True)
        for rival in ranked[1:3]:
            if not rival.says(QUANTITY):
                self.notes.offer(f"Take the items from “{rival.name}”", item_columns=(rival.name,))
        return ranked[0] if ranked else None

    def _basket(self) -> Plan:
        plan = Plan("basket", self.items or self._basket_columns(), self.keys)
        is_one_cell = len(plan.items) == 1 and not self._is_ragged
        if is_one_cell or self.settings.list_separator:
            self._find_lists(plan, expected=True)
        return plan

    def _basket_columns(self) -> list[Column]:
        if self._places:
            return self._places
        if self._list_column:
            return [self._list_column]
        if self._is_ragged or not self.table.has_header:
            return after_leading(self.table, self.free)
        words = [column for column in self._described if column.kind is not Kind.NUMBER]
        named = [
            column
            for column in self.free
            if column.says(ITEM) and not column.says(QUANTITY | DETAIL)
        ]
        return named or words or self._described or self.free[-1:]

    def _long(self, insist: bool) -> Plan | None:
        plan = find_long(self.table, self.free, self.keys, self.items, insist, self.notes)
        if plan and self.quantity:
            plan.quantity = self.quantity[0]
        if plan:
            self._find_lists(plan)
            if not self.settings.list_separator:  # names have commas, so only brackets count
                plan.lists = {column: mark for column, mark in plan.lists.items() if not mark}
        return plan

    def _onehot(self) -> Plan:
        plan = Plan("onehot", self._described, self.keys)
        plan.flags = {column for column in plan.items if column.is_flag or column.is_amount}
        numbers = {column for column in plan.items if column.kind is Kind.NUMBER}
        # Among quantities, a column with no zero is an item that everybody bought.
        if 3 * len(plan.flags & numbers) >= len(plan.flags):
            plan.flags |= {column for column in numbers if not column.says(DETAIL)}
        if not plan.flags:
            raise InputError(
                "No column holds yes and no in a known spelling, such as 1 and 0 or true and "
                "false. Respell them, or use the table layout."
            )
        self._find_lists(plan)
        return plan

    def _table(self) -> Plan:
        plan = Plan("table", self._described, self.keys)
        self._find_lists(plan)
        return plan

    def _find_lists(self, plan: Plan, expected: bool = False) -> None:
        given = self.settings.list_separator
        for column in plan.items if given != "none" else []:
            separator = column.list_separator
            if given and (expected or column.kind is not Kind.NUMBER):
                separator = given
            elif separator is None and expected:
                separator = list_separator(column.values, expected=True)
                if separator:
                    self.notes.offer("Keep each cell as one item", list_separator="none")
            if separator is not None:
                plan.lists[column] = separator
