"""Put the pieces together: the transactions, their attributes and the account."""

from dataclasses import replace
from operator import itemgetter
from typing import Any

import numpy as np

from ...data.itemsets import tally
from ...data.transactions import Account, Transactions
from ...data.wording import layout_noun, summary_of
from ...ground.errors import InputError
from ...ground.phrases import counted
from ..arrays import group
from ..cells import Cells
from ..detection.plan import Plan
from ..detection.table import Rows, Table
from ..log import ReadingLog
from ..settings import SET_BY_NAME, ReadSettings
from .companions import Companions
from .counted_rows import with_rows_repeated
from .entries import Gatherer
from .items import name_items
from .second_file import names_from

_PREVIEW_ROWS, _PREVIEW_COLUMNS, _PREVIEW_LETTERS = 12, 40, 200
_PICKED_ROWS, _PICKED_COLUMNS = 5, 80


def assemble(table: Table, plan: Plan, settings: ReadSettings, notes: ReadingLog) -> Transactions:
    if "count" in plan.roles:
        table, plan = with_rows_repeated(table, plan, notes)
    gatherer = Gatherer(table, plan, settings, notes)
    entries, count = gatherer.gather()
    uses = tally(entries.codes, len(entries.names)) if entries.uses is None else entries.uses
    if settings.item_names:
        entries.names = names_from(settings.item_names, entries.names, uses, notes)
    items, recode = name_items(entries.names, uses, settings, notes)
    if not items:
        raise InputError(
            "No item is left in the data. Check layout, item_columns, quantity_column and "
            "drop_items."
        )
    offsets, codes, repeats = group(entries.owners, entries.codes, recode, count)
    layout, noun = table.rows.cells.layout or plan.layout, layout_noun(plan.layout)
    if repeats:
        notes.say(f"Counted an item once per {noun}, which merged {counted(repeats, 'repeat')}.")

    kept = np.diff(offsets) > 0
    empty = count - np.count_nonzero(kept) - (layout == "long")  # where 0 stands for no key
    if layout == "onehot" and empty:
        # A row of zeros is an observation, and counts towards every support.
        notes.say(f"Kept {counted(empty, noun)} with no item.")
        kept[:] = True
    else:
        notes.left_out(empty, noun, " with no item")
    if not kept.all():
        offsets = np.append(offsets[:-1][kept], offsets[-1])
    if len(codes) == len(offsets) - 1 > 1 and layout != "onehot":
        notes.say(f"Every {noun} has one item, so there are no rules. Check the layout.")

    beside = Companions(gatherer, kept, recode, len(items))
    companions: dict[str, Any] = dict(
        zip(("amounts", "item_amounts"), beside.amounts(), strict=True)
    )
    companions |= {
        "times": beside.times(),
        "stock_codes": beside.stock_codes(),
        "categories": beside.categories(),
        "attributes": (attributes := beside.attributes()),
        "customers": beside.attribute_for("customer", attributes),
        "places": beside.attribute_for("place", attributes),
    }
    if (sources := table.rows.cells.row_sources) is not None:
        index = np.zeros(len(kept), sources.dtype)
        index[plan.grouping.owners if plan.grouping else ...] = sources[table.rows.numbers()]
        companions["source_index"] = index[kept]
    if layout == "table":
        named = zip(entries.names, uses.tolist(), recode.tolist(), strict=True)
        spelling = {name: items[code] for name, used, code in named if used and code >= 0}
        companions["columns"] = tuple(c.take(kept).respelled(spelling) for c in gatherer.columns)
    elif layout == "onehot":
        companions["onehot_columns"] = tuple(gatherer.columns)
    grouping = f", grouped by {' and '.join(plan.grouping.names)}" if plan.grouping else ""
    size = counted(len(offsets) - 1, "row" if layout == "table" else "transaction")
    headlines = (f"{layout.replace('onehot', 'one-hot')} layout{grouping}", *notes.headlines)
    account = Account(
        summary=summary_of(headlines, size),
        headlines=headlines,
        format=notes.format,
        columns={column.name: gatherer.roles.get(column, "unused") for column in table.columns},
        settings=_resolved(settings, plan, layout, notes),
        first_rows=_first_rows(table.rows.cells),
        first_cells=_first_cells(table),
        sheets=notes.sheets,
        alternatives=tuple({other.description: other for other in notes.alternatives}.values()),
    )
    return Transactions(items, offsets, codes, layout, tuple(notes.notices), account, **companions)


def _resolved(settings: ReadSettings, plan: Plan, layout: str, notes: ReadingLog) -> dict[str, Any]:
    separators = set(plan.lists.values())
    detected = notes.detected | {
        "layout": layout,
        "key_columns": tuple(column.name for column in plan.keys),
        "item_columns": tuple(column.name for column in plan.items),
        **{f"{role}_column": "none" for role in SET_BY_NAME},
        **{f"{role}_column": column.name for role, column in plan.roles.items()},
        "list_separator": (len(separators) == 1 and len(plan.items) == 1 and separators.pop())
        or None,
    }
    return {
        name: detected.get(name, value) if value in (None, ()) else value
        for name, value in vars(settings).items()
    }


def _first_cells(table: Table) -> dict[str, tuple[str, ...]]:
    columns, top = table.columns[:_PICKED_COLUMNS], table.rows[:_PICKED_ROWS]
    rows = replace(top, widths=np.minimum(top.widths, len(columns))).texts()
    cells = ([cell[:_PREVIEW_LETTERS] for cell in row] + [""] * len(columns) for row in rows)
    return dict(zip((column.name for column in columns), zip(*cells, strict=False), strict=False))


def _first_rows(cells: Cells) -> tuple[tuple[str, ...], ...]:
    offsets = cells.offsets[: _PREVIEW_ROWS + 1]
    rows = Rows(cells, offsets[:-1], np.minimum(np.diff(offsets), _PREVIEW_COLUMNS)).texts()
    if cells.titles is not None:
        rows.insert(0, list(cells.titles[:_PREVIEW_COLUMNS]))
    return tuple(tuple(map(itemgetter(slice(_PREVIEW_LETTERS)), row)) for row in rows)
