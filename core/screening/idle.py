"""Columns in which all or nearly all rows are alike."""

from collections.abc import Sequence

import numpy as np

from ..data.columns import TableColumn
from ..data.row_order import shuffled_rows
from ..data.set_aside import IDLE, SetAside
from ..data.transactions import Transactions
from ..ground.phrases import counted, quoted
from ..statistics.chance import ERROR_RATE
from ..statistics.likelihood import rate_ratio

NEARLY_ALL = 0.9
_MOST_PROBED, _MOST_ITEMS, _MOST_NAMED = 2_000, 64, 5


def idle_columns(data: Transactions) -> list[SetAside]:
    """An idle column's usual value would join every rule, so it is set aside.

    Its rare values are set aside too, unless they go with some value of another column.
    """
    usual = {}
    for column in data.columns:
        counts = np.bincount(column.item_places, column.counts)
        if counts.max() >= NEARLY_ALL * len(data) and column.items[counts.argmax()]:
            usual[column] = int(counts.argmax())
    if not usual:
        return []
    related = _related(data, usual)
    unrelated = [column for column in usual if column not in related]
    alike = f"in which {NEARLY_ALL:.0%} or more of the rows are alike"
    found = []
    if unrelated:
        sentence = (
            f"Set aside {counted(len(unrelated), 'column')} {alike}, and whose other rows have "
            f"nothing in common: {_named(unrelated)}."
        )
        items = tuple(item for column in unrelated for item in column.items if item)
        constant = tuple(c.name for c in unrelated if c.counts.max() == len(data))
        found.append(SetAside(IDLE, sentence, items, constant))
    if related:
        columns = counted(len(related), "column")
        sentence = f"Set aside the usual value of {columns} {alike}: {_named(related)}."
        found.append(SetAside(IDLE, sentence, tuple(c.items[usual[c]] for c in related)))
    return found


def _related(data: Transactions, usual: dict[TableColumn, int]) -> list[TableColumn]:
    """The columns in whose unusual rows some other item is commoner or rarer than by chance."""
    cells = np.array(
        [c.item_places.clip(max=_MOST_ITEMS - 1).astype(np.uint8)[c.codes] for c in data.columns]
    )
    shares = np.array([np.bincount(line, minlength=_MOST_ITEMS) for line in cells]) / len(data)
    varies, order = (shares > 0) & (shares < 1), shuffled_rows(data)
    bar = np.log(max(varies.sum(), 1) * len(usual) / ERROR_RATE)
    starts, related = _MOST_ITEMS * np.arange(len(cells))[:, None], []
    for place, column in enumerate(data.columns):
        if column in usual:
            rows = order[(column.item_places != usual[column])[column.codes[order]]][:_MOST_PROBED]
            counts = np.bincount((cells[:, rows] + starts).ravel(), minlength=shares.size)
            tested = varies & (np.arange(len(cells)) != place)[:, None]
            if (rate_ratio(counts[tested.ravel()], len(rows), shares[tested]) > bar).any():
                related.append(column)
    return related


def _named(columns: Sequence[TableColumn]) -> str:
    return quoted(sorted(column.name for column in columns), _MOST_NAMED)
