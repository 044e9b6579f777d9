"""Matching baskets against rules beside a sparse matrix product in SciPy."""

import numpy as np
from scipy import sparse

from ruleatlas.core import Rules, Transactions, mine, read, suggest_many

from .harness import Bench, best_seconds
from .reading import write

BASKETS, RULES = 100_000, 10_000
_PEER_ROWS = 2_000  # the quickest size of a block, and the whole product would not fit in memory


def with_scipy(rules: Rules, data: Transactions) -> np.ndarray:
    """A basket holds a left side if it shares as many items with it as that has."""
    ones = np.ones(len(data.codes), np.int8)
    held = sparse.csr_array((ones, data.codes, data.offsets), (len(data), len(data.items)))
    sides = rules.itemsets[rules.antecedent]
    rows, places = np.nonzero(sides >= 0)
    entries = np.ones(len(rows), np.int8), (sides[rows, places], rows)
    left = sparse.csr_array(entries, (len(data.items), len(rules)))
    sizes, matched = (
        (sides >= 0).sum(axis=1, dtype=np.int8),
        np.empty((len(data), len(rules)), bool),
    )
    for start in range(0, len(data), _PEER_ROWS):
        block = slice(start, start + _PEER_ROWS)
        np.equal((held[block] @ left).toarray(), sizes, out=matched[block])
    return matched


def run(bench: Bench, baskets: int = BASKETS) -> None:
    write(file := bench.scratch / "baskets", "basket", baskets)
    data = read(file)
    rules = mine(data, min_support=0.001, min_confidence=0.05)
    rules = rules[np.random.default_rng(0).permutation(len(rules))[:RULES]]
    task = f"{len(data):,} baskets, {len(rules):,} rules"
    works = (lambda: rules.match(data), "SciPy", lambda: with_scipy(rules, data))
    bench.figure(task, bench.compare(task, *works, np.array_equal), "×", at_least=2)
    seconds = best_seconds(lambda: suggest_many(rules, data), 3)
    bench.figure("Three suggestions for each of the baskets", seconds, "s")
