"""What stays beside the items: attributes, amounts and times of transactions; item categories."""

from dataclasses import dataclass

import numpy as np

from ...data.itemsets import tally
from ...data.transactions import Attribute, Series
from ...ground.errors import SettingError
from ...ground.phrases import counted, quoted
from ..arrays import first_filled
from ..detection.table import Column
from ..detection.titles import CATEGORY, ID, NOT_VALUE, PERSON, PLACE, PRICE, REGION, TOTAL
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
        self._line_values: np.ndarray | None = None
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
        self._line_values = np.where(sold & self.kept[key.owners], values, 0)
        owners = key.owners[sold]
        sums = np.bincount(owners, values[sold], len(self.kept))
        sums[tally(owners, len(self.kept)) == 0] = np.nan
        self.notes.say(f"Took each transaction's value as the sum of {name} over its lines.")
        return Series(name, sums[self.kept])

    def item_amounts(self, recode: np.ndarray, item_count: int) -> np.ndarray | None:
        """What each item's own lines earned."""
        if self._line_values is None or (items := self._line_items(recode)) is None:
            return None
        return np.bincount(items, self._line_values, item_count + 1)[1:]

    def _line_items(self, recode: np.ndarray) -> np.ndarray | None:
        """Each line's item, from 1, where a line has one item."""
        if self.plan.grouping is None or len(self.plan.items) != 1 or self.plan.lists:
            return None
        return (recode + np.int32(1))[self.plan.items[0].codes]

    def stock_codes(self, recode: np.ndarray, item_count: int) -> Attribute | None:
        """The column of codes that has about one value for each item."""
        for column in self._spare:
            is_code = column.kind in (Kind.CODE, Kind.NUMBER) and column.is_whole
            if column in self.roles or not is_code or column.says(PRICE | TOTAL):
                continue
            if not 0.8 * item_count <= column.distinct <= 1.25 * item_count:
                continue
            if (items := self._line_items(recode)) is None:
                return None
            if (codes := _usual_values(items, item_count + 1, column)) is not None:
                self.roles[column] = "code"
                return self._attribute(column, codes[1:])
        return None

    def customers_and_places(
        self, attributes: tuple[Attribute, ...]
    ) -> tuple[Attribute | None, Attribute | None]:
        by_column = {self.table.named([one.name])[0]: one for one in attributes}
        count = np.count_nonzero(self.kept)
        free = [
            column
            for column in by_column
            if column in self._spare
            and self.roles[column] in ("key", "attribute")
            and 1 < column.distinct < count
            and not (column.is_time or column.is_flag or column.says(CATEGORY - {"class"}))
            and (column.kind is not Kind.NUMBER or column.is_whole)
        ]
        people = [c for c in free if c.says(PERSON)] or [
            c
            for c in free
            if c.distinct >= max(30, count / 100)
            and not c.says(PLACE | REGION)
            and (c.kind is not Kind.NUMBER or c.says(ID) or min(map(len, c.sample)) > 3)
        ]
        customers = self._chosen("customer", people, by_column)
        free = [column for column in free if by_column[column] is not customers]
        places = (
            [c for c in free if c.says(PLACE)]
            or [c for c in free if c.says(REGION)]
            or [
                c
                for c in free
                if customers
                and 2 < c.distinct <= count / 20
                and _stays_with(customers, by_column[c])
            ]
        )
        return customers, self._chosen("place", places, by_column)

    def _chosen(
        self, role: str, found: list[Column], attributes: dict[Column, Attribute]
    ) -> Attribute | None:
        setting = f"{role}_column"
        if given := getattr(self.settings, setting):
            found = [] if given == "none" else self.table.named([given])
        if not found:
            return None
        column = max(found, key=lambda column: column.distinct)
        if column not in attributes:
            raise SettingError(
                f"The column “{column.name}” has no single value for each transaction. "
                f"Set {setting} to another, or to none."
            )
        self.notes.detected[setting] = column.name
        if self.roles[column] == "attribute":
            self.roles[column] = role
        return attributes[column]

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


def _stays_with(customers: Attribute, other: Attribute) -> bool:
    """Whether customers come back to one value far more often than chance would have it."""
    known, size = np.count_nonzero(customers.codes), int(customers.codes.max())
    _, unlike = first_filled(customers.codes, other.codes, size + 1, known)
    by_chance = 1 - np.square(np.bincount(other.codes) / len(other.codes)).sum()
    return bool(unlike < 0.5 * by_chance * (known - size))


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
