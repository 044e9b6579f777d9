"""The long layout: which columns identify the transaction, and which one holds the item."""

from collections.abc import Sequence

import numpy as np

from .arrays import first_filled, group
from .kinds import Kind
from .notes import Notes
from .plan import Plan
from .table import Column, Table
from .titles import DETAIL, ID, ITEM, KNOWN, NAME, ORDER, PERSON, PLACE, QUANTITY, TIME

_LEAST_LINES = 1.2  # per transaction, for a key that its title does not vouch for
_MOST_TRIES = 4


def transactions_of(keys: Sequence[Column]) -> tuple[np.ndarray, int]:
    """Each row's transaction, counted from 1, or 0 without a key; and how many there are."""
    owners, count = keys[0].codes, keys[0].distinct
    if is_written_once(keys[0]):
        return np.maximum.accumulate(owners), count
    for key in keys[1:]:
        pairs = np.where(owners > 0, owners * np.int64(key.distinct + 1) + key.codes, 0)
        distinct, places = np.unique(pairs, return_inverse=True)
        lacks_zero = int(distinct[0] != 0)
        owners, count = (places + lacks_zero).astype(np.int32), len(distinct) - 1 + lacks_zero
    return owners, count


def is_written_once(key: Column) -> bool:
    """Whether a key stands only on its transaction's first line, as with merged cells."""
    return bool(key.codes[0]) and key.distinct == key.filled < 0.8 * len(key.codes)


def varies(column: Column, owners: np.ndarray, count: int) -> bool:
    """Whether a column describes lines rather than whole transactions."""
    _, unlike = first_filled(owners, column.codes, count + 1)
    return unlike > 0.1 * (len(owners) - count)


def find_long(
    table: Table,
    free: list[Column],
    keys: list[Column],
    items: list[Column],
    insist: bool,
    notes: Notes,
) -> Plan | None:
    """The long reading of a table, if it has a convincing one or the user insists."""
    columns = [column for column in free if column.distinct and column not in items]
    for key in [keys] if keys else _possible_keys(columns, insist)[:_MOST_TRIES]:
        others = [column for column in columns if column not in key]
        owners, count = transactions_of(key)
        varying = [column for column in others if varies(column, owners, count)]
        ranked = items or _possible_items(others, varying)
        if not ranked:
            continue
        if not insist and not _convinces(key, ranked[0], varying, bool(keys), bool(items)):
            continue
        if not keys:
            key = _completed(
                key, [column for column in varying if column not in ranked[:1]], others, notes
            )
        for rival in [] if items else ranked[1:3]:
            if (
                rival in varying
                and (rival.says(ITEM) or not ranked[0].says(ITEM))
                and rival.kind is not Kind.NUMBER
                or rival.says(ITEM)
            ):
                notes.offer(
                    f"Take the items from “{rival.name}”", layout="long", item_columns=(rival.name,)
                )
        chosen = items or ranked[:1]
        rest = [column for column in others if column not in chosen and column not in key]
        return Plan("long", chosen, key, _quantity(rest, table.has_header))
    return None


def _possible_keys(columns: list[Column], insist: bool) -> list[list[Column]]:
    """Columns whose values repeat and could be ids, the likeliest first."""

    def rank(column: Column) -> tuple[int, bool, int]:
        return _key_rank(column), not _is_contiguous(column), column.place

    narrow = len(columns) <= 3
    repeating = [column for column in columns if column.distinct < len(column.codes) or insist]
    ids = [
        column
        for column in repeating
        if column.kind is not Kind.DATE
        and not column.says(QUANTITY)
        and (not column.says(ITEM | DETAIL) or _key_rank(column) < 2)
        and (
            _key_rank(column) < 3
            or insist
            or (column.kind in (Kind.NUMBER, Kind.CODE) and column.is_whole)
            or (narrow and _is_contiguous(column))
        )
    ]
    ids.sort(key=rank)
    dates = [column for column in repeating if column.kind is Kind.DATE]
    named = [[column] for column in ids if _key_rank(column) < 3]
    unnamed = [[column] for column in ids if _key_rank(column) == 3]
    by_time = [dates[:2]] if dates else []
    return named + unnamed[:2] + by_time


def _key_rank(column: Column) -> int:
    """0 for a title like `order_id`, 1 for `customer`, 2 for another id, and otherwise 3."""
    words = column.words
    if words and words[0] not in KNOWN and words[-1] in ID | ORDER:
        words = words[1:] if len(words) > 1 else words
    for rank, subject in enumerate((ORDER, PERSON)):
        if subject.intersection(words) and set(words) <= subject | ID | {"name"}:
            return rank if column.is_whole or column.kind is Kind.TEXT else 3
    return 2 if column.words[-1:] == ["id"] and not column.says(ITEM | PLACE | DETAIL) else 3


def _is_contiguous(column: Column) -> bool:
    """Whether equal values mostly stand together."""
    runs = 1 + np.count_nonzero(column.codes[1:] != column.codes[:-1])
    return runs - column.distinct <= 0.1 * (len(column.codes) - column.distinct)


def _possible_items(columns: list[Column], varying: list[Column]) -> list[Column]:
    """The likeliest first: by title, then names before codes, then the most detailed."""

    def rank(column: Column) -> tuple[bool, ...]:
        return (
            column.says(ITEM) and not column.says(DETAIL),
            column in varying,
            column.kind is Kind.TEXT,
            column.says(NAME),
            not column.says(DETAIL),
        )

    fit = [
        column
        for column in columns
        if column.kind is not Kind.DATE
        and not column.says(QUANTITY | TIME)
        or column.says(NAME)
        and column.says(ITEM)
        if column.kind is not Kind.NUMBER or (column.is_whole and not column.says(DETAIL))
    ]
    # A row number also differs from line to line.
    return sorted(
        fit,
        key=lambda column: (*rank(column), column.distinct < len(column.codes), column.distinct),
        reverse=True,
    )


def _convinces(
    key: list[Column], item: Column, varying: list[Column], key_given: bool, item_given: bool
) -> bool:
    owners, count = transactions_of(key)
    lines = np.count_nonzero(owners)
    rank = 0 if key_given else _key_rank(key[0])
    item_named = item_given or (item.says(ITEM) and not item.says(DETAIL))
    if lines == count or (item not in varying and not item_named):
        return False
    if item_named and (rank == 0 or (rank < 3 and lines >= 1.05 * count)):
        return True
    if lines < _LEAST_LINES * count or count < 2:
        return False
    rivals = [
        column
        for column in varying
        if column is not item
        and column.kind is not Kind.DATE
        and not column.says(KNOWN)
        and not column.is_identifier
    ]
    if rank < 2 and len(rivals) <= 2:
        return True
    # A transaction seldom lists an item twice; rows that share an age often share a sex.
    *_, repeats = group(owners, item.codes, np.arange(item.distinct + 1, dtype=np.int32), count + 1)
    if repeats > 0.35 * len(owners):
        return False
    words = sum(column.kind is not Kind.NUMBER for column in rivals)
    if _is_contiguous(key[0]) or rank == 2:
        return len(rivals) <= 3 and words <= 1 and (item.distinct > 2 or not rivals)
    return (
        not words
        and len(rivals) <= 1
        and (item_named or item.kind is not Kind.NUMBER or not share(key[0], item))
    )


def share(first: Column, second: Column) -> bool:
    """Whether two columns hold much the same values, as the two places of pairs do."""
    common = len(np.intersect1d(first.text_codes, second.text_codes)) - 1
    return common > 0.5 * max(first.distinct, second.distinct)


def _completed(
    key: list[Column], varying: list[Column], others: list[Column], notes: Notes
) -> list[Column]:
    """Add the day or place where a key needs it: customers return, and tills start again at 1."""
    is_order = _key_rank(key[0]) == 0
    dates = [
        column for column in others if column.kind is Kind.DATE or column.says(TIME - {"time"})
    ]
    extras = [column for column in varying if column.says(PLACE)][:1]
    if dates and dates[0] in varying and dates[0] not in key:
        extras += [
            column for column in dates if ":" not in column.sample[0] or len(column.sample[0]) > 12
        ][:1]
    extras = [column for column in varying if _key_rank(column) == 1 and is_order][:1] + extras
    completed = key
    for extra in extras:
        owners, count = transactions_of(completed)
        if not varies(extra, owners, count):
            continue
        _, finer = transactions_of([*completed, extra])
        if len(owners) >= _LEAST_LINES * finer and finer >= (1.3 if is_order else 1) * count:
            completed = [*completed, extra]
        elif finer < len(owners):
            _offer_key([*completed, extra], notes)
    if completed != key:
        _offer_key(key, notes)
    return completed


def _offer_key(key: list[Column], notes: Notes) -> None:
    names = tuple(column.name for column in key)
    notes.offer(
        f"Group by {' and '.join(names)}{' alone' * (len(key) == 1)}",
        layout="long",
        key_columns=names,
    )


def _quantity(columns: list[Column], has_header: bool) -> Column | None:
    numeric = [column for column in columns if column.kind in (Kind.NUMBER, Kind.FLAG, Kind.CODE)]
    if not has_header:
        return (
            numeric[0]
            if len(numeric) == 1
            and numeric[0].kind is not Kind.CODE
            and numeric[0].distinct < len(numeric[0].codes)
            else None
        )
    named = (
        column
        for column in columns
        if column.says(QUANTITY)
        and not column.says(DETAIL | ID)
        and (column in numeric or not column.says(frozenset({"unit"})))
    )
    return next(named, None)
