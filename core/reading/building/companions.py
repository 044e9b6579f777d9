"""What stays beside the items: attributes, amounts and times of transactions; item categories."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...data.itemsets import tally
from ...data.transactions import Attribute, Series
from ...data.wording import layout_noun
from ...ground.errors import SettingError
from ...ground.phrases import counted, quoted
from ..arrays import first_filled
from ..detection.table import Column
from ..detection.titles import CATEGORY, PRICE, TOTAL
from ..kinds import Kind
from ..times import parse_times
from .entries import Gatherer

_MOST_STRAYS = 0.1  # of lines, in another category than their item's usual one
_OF_TRANSACTIONS = ("key", "amount", "time", "clock", "customer", "place")


@dataclass
class Companions:
    """Reads the columns that gave no items, and records their roles. Ask for attributes last."""

    gatherer: Gatherer
    kept: np.ndarray  # which of the gatherer's transactions remain
    recode: np.ndarray  # each of the gatherer's names → its item, or -1
    item_count: int

    def __post_init__(self) -> None:
        gatherer = self.gatherer
        self.table, self.plan, self.settings = gatherer.table, gatherer.plan, gatherer.settings
        self.notes, self.roles = gatherer.notes, gatherer.roles
        self._ignored = self.table.named(self.settings.ignore_columns)

    @cached_property
    def _line_items(self) -> np.ndarray | None:
        """Each line's item, from 1, where a line has one item."""
        if self.plan.grouping is None or len(self.plan.items) != 1 or self.plan.lists:
            return None
        return (self.recode + np.int32(1))[self.plan.items[0].codes]

    @property
    def _spare(self) -> list[Column]:
        return [c for c in self.table.columns if c not in self.roles and c not in self._ignored]

    def amounts(self) -> tuple[Series | None, np.ndarray | None]:
        """What each transaction is worth, and what each item's own lines earned."""
        if not (column := self.plan.roles.get("amount")):
            return None, None
        name, numbers = column.name, self.gatherer.measures(column)
        if not np.isfinite(numbers).any():
            raise SettingError(f"The column “{name}” holds no numbers. Set amount_column.")
        if unknown := column.counts[~np.isfinite(numbers)].sum():
            rows = counted(unknown, "row")
            self.notes.say(f"Counted no value for {rows} whose {name} is not a number.")
        key, values = self.plan.grouping, numbers[column.codes]
        if key is None:
            return Series(name, values[self.kept]), None
        if self.plan.amount_is_per == "order":
            return Series(name, numbers[self.plan.per_transaction(column)][self.kept]), None
        if self.plan.amount_is_per == "unit" and (quantity := self.plan.roles.get("quantity")):
            name = f"{quantity.name} × {name}"
            values *= self.gatherer.measures(quantity)[quantity.codes]
        is_counted = np.isfinite(values) & self.gatherer.sold
        values[~is_counted] = 0
        sums = np.bincount(key.owners, values, len(self.kept))
        sums[tally(key.owners[is_counted], len(self.kept)) == 0] = np.nan
        self.notes.say(f"Took each basket's value as the sum of {name} over its lines.")
        items = self._line_items
        own = None if items is None else np.bincount(items, values, self.item_count + 1)[1:]
        return Series(name, sums[self.kept]), own

    def times(self) -> Series | None:
        """When each transaction began."""
        if not (column := self.plan.roles.get("time")):
            return None
        times = parse_times(column.values, self.settings.day_first)
        unknown = np.isnat(times.values)
        if unknown.all():
            if self.settings.time_column:
                raise SettingError(f"The column “{column.name}” holds no dates. Set time_column.")
            del self.plan.roles["time"]
            return None
        self.notes.detected["day_first"] = times.day_first
        self.notes.doubt_dates(column.name, column.values[1], times)
        self.notes.left_out(column.counts[1:][unknown[1:]].sum(), "unreadable date", "")
        values = times.values[column.codes]
        if clock := self.plan.roles.get("clock"):
            hours = parse_times(clock.values).values
            values += np.where(np.isnat(hours), 0, hours.view(np.int64))[clock.codes]
        if key := self.plan.grouping:
            latest = np.iinfo(np.int64).max
            earliest = np.full(len(self.kept), latest)
            np.minimum.at(
                earliest, key.owners, np.where(np.isnat(values), latest, values.view(np.int64))
            )
            values = earliest.view(values.dtype)
            values[earliest == latest] = np.datetime64("NaT", "s")
        return Series(column.name, values[self.kept])

    def stock_codes(self) -> Attribute | None:
        """The column of codes that has about one value for each item."""
        for column in self._spare if self._line_items is not None else ():
            is_code = column.could_be_items and column.kind is not Kind.TEXT
            is_one_each = 0.8 * self.item_count <= column.distinct <= 1.25 * self.item_count
            is_line = self.plan.lines is not None and column in self.plan.lines.details
            fits = is_code and is_one_each and is_line and not column.says(PRICE | TOTAL)
            if fits and (found := self._per_item(column, "code")):
                return found
        return None

    def categories(self) -> tuple[Attribute, ...]:
        """The columns of order lines that group the items, the finest first."""
        repeats_items = len(self.table) >= 2 * self.item_count
        found = [
            self._per_item(column, "category")
            for column in (self._spare if self._line_items is not None else ())
            if 1 < column.distinct < self.item_count
            and (
                column.says(CATEGORY)
                or (
                    repeats_items
                    and column.kind is Kind.TEXT
                    and not len(self.plan.per_transaction(column))
                )
            )
        ]
        return tuple(sorted(filter(None, found), key=lambda one: (-one.codes.max(), one.name)))

    def _per_item(self, column: Column, role: str) -> Attribute | None:
        assert self._line_items is not None
        codes = _usual_values(self._line_items, self.item_count + 1, column)
        if codes is None:
            return None
        self.roles[column] = role
        return self._attribute(column, codes[1:])

    def attribute_for(self, role: str, attributes: tuple[Attribute, ...]) -> Attribute | None:
        if not (column := self.plan.roles.get(role)):
            return None
        if found := next((one for one in attributes if one.name == column.name), None):
            return found
        raise SettingError(
            f"The column “{column.name}” has no single value for each basket. "
            f"Set {role}_column to another, or to none."
        )

    def attributes(self) -> tuple[Attribute, ...]:
        """The keys and the other columns that gave no item, where they describe transactions."""
        attributes, per_line = [], []
        for column in self.table.columns:
            if self.roles.get(column, "key") not in _OF_TRANSACTIONS or not column.distinct:
                continue
            if len(codes := self.plan.per_transaction(column)):
                self.roles.setdefault(column, "attribute")
                attributes.append(self._attribute(column, codes[self.kept]))
            elif column not in self.roles:
                per_line.append(column.name)
        if names := [kept.name for kept in attributes if not self._is_key(kept.name)]:
            columns = counted(len(names), "column")
            self.notes.say(
                f"Kept {columns} beside the {layout_noun(self.plan.layout)}s, not as items: "
                f"{quoted(names, 8)}."
            )
        detail = f" whose value changes within a basket: {quoted(per_line, 8)}"
        self.notes.left_out(len(per_line), "column", detail)
        return tuple(attributes)

    def _is_key(self, name: str) -> bool:
        return any(column.name == name for column in self.plan.keys)

    def _attribute(self, column: Column, codes: np.ndarray) -> Attribute:
        used = tally(codes, column.distinct + 1) > 0
        used[0] = True
        packed = self.table.rows.cells.texts.pack(column.text_codes[used])
        return Attribute(column.name, (np.cumsum(used) - 1).astype(np.int32)[codes], packed)


def _usual_values(items: np.ndarray, size: int, column: Column) -> np.ndarray | None:
    """Each item's commonest code in a column, or None if the item does not decide the value."""
    first, unlike = first_filled(items, column.codes, size, column.filled // 2)
    if not unlike:
        return first
    if unlike > column.filled / 2:
        return None
    is_torn = np.zeros(size, bool)
    is_torn[items[first[items] != column.codes]] = True
    known = is_torn[items] & (items > 0) & (column.codes > 0)
    pairs, lines = np.unique(
        items[known] * np.int64(column.distinct + 1) + column.codes[known], return_counts=True
    )
    owners, codes = np.divmod(pairs, column.distinct + 1)
    text_ranks = np.argsort(np.argsort(np.array(column.values, object)))
    order = np.lexsort((text_ranks[codes], -lines, owners))
    best = order[np.unique(owners[order], return_index=True)[1]]
    first[owners[best]] = codes[best]
    # A value that nearly every line has would otherwise pass for every item's category.
    strays, rarer = lines.sum() - lines[best].sum(), column.filled - column.counts[1:].max()
    return first if strays <= _MOST_STRAYS * rarer else None
