"""Propose whole readings of a table, and take the one that `signals` scores best.

The user's settings only narrow what is proposed, so they always win.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import combinations, permutations

import numpy as np

from ...data.transactions import Answer
from ...ground.errors import InputError, SettingError
from ..kinds import Kind
from ..lists import list_separator
from ..log import ReadingLog
from ..settings import ReadSettings
from . import signals, titles
from .keys import Key
from .lines import Lines, OrderLines, Pairs
from .plan import Plan
from .roles import assign_roles, given_roles
from .signals import weigh
from .slots import Slots, after_leading, is_ragged, slot_groups
from .table import Column, Table, encode

_MANY_OTHERS, _IDLE = 10, 0.9  # columns beside flags; the share of rows with one value
_FEWEST_FLAGS = 6  # that make a one-hot layout among as many other columns
_MOST_TRIED = 4  # columns as the key, and as the item for each key
_MOST_LINE_COLUMNS = 100
_FEW_COLUMNS = 4  # where any column is worth a try as the key
_MOST_COUNTED_ROWS = 5_000
_MOST_OFFERS = 4
_THOUSANDS = re.compile(r"\d{1,3}(?:\D\d{3})+")  # as a spreadsheet shows order 10,001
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
        named = settings.item_columns + settings.key_columns + settings.ignore_columns
        has_roles = named or any(given_roles(table, settings).values())
        if has_roles or settings.layout not in (None, layout):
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
    plausible = [other for other in others if best.score - other.score < signals.PLAUSIBLE]
    plausible = [one for one in plausible if one.items != best.items or not one.restates(best)]
    for other in plausible[:_MOST_OFFERS]:
        notes.offer(other.description, **other.settings_against(best))
    if doubt := _doubt(best, others, is_named=bool(proposer.keys or proposer.items)):
        cause, rival = doubt
        pairs = permutations([best, rival])
        notes.ask(cause, *(Answer(a.description, a.settings_against(b)) for a, b in pairs))
    proposer.find_lists(best, notes)
    assign_roles(best, [*proposer.keys, *proposer.free], proposer.given, notes)
    return best


def _doubt(best: Plan, others: list[Plan], is_named: bool) -> tuple[str, Plan] | None:
    """Why another reading is not ruled out, and that reading."""
    lines = None if is_named else best.lines
    if lines and lines.could_be_swapped:
        return "Either column could hold the items.", Plan("long", best.keys, best.items)
    for other in others:
        is_open = (other.layout == "table" and lines and lines.could_be_records) or (
            best.layout == "table" and other.lines and other.lines.could_be_orders
        )
        if is_open or (best.score - other.score < signals.CLOSE and not other.restates(best)):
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
            yield from self._long()

    @cached_property
    def _described(self) -> list[Column]:
        """The columns that could give items."""
        labels = [self.given.get(role) for role in ("customer", "place")]
        return self.items or [
            column
            for column in self.free
            if column.distinct and not (column.is_time or column.is_identifier or column in labels)
        ]

    def _long(self) -> Iterator[Plan]:
        columns = [column for column in self.free if column.distinct]
        is_meant = self.layout == "long"
        if len(columns) > _MOST_LINE_COLUMNS and not (is_meant or self.keys):
            return
        groupings = [Lines(Key(self.keys), columns)] if self.keys else self._groupings(columns)
        scored = [
            (lines, weigh(signals.KEY, lines, key=lines.key.label))
            for lines in groupings
            if len(lines.pairs) or (is_meant and len(lines.rows))
        ]
        best = max((sum(scores.values()) for _, scores in scored), default=0)
        is_small = len(columns) <= 2 * _FEW_COLUMNS or len(self.table) < 100
        may_be_weak = is_meant or self.keys or is_small
        least = max(best - signals.PLAUSIBLE, -np.inf if may_be_weak else signals.WEAK_KEY)
        for lines, scores in scored:
            if sum(scores.values()) < least:
                continue
            if self.keys or (self.items and titles.key_rank(lines.first.words) > 0.5):
                scores["the settings name its columns"] = 25 if self.items else 5
            lines.finer = [other for other, _ in scored if lines.is_split_by(other)]
            for item in self.items[:_MOST_TRIED] or _likely_items(lines, is_meant):
                facts = OrderLines(lines, item)
                more = weigh(signals.ITEM, facts, key=lines.key.label, item=item.name)
                yield Plan("long", self.items or [item], lines.key.columns, scores | more, facts)

    def _groupings(self, columns: list[Column]) -> list[Lines]:
        """The likeliest keys, alone and with the when, where or who that could complete them."""
        promise = {c: _promise_as_key(c) for c in columns if c not in self.items}
        least = 0 if self.layout else 0.1 if len(columns) <= _FEW_COLUMNS else 1
        likely = sorted((c for c in promise if promise[c] >= least), key=lambda c: -promise[c])
        found: list[Lines] = []
        for column in likely[:_MOST_TRIED]:
            if not any(column in lines.steady for lines in found if lines.has_plain_ids):
                found.append(lines := Lines(Key([column]), columns))
                partners = lines.partners() if len(lines.pairs) else []
                more = (*combinations(partners, 1), *combinations(partners, 2))
                found += [Lines(Key([column, *rest]), columns) for rest in more]
        return found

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
            columns = [c for c in columns if c.place or not (c.is_unique and c.could_be_items)]
        flags = {column for column in columns if column.is_flag}
        may_count = self.layout or self.table.has_header
        marked = flags | {column for column in columns if may_count and column.is_amount}
        if not self.layout and _pad_a_table(marked, len(columns) - len(marked)):
            return
        share = len(marked) / max(len(columns), 1)
        rare = (column for column in flags if column.is_mostly_no)
        least = max(_FEWEST_FLAGS, len(columns) / 2)
        if marked and (self.layout or share >= signals.NEARLY_ALL or len(list(rare)) >= least):
            numbers = [column for column in columns if column.kind is Kind.NUMBER]
            flags |= _counts_of_items(numbers, marked) if numbers else set()
            yield Plan("onehot", columns, self.keys, weigh(signals.ONEHOT, share), flags=flags)

    def _table(self) -> Iterator[Plan]:
        yield Plan("table", self._described, self.keys, weigh(signals.TABLE, self._described))

    def _counted(self, plan: Plan) -> Iterator[Plan]:
        """The same reading, with a column that says for how many equal rows each row stands."""
        if "count" in self.given or len(plan.items) > _MOST_LINE_COLUMNS:
            return
        numbers = [c for c in self.free if c.kind is Kind.NUMBER and c not in self.items]
        for column in numbers:
            items = [item for item in plan.items if item is not column]
            is_likely = column.says_only(titles.COUNT) or len(numbers) == 1 < len(items) <= 6
            if is_likely and items and column.is_whole and not (column.blank or column.negatives):
                scores = weigh(signals.COUNT, (column, _crossing(items, plan)), item=column.name)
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


def _promise_as_key(column: Column) -> float:
    """A quick guess that spares most columns a closer look. 0 rules a column out."""
    rank, rows = titles.key_rank(column.words), len(column.codes)
    repeats = column.distinct < column.filled or Key([column]).is_written_once
    if not (repeats and (rank or column.distinct >= min(rows / 30, 15))):
        return 0
    top = column.codes[:1000]
    has_runs = np.count_nonzero(top[1:] == top[:-1]) > 0.5 * (len(top) - top.max())
    is_formatted = has_runs and all(map(_THOUSANDS.fullmatch, column.sample[-3:]))
    if not (rank or column.could_be_items or column.is_time or is_formatted):
        return 0
    signs = (
        0
        if column.says(titles.NOT_KEY)
        else int(has_runs) + (column.looks_like_ids or column.is_time)
    )
    return 0.1 + 1.5 * rank + signs + column.distinct / rows / 10


def _likely_items(lines: Lines, is_meant: bool) -> list[Column]:
    fitting = [column for column in lines.varying if column.could_be_items]
    fitting.sort(key=lambda c: (c.says(titles.ITEM), c.is_name_or_id, c.distinct), reverse=True)
    return fitting[:_MOST_TRIED] or [c for c in lines.others if is_meant or c.says(titles.ITEM)]


def _crossing(items: list[Column], plan: Plan) -> float:
    """The share of the items' combinations that have a row, or 0 if any has two."""
    rows, possible = plan.size, math.prod(column.distinct for column in items)
    is_coded = plan.layout != "table" or all(2 * column.distinct <= rows for column in items)
    fits = is_coded and rows <= min(possible, _MOST_COUNTED_ROWS)
    return rows / possible if fits and not len(Pairs(Key(items).owners)) else 0


def _pad_a_table(flags: set[Column], others: int) -> bool:
    """Whether flags are only idle columns of a table: most of what varies is in the others."""
    if others < 2:
        return False
    commonest = np.array([column.counts.max() / len(column.codes) for column in flags])
    is_idle = commonest >= (_IDLE if others >= _MANY_OTHERS else 1)
    return bool(is_idle.any() and np.count_nonzero(~is_idle) <= others)


def _counts_of_items(columns: list[Column], marked: set[Column]) -> set[Column]:
    """The numeric columns that are 0 about as often as the others, or stay as small as they do."""
    zeros = np.median([column.zeros if column.is_numeric else 1 for column in marked])
    largest = np.median([column.largest for column in marked])
    counts = {c for c in columns if c.zeros + 1 / len(c.codes) >= zeros / 3}
    return counts | {c for c in columns if c.zeros > 0 and c.largest <= largest}
