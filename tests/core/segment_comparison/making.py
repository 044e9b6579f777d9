"""Generated orders as matrices, with a row for each order and a column for each item."""

from dataclasses import replace

import numpy as np

from ruleatlas.core import Transactions
from ruleatlas.core.data.transactions import TEXT_END, Attribute, Series

ITEMS = 40


def orders(rng, count=3000, sizes=None, tastes=1):
    """Unrelated items, the first the commonest. `tastes` multiplies their weights."""
    sizes = 1 + rng.poisson(rng.gamma(2, 2, count)) if sizes is None else sizes
    weights = tastes / np.arange(2, ITEMS + 2)
    places = (rng.exponential(size=(len(sizes), ITEMS)) / weights).argsort().argsort()
    return places < sizes[:, None]


def with_item(held, mask):
    return np.column_stack([held, mask])


def with_pair(rng, held, pair, share=0.04):
    held = held.copy()
    held[np.ix_(rng.random(len(held)) < share, pair)] = True
    return held


def name(item):
    return f"item {item:02}"


def attribute(title, values):
    texts, codes = np.unique(np.asarray(values, str), return_inverse=True)
    packed = b"".join(text.encode() + TEXT_END for text in ["", *texts])
    return Attribute(title, codes.astype(np.int32) + 1, np.frombuffer(packed, np.uint8))


def as_transactions(held, customers=None, days=None, **columns):
    data = Transactions(
        tuple(map(name, range(held.shape[1]))),
        np.append(0, held.sum(axis=1).cumsum()),
        np.nonzero(held)[1].astype(np.int32),
        attributes=tuple(attribute(*column) for column in columns.items()),
        customers=None if customers is None else attribute("customer", customers),
    )
    return data if days is None else replace(data, times=Series("date", days.astype("M8[s]")))


def stores(north, south, customers=None):
    names = ["North"] * len(north) + ["South"] * len(south)
    return as_transactions(np.vstack([north, south]), customers, store=names)
