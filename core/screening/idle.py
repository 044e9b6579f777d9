"""Columns in which all or nearly all rows are alike."""

import numpy as np

from ..data.set_aside import IDLE, SetAside
from ..data.transactions import Transactions
from ..ground.phrases import counted, quoted

NEARLY_ALL = 0.9


def idle_columns(data: Transactions) -> list[SetAside]:
    """An idle column's usual value joins every rule, so it is set aside. Its rare values stay."""
    names, usual, constant = [], [], []
    for column in data.columns:
        counts = np.bincount(column.item_places, column.counts)
        if counts.max() >= NEARLY_ALL * len(data) and (item := column.items[counts.argmax()]):
            names.append(column.name)
            usual.append(item)
            if column.counts.max() == len(data):
                constant.append(column.name)
    if not names:
        return []
    sentence = (
        f"Set aside the usual value of {counted(len(names), 'column')} in which "
        f"{NEARLY_ALL:.0%} or more of the rows are alike: {quoted(names, 5)}."
    )
    return [SetAside(IDLE, sentence, tuple(usual), tuple(constant))]
