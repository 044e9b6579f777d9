"""What stays beside the items: attributes, amounts and times of transactions; item categories."""

from dataclasses import dataclass

import numpy as np

from ...data.itemsets import tally
from ...data.transactions import Attribute, Series
from ...ground.errors import SettingError
from ...ground.phrases import counted, quoted
from ..arrays import first_filled
from ..detection.table import Column
from ..detection.titles import CATEGORY, ID, NOT_VALUE, PRICE, TOTAL
from ..kinds import Kind
from ..numbers import without_units
from ..times import parse_times
from .entries import Gatherer

_MOST_STRAYS = 0.1  # of lines, in another category than their item's usual one


@dataclass
class Companions:
    """Reads the columns that gave no items, and records their roles. Ask for attributes last."""

    gatherer: Gatherer
    kept: np.ndarray  # which of the gatherer's transactions remain

    def __post_init__(self) -> None:
        gatherer = self.gatherer
        self.table, self.plan, self.settings = gatherer.table, gatherer.plan, gatherer.settings
        self.notes, self.roles = gatherer.notes, gatherer.roles
        ignored = self.table.named(self.settings.ignore_columns)
        self._spare = [
            column
            for column in self.table.columns
            if self.roles.get(column, "key") == "key" and column.distinct and column not in ignored
        ]

    def amounts(self) -> Series | None:
        """What each transaction is worth: its total, or the sum over its lines."""
        if not (column := self._amount_column()):
            return None
        numbers = self.gatherer.numbers(column, without_units(column.values))
        if not np.isfinite(numbers).any():
            raise SettingError(f"The column “{column.name}” holds no numbers. Set amount_column.")
        if unknown := column.counts[~np.isfinite(numbers)].sum():
            rows = counted(unknown, "row")
            self.notes.say(f"Counted no value for {rows} whose {column.name} is not a number.")
        self.notes.detected["amount_column"] = name = column.name
        self.roles.setdefault(column, "amount")
        key, values = self.plan.grouping, numbers[column.codes]
        if key is None:
            return Series(name, values[self.kept])
        is_price = column.says(PRICE) and not column.says(TOTAL - {"sale"})
        if not is_price and (totals := key.value_of(column)) is not None:
            return Series(name, numbers[totals][self.kept])
        quantities = self.gatherer.quantities
        if is_price and self.plan.quantity and quantities is not None:
            name, values = f"{self.plan.quantity.name} × {name}", values * quantities
        sold = (
            np.isfinite(values) if quantities is None else np.isfinite(values) & ~(quantities <= 0)
        )
        owners = key.owners[sold]
        sums = np.bincount(owners, values[sold], len(self.kept))
        sums[tally(owners, len(self.kept)) == 0] = np.nan
        self.notes.say(f"Took each transaction's value as the sum of {name} over its lines.")
        return Series(name, sums[self.kept])

    def _amount_column(self) -> Column | None:
        if given := self.settings.amount_column:
            return self.table.named([given])[0]
        named = [
            column
            for column in self._spare
            if column.says(TOTAL | PRICE)
            and not column.says(NOT_VALUE | ID | CATEGORY)
            and column not in self.plan.keys
            and column.kind is Kind.NUMBER
            and not column.is_time
        ]
        return min(named, key=_amount_rank, default=None)

    def times(self) -> Series | None:
        """When each transaction began."""
        dated = [c for c in self._spare if c.is_time and not c.is_time_of_day]
        given = self.table.named(filter(None, [self.settings.time_column]))
        if not (column := next(iter(given or dated), None)):
            return None
        times = parse_times(column.values, self.settings.day_first)
        unknown = np.isnat(times.values)
        if unknown.all():
            if given:
                raise SettingError(f"The column “{column.name}” holds no dates. Set time_column.")
            return None
        self.notes.detected |= {"time_column": column.name, "day_first": times.day_first}
        self.roles.setdefault(column, "time")
        self.notes.doubt_dates(column.name, column.values[1], times)
        self.notes.left_out(column.counts[1:][unknown[1:]].sum(), "unreadable date", "")
        values = times.values[column.codes]
        if key := self.plan.grouping:
            latest = np.iinfo(np.int64).max
            seconds = np.where(unknown, latest, times.values.view(np.int64))
            earliest = np.full(len(self.kept), latest)
            np.minimum.at(earliest, key.owners, seconds[column.codes])
            values = earliest.view(values.dtype)
            values[earliest == latest] = np.datetime64("NaT", "s")
        return Series(column.name, values[self.kept])

    def categories(self, recode: np.ndarray, item_count: int) -> tuple[Attribute, ...]:
        """The columns of order lines that group the items, the finest first."""
        key = self.plan.grouping
        if key is None or len(self.plan.items) != 1 or self.plan.lists:
            return ()
        (item,) = self.plan.items
        repeats_items = len(self.table) >= 2 * item_count
        found = []
        for column in self._spare:
            if column in self.roles or not 1 < column.distinct < item_count:
                continue
            if column.says(CATEGORY) or (
                repeats_items and column.kind is Kind.TEXT and key.value_of(column) is None
            ):
                codes = _usual_values(recode[item.codes] + np.int32(1), item_count + 1, column)
                if codes is not None:
                    self.roles[column] = "category"
                    found.append(self._attribute(column, codes[1:]))
        return tuple(sorted(found, key=lambda category: (-category.codes.max(), category.name)))

    def attributes(self) -> tuple[Attribute, ...]:
        """The keys and the other columns that gave no item, where they describe transactions."""
        attributes, per_line = [], []
        for column in self.table.columns:
            if (
                self.roles.get(column, "key") not in ("key", "amount", "time")
                or not column.distinct
            ):
                continue
            codes = self.plan.grouping.value_of(column) if self.plan.grouping else column.codes
            if codes is not None:
                self.roles.setdefault(column, "attribute")
                attributes.append(self._attribute(column, codes[self.kept]))
            elif column not in self.roles:
                per_line.append(column.name)
        if names := [kept.name for kept in attributes if not self._is_key(kept.name)]:
            columns = counted(len(names), "column")
            self.notes.say(
                f"Kept {columns} beside the transactions, not as items: {quoted(names, 8)}."
            )
        detail = f" whose value changes within a transaction: {quoted(per_line, 8)}"
        self.notes.left_out(len(per_line), "column", detail)
        return tuple(attributes)

    def _is_key(self, name: str) -> bool:
        return any(column.name == name for column in self.plan.keys)

    def _attribute(self, column: Column, codes: np.ndarray) -> Attribute:
        used = tally(codes, column.distinct + 1) > 0
        used[0] = True
        packed = self.table.rows.cells.texts.pack(column.text_codes[used])
        return Attribute(column.name, (np.cumsum(used) - 1).astype(np.int32)[codes], packed)


def _amount_rank(column: Column) -> tuple[bool, bool, int, str]:
    """A total needs no quantity, but a bare "amount" beside a price may be one."""
    return column.words == ["amount"], not column.says(TOTAL), len(column.words), column.name


def _usual_values(items: np.ndarray, size: int, column: Column) -> np.ndarray | None:
    """Each item's commonest code in a column, or None if the item does not decide the value."""
    first, unlike = first_filled(items, column.codes, size, column.filled // 2)
    if not unlike:
        return first
    if unlike > column.filled / 2:
        return None
    known = (items > 0) & (column.codes > 0)
    pairs, lines = np.unique(
        items[known] * np.int64(column.distinct + 1) + column.codes[known], return_counts=True
    )
    owners, codes = np.divmod(pairs, column.distinct + 1)
    text_ranks = np.argsort(np.argsort(np.array(column.values, object)))
    order = np.lexsort((text_ranks[codes], -lines, owners))
    best = order[np.unique(owners[order], return_index=True)[1]]
    first[owners[best]] = codes[best]
    # A value that nearly every line has would otherwise pass for every item's category.
    strays, telling = lines.sum() - lines[best].sum(), column.filled - column.counts[1:].max()
    return first if strays <= _MOST_STRAYS * telling else None
