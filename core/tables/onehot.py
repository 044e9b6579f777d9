"""A table of mostly yes and no is read as one-hot. For an outcome it becomes a table again."""

import numpy as np

from ..data.transactions import Transactions
from ..ground.memo import remembered
from ..reading.arrays import group
from ..reading.building.items import name_items
from ..reading.log import ReadingLog
from ..reading.settings import ReadSettings


def as_table(data: Transactions) -> Transactions:
    """One-hot data with an item for each value, no as well as yes. Other data stays as it is."""
    flags = {name for name, role in data.account.columns.items() if role == "flag"}
    has_flags = any(column.name in flags for column in data.onehot_columns)
    return _table(data) if has_flags else data


@remembered
def _table(data: Transactions) -> Transactions:
    columns = data.onehot_columns
    names = [item for column in columns for item in column.items]
    starts = np.cumsum([0, *(len(column.items) for column in columns)]).tolist()
    cells = np.concatenate(
        [(c.item_places + start)[c.codes] for c, start in zip(columns, starts, strict=False)]
    )
    settings = ReadSettings(match_case=bool(data.account.settings.get("match_case")))
    uses = np.bincount(cells, minlength=len(names))
    items, recode = name_items(names, uses, settings, ReadingLog())
    rows = np.tile(np.arange(len(data), dtype=np.int32), len(columns))
    offsets, codes, _ = group(rows, cells, recode, len(data))
    spelling = {name: items[code] for name, code in zip(names, recode, strict=True) if code >= 0}
    return Transactions(
        items,
        offsets,
        codes,
        "table",
        account=data.account,
        attributes=data.attributes,
        times=data.times,
        customers=data.customers,
        places=data.places,
        columns=tuple(column.respelled(spelling) for column in columns),
    )
