"""Propose whole readings of a table, and take the one that `signals` scores best.

The user's settings only narrow what is proposed, so they always win.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import permutations

from ...data.transactions import Answer
from ...ground.errors import InputError, SettingError
from ..kinds import Kind
from ..lists import list_separator
from ..log import ReadingLog
from ..settings import ReadSettings
from . import signals
from .keys import Key
from .lines import Pairs
from .long import long_plans
from .onehot import item_columns, marked_columns, without_row_totals
from .plan import Plan
from .roles import assign_roles, given_roles
from .signals import weigh
from .slots import Slots, after_leading, is_ragged, slot_groups
from .table import Column, Table, encode

_MOST_COUNTED_COLUMNS = 100
_MOST_COUNTED_ROWS = 5_000
_MOST_OFFERS = 4
_NO_READING = {
    "long": "The long layout needs a column that identifies the transaction and another that "
    "holds the item. Check the separator, or set key_columns and item_columns.",
    "onehot": "No column holds yes and no in a known spelling, such as 1 and 0 or true and "
    "false. Respell them, or use the table layout.",
}
_NO_ITEMS = "No column gives items: all are ids, dates, empty or ignored. Set item_columns."


def decide(table: Table, settings: ReadSettings, notes: ReadingLog) -> Plan:
    """The best reading. `notes` gets the other plausible ones, and a question if one is close."""
    if layout := table.rows.cells.layout:
        if settings.named_columns or settings.layout not in (None, layout):
            raise SettingError(
                f"This source always has the {layout} layout. To choose a layout or columns, "
                "give a dense DataFrame."
            )
        return Plan("basket", [])
    proposer = _Proposer(table, settings)
    plans = sorted((plan for plan in proposer.plans() if plan.items), key=lambda p: -p.score)
    if not plans:
        raise InputError(_NO_READING.get(proposer.layout or "", _NO_ITEMS))
    best, *others = plans
    for other in [other for other in others if _is_offered(other, best)][:_MOST_OFFERS]:
        notes.offer(other.description, **other.settings_against(best))
    if doubt := _doubt(best, others, is_named=bool(proposer.keys or proposer.items)):
        cause, rival = doubt
        pairs = permutations([best, rival])
        notes.ask(cause, *(Answer(a.description, a.settings_against(b)) for a, b in pairs))
    proposer.find_lists(best, notes)
    assign_roles(best, [*proposer.keys, *proposer.free], proposer.given, notes)
    return best


def _is_offered(other: Plan, best: Plan) -> bool:
    """A customer's baskets taken together are always of interest."""
    is_plausible = best.score - other.score < signals.PLAUSIBLE
    if other.items != best.items or other.layout != best.layout:
        return is_plausible
    is_coarser = bool(other.keys) and other.keys == best.keys[:-1]
    return (is_plausible or is_coarser) and not other.restates(best)


def _doubt(best: Plan, others: list[Plan], is_named: bool) -> tuple[str, Plan] | None:
    """Why another reading is not ruled out, and that reading."""
    if best.lines and not is_named and best.lines.could_be_swapped:
        return "Either column could hold the items.", Plan("long", best.keys, best.items)
    for other in others:
        if best.score - other.score < signals.CLOSE and not other.restates(best):
            return signals.cause_of_doubt(best.scores, other.scores), other
    return None


class _Proposer:
    def __init__(self, table: Table, settings: ReadSettings) -> None:
        self.table, self.settings = table, settings
        record = table.rows.cells.record_column if settings.layout in (None, "long") else None
        self.keys = table.named(settings.key_columns or filter(None, [record]))
        self.items = table.named(settings.item_columns)
        self.given = given_roles(table, settings)
        self.layout = settings.layout or ("long" if record or self.given.get("quantity") else None)
        if self.layout == "long" and self.given.get("count"):
            raise SettingError(
                "count_column needs one transaction per row. For the lines of orders, set "
                "quantity_column instead."
            )
        counts = (self.given.get(role) for role in ("quantity", "count"))
        taken = {*self.keys, *counts, *table.named(settings.ignore_columns)}
        if clash := [column for column in self.items if column in taken]:
            raise SettingError(
                f"The column “{clash[0].name}” is in item_columns and has another role too. "
                "Give it one role."
            )
        taken.update(table.margin)
        self.free = [column for column in table.columns if column not in taken]
        self.is_ragged = self.layout in (None, "basket") and is_ragged(table)

    def plans(self) -> Iterator[Plan]:
        if self.is_ragged:  # no other layout has rows that pay no heed to columns
            yield Plan("basket", self.items or after_leading(self.table, self.free), self.keys)
            return
        encode(self.free)
        by_row = {"basket": self._baskets, "onehot": self._onehot, "table": self._table}
        for layout, propose in by_row.items():
            for plan in propose() if self.layout in (None, layout) else ():
                yield plan
                yield from self._counted(plan)
        if self.layout == "long" or not (self.layout or self.given.get("count")):
            yield from long_plans(self.free, self.keys, self.items, self.layout == "long")

    @cached_property
    def _described(self) -> list[Column]:
        """The columns that could give items."""
        labels = [self.given.get(role) for role in ("customer", "place")]
        return self.items or [
            column
            for column in self.free
            if column.distinct and not (column.is_time or column.is_identifier or column in labels)
        ]

    def _baskets(self) -> Iterator[Plan]:
        table, described, given = self.table, self._described, self.settings.list_separator
        for columns in [self.items] if self.items else slot_groups(table, self.free, described):
            if len(columns) > 1:
                facts = Slots(table, columns, described)
                yield Plan("basket", columns, self.keys, weigh(signals.SLOTS, facts))
        lists = [column for column in described if column.list_separator is not None]
        for column in lists if given != "none" and len(self.items) < 2 else []:
            scores = weigh(signals.LIST, (column, len(described) - len(lists)), item=column.name)
            yield Plan("basket", [column], self.keys, scores)
        if self.layout or len(described) < 2:
            named = [column for column in self.free if column.names_items]
            words = [column for column in described if column.kind is not Kind.NUMBER]
            rest = named or words or described or self.free[-1:]
            rest = rest if table.has_header else after_leading(table, self.free)
            yield Plan("basket", self.items or rest, self.keys, {"nothing else fits": -3})

    def _onehot(self) -> Iterator[Plan]:
        columns = self._described
        if not self.items:  # whatever its title, a first column of whole numbers that all differ
            ids = [c for c in self.free[:1] if c.is_unique and c.could_be_items]
            columns = [column for column in columns if column not in ids]
        is_meant = self.layout == "onehot"
        if marked := marked_columns(columns, is_meant or self.table.has_header, is_meant):
            columns = self.items or without_row_totals(columns, marked)
            scores = weigh(signals.ONEHOT, len(marked) / len(columns))
            yield Plan("onehot", columns, self.keys, scores, flags=item_columns(columns, marked))

    def _table(self) -> Iterator[Plan]:
        yield Plan("table", self._described, self.keys, weigh(signals.TABLE, self._described))

    def _counted(self, plan: Plan) -> Iterator[Plan]:
        """The same reading, with a column that says for how many equal rows each row stands."""
        if "count" in self.given or len(plan.items) > _MOST_COUNTED_COLUMNS:
            return
        numbers = [c for c in self.free if c.kind is Kind.NUMBER and c not in self.items]
        for column in numbers:
            is_titled = column.names_count
            if not (is_titled or len(numbers) == 1 < len(plan.items) <= 7):
                continue
            items = [item for item in plan.items if item is not column]
            is_slot = plan.layout == "basket" and column in plan.items
            is_unfit = is_slot or column.is_identifier or not column.could_count_rows
            if len(items) >= (1 if is_titled else 2) and not is_unfit:
                facts = column, _crossing(items, plan), items
                scores = weigh(signals.COUNT, facts, item=column.name)
                scores |= plan.scores
                yield replace(plan, items=items, roles={"count": column}, scores=scores)

    def find_lists(self, plan: Plan, notes: ReadingLog) -> None:
        given = self.settings.list_separator
        is_basket = plan.layout == "basket"
        if given == "none" or (is_basket and not given and (self.is_ragged or len(plan.items) > 1)):
            return
        for column in plan.items:
            separator = column.list_separator
            if given and (is_basket or column.kind is not Kind.NUMBER):
                separator = given
            elif plan.layout == "long" and separator:  # names have commas, so only brackets count
                separator = None
            elif separator is None and is_basket:
                separator = list_separator(column.values, expected=True)
                if separator:
                    notes.offer("Keep each cell as one item", list_separator="none")
            if separator is not None:
                plan.lists[column] = separator


def _crossing(items: list[Column], plan: Plan) -> float:
    """The share of the items' combinations that have a row, or 0 if any has two."""
    rows, possible = plan.size, math.prod(column.distinct for column in items)
    is_coded = plan.layout != "table" or all(2 * column.distinct <= rows for column in items)
    fits = is_coded and rows <= min(possible, _MOST_COUNTED_ROWS)
    return rows / possible if fits and not len(Pairs(Key(items).owners)) else 0
