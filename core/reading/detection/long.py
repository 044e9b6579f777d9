"""The long layout: which columns identify the transaction, and which one holds the item."""

from enum import IntEnum

import numpy as np

from ..arrays import first_filled
from ..building.keys import Key
from ..kinds import Kind
from ..log import ReadingLog
from ..numbers import is_number, parse_numbers, without_units
from ..settings import LAYOUTS
from ..times import parse_times
from .plan import Plan
from .table import Column, Table
from .titles import DETAIL, ID, ITEM, KNOWN, NAME, ORDER, PERSON, PLACE, PRICE, QUANTITY, TOTAL

_LEAST_LINES = 1.2  # per transaction, for a key that its title does not vouch for
_MOST_REPEATS = 0.35  # a basket seldom lists an item twice; people of one age often share a sex
_LONGEST_VISIT = np.timedelta64(2, "h")
_MOST_TRIES = 4
_MOST_COUNTS = 2_000


class _Names(IntEnum):
    """What a column's title says that it identifies, the best key first."""

    ORDER = 0
    PERSON = 1
    SOMETHING = 2
    NOTHING = 3


def find_long(
    table: Table,
    free: list[Column],
    keys: list[Column],
    items: list[Column],
    insist: bool,
    notes: ReadingLog,
) -> Plan | None:
    """The long reading of a table, if it has a convincing one or the user insists."""
    columns = [column for column in free if column.distinct and column not in items]
    for key in map(Key, [keys] if keys else _possible_keys(columns, insist)[:_MOST_TRIES]):
        others = [column for column in columns if column not in key.columns]
        varying = [column for column in others if key.value_of(column) is None]
        ranked = items or _possible_items(others, varying)
        if not ranked:
            continue
        names = _Names.ORDER if keys else _names(key.columns[0])
        is_meant = bool(items) and names <= _Names.PERSON and key.lines_each > 1
        if not (insist or is_meant or _convinces(key, names, ranked[0], varying)):
            continue
        if not (insist or keys or items) and _are_measurements(key, ranked[0], varying):
            notes.offer(f"Read as “{LAYOUTS['long']}”", layout="long")
            return None

        chosen = items or ranked[:1]
        others = [column for column in others if column not in chosen]
        if not keys:
            key = _completed(key, others, notes)
        for rival in ranked[len(chosen) : 3]:
            if rival.says(ITEM) or (rival in varying and not rival.is_numeric):
                description = f"Take the items from “{rival.name}”"
                notes.offer(description, layout="long", item_columns=(rival.name,))
        others = [column for column in others if column not in key.columns]
        if table.has_header:
            untold = [c for c in others if c in varying and _looks_returned(c)]
            quantity = _named_quantity(others) or _unnamed_quantity(untold, notes)
        else:
            quantity = _unnamed_quantity([c for c in others if c in varying], notes)
        return Plan("long", chosen, key.columns, key, quantity)
    return None


def has_order_lines(columns: list[Column]) -> bool:
    """Whether a column names orders, and each order takes several lines."""
    return any(_names(c) is _Names.ORDER and c.filled >= _LEAST_LINES * c.distinct for c in columns)


def _names(column: Column) -> _Names:
    words = set(column.words)
    is_measure = column.kind is Kind.NUMBER and not column.is_whole
    if is_measure or column.is_time or column.list_separator is not None:
        return _Names.NOTHING
    if words & ID:
        words &= KNOWN  # web_order_id is an order's id, but web_order may be a flag
    for names, subject in ((_Names.ORDER, ORDER), (_Names.PERSON, PERSON)):
        if words & subject and words <= subject | ORDER | ID | {"name"}:
            return names
    return _Names.SOMETHING if words == {"id"} else _Names.NOTHING


def _names_items(column: Column) -> bool:
    return column.says(ITEM) and not column.says(DETAIL | QUANTITY)


def _is_contiguous(column: Column) -> bool:
    """Whether equal values mostly stand together."""
    runs = 1 + np.count_nonzero(column.codes[1:] != column.codes[:-1])
    return bool(runs - column.distinct <= 0.1 * (len(column.codes) - column.distinct))


def _possible_keys(columns: list[Column], insist: bool) -> list[list[Column]]:
    """Columns whose values repeat and could be ids, the likeliest first; then date and time."""
    repeating = [column for column in columns if column.distinct < len(column.codes) or insist]
    named = sorted((c for c in repeating if _names(c) < _Names.NOTHING), key=_names)
    has_item_title = any(map(_names_items, columns))

    def could_be_id(column: Column) -> bool:
        if column in named or column.is_time or column.says(ITEM | DETAIL | QUANTITY):
            return False
        if column.kind in (Kind.NUMBER, Kind.CODE):
            return insist or column.is_whole
        return insist or ((len(columns) <= 3 or has_item_title) and _is_contiguous(column))

    unnamed = sorted(filter(could_be_id, repeating), key=lambda c: not _is_contiguous(c))
    times = [column for column in repeating if column.kind is Kind.DATE][:2]
    return [[column] for column in named + unnamed[:2]] + [times] * bool(times)


def _possible_items(columns: list[Column], varying: list[Column]) -> list[Column]:
    """The likeliest first: by title, then names before codes, then the most detailed."""

    def fits(column: Column) -> bool:
        if column.kind is Kind.NUMBER and (column.says(DETAIL) or not column.is_whole):
            return False
        return not column.is_time and (_names_items(column) or not column.says(QUANTITY))

    def rank(column: Column) -> tuple[int, ...]:
        return (
            _names_items(column),
            column in varying,
            column.kind is Kind.TEXT,
            column.says(NAME),
            not column.says(DETAIL),
            column.distinct < len(column.codes),  # a line number differs from line to line too
            column.distinct,
        )

    return sorted(filter(fits, columns), key=rank, reverse=True)


def _convinces(key: Key, names: _Names, item: Column, varying: list[Column]) -> bool:
    """The less the titles say, the more the cells must look like lines of baskets."""
    is_named = _names_items(item)
    if is_named and names < _Names.NOTHING:
        return key.lines_each > (1 if names is _Names.ORDER else 1.05)
    if key.lines_each < _LEAST_LINES or key.count < 2 or item not in varying:
        return False
    # Other columns that change from line to line, and that a till would not write.
    rivals = [
        column
        for column in varying
        if column is not item and not (column.is_time or column.is_identifier or column.says(KNOWN))
    ]
    if names <= _Names.PERSON and len(rivals) <= 2:
        return True
    is_sorted = _is_contiguous(key.columns[0])
    if not (is_named and is_sorted) and (item.distinct < 3 or key.repeats(item) > _MOST_REPEATS):
        return False
    if len(varying) > 1 and item.distinct > 0.9 * item.filled:
        return False
    worded = sum(column.kind not in (Kind.NUMBER, Kind.FLAG) for column in rivals)
    if names is _Names.SOMETHING or is_sorted:
        return len(rivals) <= 3 and worded <= 1
    if key.columns[0].title and key.columns[0].kind is Kind.NUMBER and rivals:
        return False
    return not worded and len(rivals) <= 1 and not _are_pairs(key.columns[0], item)


def _are_measurements(key: Key, item: Column, varying: list[Column]) -> bool:
    """Whether the lines measure one subject again and again, as in a trial or a weather log.

    No title speaks of orders, and beside the would-be item there is neither a quantity nor a price.
    """
    if not item.title or item.kind is Kind.TEXT or item.says(ITEM | ID):
        return False
    if _names(key.columns[0]) is _Names.ORDER:
        return False
    others = [column for column in varying if column is not item and column.is_numeric]
    if not others:
        return item.kind is Kind.NUMBER and key.columns[0].kind is Kind.TEXT and _is_spread(item)
    if any(c.says(QUANTITY | PRICE | TOTAL) or _small_counts(c) is not None for c in others):
        return False
    by_item = Key([item])
    return any(by_item.value_of(column) is None for column in others) or _is_spread(item)


def _is_spread(column: Column) -> bool:
    return column.distinct > 0.8 * column.filled


def _are_pairs(first: Column, second: Column) -> bool:
    """Whether two columns hold much the same values, as in baskets of two."""
    common = np.isin(second.text_codes, first.text_codes).sum() - 1
    return bool(common > 0.5 * max(first.distinct, second.distinct))


def _completed(key: Key, others: list[Column], notes: ReadingLog) -> Key:
    """Add who, where or when if the key needs it: customers return, and tills restart at 1."""
    is_order = _names(key.columns[0]) is _Names.ORDER
    people = [column for column in others if is_order and _names(column) is _Names.PERSON]
    places = [column for column in others if column.says(PLACE)]
    days = [column for column in others if column.is_time and not column.is_time_of_day]
    completed = key
    for extra in people[:1] + days[:1] + places[:1]:
        if completed.value_of(extra) is not None:
            continue
        if is_order and extra in days and _are_minutes_apart(completed, extra):
            continue
        finer = Key([*completed.columns, extra])
        if finer.lines_each >= _LEAST_LINES and (
            not is_order or finer.count >= 1.3 * completed.count
        ):
            completed = finer
        elif finer.lines_each > 1:
            _offer(finer, notes)
    if completed is not key:
        _offer(key, notes)
    return completed


def _are_minutes_apart(key: Key, column: Column) -> bool:
    """Whether the times only tell when each line was scanned, within one visit."""
    times = parse_times(column.values).values
    first, _ = first_filled(key.owners, column.codes, key.count + 1, len(key.owners))
    gaps = np.abs(times[column.codes] - times[first[key.owners]])
    return bool(np.mean(gaps > _LONGEST_VISIT) < 0.05 < np.mean(gaps > np.timedelta64(0, "s")))


def _offer(key: Key, notes: ReadingLog) -> None:
    description = f"Group by {' and '.join(key.names)}{' alone' * (len(key.names) == 1)}"
    notes.offer(description, layout="long", key_columns=key.names)


def _named_quantity(columns: list[Column]) -> Column | None:
    titled = [c for c in columns if c.says(QUANTITY) and not c.says(DETAIL | ID)]
    named = [c for c in titled if c.is_numeric or all(map(is_number, without_units(c.sample)))]
    return min(named, key=lambda column: len(column.words), default=None)


def _looks_returned(column: Column) -> bool:
    """Whether a column of unknown title is mostly small counts, a few of them negative."""
    if column.kind is not Kind.NUMBER or column.says(KNOWN):
        return False
    numbers = _small_counts(column)
    return numbers is not None and bool((numbers < 0).any())


def _small_counts(column: Column) -> np.ndarray | None:
    """A column's values as numbers, if most of its cells are between 1 and 12."""
    if not column.is_numeric or column.distinct > _MOST_COUNTS:
        return None
    numbers = parse_numbers(column.values, "point")
    small = column.counts[np.isin(numbers, range(1, 13))].sum()
    return numbers if small > 0.7 * column.filled else None


def _unnamed_quantity(varying: list[Column], notes: ReadingLog) -> Column | None:
    """Where no title says so, the only column of numbers that differ between lines."""
    numeric = [c for c in varying if c.is_numeric and c.distinct < len(c.codes)]
    if len(numeric) != 1:
        return None
    notes.offer(f"“{numeric[0].name}” is no quantity", ignore_columns=(numeric[0].name,))
    return numeric[0]
