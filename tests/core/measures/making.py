"""Seeded inputs."""

import numpy as np

from ruleatlas.core import mine, read
from ruleatlas.core.data.formulas.catalogue import Counts


def counts(n, a, b, e):
    a, b, e = (np.atleast_1d(column).astype(np.int64) for column in (a, b, e))
    return Counts(n, a, b, e, 0, 0, lambda: np.zeros(len(e)))


def every_table(n):
    sides = range(1, n + 1)
    tables = [
        (a, b, e) for a in sides for b in sides for e in range(max(a + b - n, 0), min(a, b) + 1)
    ]
    return counts(n, *np.transpose(tables))


def random_tables(seed, n, size=500):
    rng = np.random.default_rng(seed)
    a, b = np.ceil(n * rng.random((2, size)) ** rng.choice([0.2, 1, 4], (2, size))).astype(int)
    return counts(n, a, b, rng.integers(np.maximum(a + b - n, 0), np.minimum(a, b) + 1))


def random_rules(seed, items=5, baskets=30, min_support=0.1, min_confidence=0):
    """Rules with many ties, some of them exact, and some with an item that every basket has."""
    rng = np.random.default_rng(seed)
    held = rng.random((baskets, items)) < rng.uniform(0.3, 0.8, items)
    held[:, 0] = True
    held[:, 1] |= held[:, 2]
    data = read([[f"item {item}" for item in np.flatnonzero(row)] for row in held], layout="basket")
    return mine(data, min_support=min_support, min_confidence=min_confidence, max_length=4)
