"""Propose readings in which rows are the lines of transactions: a key, and then an item."""

import re
from collections.abc import Iterator
from itertools import combinations

from . import signals, titles
from .keys import Key
from .lines import Lines
from .order_lines import OrderLines
from .plan import Plan
from .signals import total, weigh
from .table import Column

_MOST_TRIED = 4  # columns as the key, and as the item for each key
_MOST_COLUMNS = 100
_FEW_COLUMNS = 4  # where any column is worth a try as the key
_THOUSANDS = re.compile(r"\d{1,3}(?:\D\d{3})+")  # as a spreadsheet shows order 10,001


def long_plans(
    free: list[Column], keys: list[Column], items: list[Column], is_meant: bool
) -> Iterator[Plan]:
    """`keys` and `items` are those that the user named, and `is_meant` says that the layout is."""
    columns = [column for column in free if column.distinct]
    if len(columns) > _MOST_COLUMNS and not (is_meant or keys):
        return
    groupings = [Lines(Key(keys), columns)] if keys else _groupings(columns, items, is_meant)
    scored = {
        lines: weigh(signals.KEY, lines, key=lines.key.label)
        for lines in groupings
        if len(lines.pairs) or (is_meant and len(lines.rows))
    }
    best = max(map(total, scored.values()), default=0)
    for lines, scores in scored.items():
        is_small = len(columns) <= 2 * _FEW_COLUMNS or len(lines.first.codes) < 100
        is_weak = total(scores) < signals.WEAK_KEY and not (is_meant or keys or is_small)
        if is_weak or total(scores) < best - signals.PLAUSIBLE:
            continue
        given = {}
        if keys or (items and titles.key_rank(lines.first.words) > 0.5):
            given = {"the settings name its columns": 25.0 if items else 5.0}
        lines.finer = list(filter(lines.is_split_by, scored))
        for item in items[:_MOST_TRIED] or _likely_items(lines, is_meant):
            facts = OrderLines(lines, item)
            more = weigh(signals.ITEM, facts, key=lines.key.label, item=item.name)
            yield Plan("long", items or [item], lines.key.columns, scores | given | more, facts)


def _groupings(columns: list[Column], items: list[Column], is_meant: bool) -> list[Lines]:
    """The likeliest keys, alone and with the when, where or who that could complete them."""
    promise = {column: _promise_as_key(column) for column in columns if column not in items}
    least = 0 if is_meant else 0.1 if len(columns) <= _FEW_COLUMNS else 1
    likely = sorted((c for c in promise if promise[c] >= least), key=lambda c: -promise[c])
    found: list[Lines] = []
    for column in likely[:_MOST_TRIED]:
        if not any(column in lines.steady for lines in found if lines.has_plain_ids):
            found.append(lines := Lines(Key([column]), columns))
            partners = lines.partners() if len(lines.pairs) else []
            more = (*combinations(partners, 1), *combinations(partners, 2))
            found += [Lines(Key([column, *rest]), columns) for rest in more]
    return found


def _promise_as_key(column: Column) -> float:
    """A quick guess that spares most columns a closer look. 0 rules a column out."""
    rank, rows = titles.key_rank(column.words), len(column.codes)
    repeats = column.distinct < column.filled or Key([column]).is_written_once
    if not (repeats and (rank or column.distinct >= min(rows / 30, 15))):
        return 0
    is_formatted = column.has_runs and all(map(_THOUSANDS.fullmatch, column.sample[-3:]))
    if not (rank or column.could_be_items or column.is_time or is_formatted):
        return 0
    promise = 0.1 + 1.5 * rank + column.distinct / rows / 10
    if column.says(titles.NOT_KEY):
        return promise
    return promise + column.has_runs + (column.looks_like_ids or column.is_time)


def _likely_items(lines: Lines, is_meant: bool) -> list[Column]:
    fitting = [column for column in lines.varying if column.could_be_items]
    fitting.sort(key=lambda c: (c.says(titles.ITEM), c.is_name_or_id, c.distinct), reverse=True)
    return fitting[:_MOST_TRIED] or [c for c in lines.others if is_meant or c.says(titles.ITEM)]
