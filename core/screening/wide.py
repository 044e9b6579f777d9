"""The columns of a very wide table that its themes are drawn from."""

from collections.abc import Sequence

import numpy as np

from ..compiled.kernels import spans
from ..data.columns import TableColumn
from ..data.row_order import shuffled_rows
from ..data.set_aside import WIDE, SetAside
from ..data.transactions import Transactions

WIDE_FROM, MOST_COLUMNS = 100, 40
_SAMPLE, _ITEMS_EACH, _ITEMS_AT_ONCE = 2_000, 4, 512


def surplus_columns(data: Transactions) -> list[SetAside]:
    """The search for rules grows with the cube of the columns, and themes show few of them."""
    aside = set(data.names(data.aside))
    columns = [c for c in data.columns if not aside.issuperset(filter(None, c.items))]
    if len(columns) <= WIDE_FROM:
        return []
    kept = most_related(data, columns, MOST_COLUMNS)
    sentence = (
        f"Of {len(columns):,} columns, the rules are drawn from the {MOST_COLUMNS} that vary most "
        "with the others. Findings and drivers use all."
    )
    items = tuple(item for c in columns if c not in kept for item in c.items if item)
    return [SetAside(WIDE, sentence, items)]


def most_related(
    data: Transactions, columns: Sequence[TableColumn], most: int
) -> list[TableColumn]:
    """The columns whose commonest items go most with those of other columns, by name."""
    columns, rows = sorted(columns, key=lambda c: c.name), shuffled_rows(data)[:_SAMPLE]
    marks = np.zeros((len(columns), _ITEMS_EACH, len(rows)), np.float32)
    for own, column in zip(marks, columns, strict=True):
        places = column.item_places[column.codes[rows]]
        commonest = np.argsort(-np.bincount(places), kind="stable")[:_ITEMS_EACH]
        own[: len(commonest)] = places == commonest[:, None]
    marks -= marks.mean(axis=2, keepdims=True)
    marks /= np.maximum(np.linalg.norm(marks, axis=2, keepdims=True), 1e-6)
    flat, column_of = marks.reshape(-1, len(rows)), np.arange(len(columns)).repeat(_ITEMS_EACH)
    strength = np.zeros(len(flat))
    for part in spans(len(flat), _ITEMS_AT_ONCE):
        # The fourth power of the correlation lets a few true ties outweigh much noise.
        ties = np.square(np.square(flat[part] @ flat.T))
        strength[part] = ties.sum(axis=1, where=column_of[part, None] != column_of)
    best = np.argsort(-np.bincount(column_of, strength), kind="stable")[:most]
    return [columns[at] for at in np.sort(best)]
