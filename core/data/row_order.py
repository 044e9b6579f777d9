"""A random order of a table's rows that does not depend on their order in the file."""

import numpy as np

from ..ground.memo import remembered
from .itemsets import scramble
from .transactions import Transactions


@remembered
def shuffled_rows(data: Transactions) -> np.ndarray:
    """The rows' places. Samples, halves and folds are taken from the front of this."""
    keys = np.zeros(len(data), np.uint64)
    for seed, column in enumerate(sorted(data.columns, key=lambda column: column.name)):
        keys += scramble(column.levels, seed)[column.codes]
    return np.argsort(keys)[np.random.default_rng(0).permutation(len(data))]
