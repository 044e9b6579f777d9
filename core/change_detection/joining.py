"""Earlier and newer data as one source, so that the reader can count each order once."""

from typing import Any

import numpy as np

from ..data.conditions import number_text
from ..data.transactions import Attribute, Transactions
from ..ground.errors import InputError
from ..reading.several import Several, files_of


def joined(old: Any, new: Any) -> tuple[Several, dict[str, Any]]:
    """The source, and the settings that it needs."""
    if isinstance(old, Transactions) != isinstance(new, Transactions):
        raise InputError("Give both the earlier and the newer data as read returns it, or neither.")
    if not isinstance(old, Transactions):
        earlier, newer = ([path for _, path in files_of(one)] or [one] for one in (old, new))
        return Several(earlier + newer), {"earlier_files": len(earlier)}
    import pandas as pd

    if old.layout == new.layout == "table":
        parts, settings = list(map(_rows, (old, new))), {"layout": "table"}
    else:
        parts = list(map(_lines, (old, new)))
        shared = parts[0].keys() & parts[1].keys()
        parts = [{name: part[name] for name in part if name in shared} for part in parts]
        settings = {"layout": "long", "key_columns": "order", "item_columns": "item"}
        settings |= {f"{name}_column": name for name in shared - {"order", "item"}}
    return Several(map(pd.DataFrame, parts)), settings


def _rows(data: Transactions) -> dict[str, Any]:
    """A table with its numbers uncut, since each reading chose ranges of its own."""
    columns = {attribute.name: _texts(attribute) for attribute in data.attributes}
    for column in data.columns:
        levels = [*map(number_text, column.numbers.tolist()), *column.texts]
        columns[column.name] = np.array(levels, object)[column.codes]
    return columns


def _lines(data: Transactions) -> dict[str, Any]:
    """A line for each item of each basket. Baskets that came without a key are numbered."""
    named = data.account.settings.get("key_columns", ())
    keys = [_texts(one) + " " for one in data.attributes if one.name in named]
    columns = {"order": np.sum(keys, axis=0) if keys else np.arange(len(data))}
    if data.times:
        columns["time"] = data.times.values
    if data.customers:
        columns["customer"] = _texts(data.customers)
    lines = {name: np.repeat(values, data.sizes) for name, values in columns.items()}
    return lines | {"item": np.array(data.items, object)[data.codes]}


def _texts(attribute: Attribute) -> np.ndarray:
    return np.array(attribute.values, object)[attribute.codes]
