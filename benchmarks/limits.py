"""How close the hot kernels come to this machine's popcount and memory limits, on one thread."""

from functools import partial

import numba
import numpy as np

from ruleatlas.core import Transactions, read
from ruleatlas.core.compiled.intrinsics import popcount
from ruleatlas.core.compiled.kernels import kernel
from ruleatlas.core.data.sets.bitsets import Bitsets
from ruleatlas.core.mining import eclat
from ruleatlas.core.mining.eclat import COUNT, PARENT
from ruleatlas.core.mining.tails import index_tails

from .harness import Bench, best_seconds

BUDGET = 20_000_000


@kernel
def count_shared(one: np.ndarray, other: np.ndarray, rounds: int) -> int:
    total = 0
    for turn in range(rounds):
        one[0] = turn  # or the compiler would do a single round
        for word in range(len(one)):
            total += popcount(one[word] & other[word])
    return total


def random_words(*shape: int) -> np.ndarray:
    return np.random.default_rng(0).integers(2**64, size=shape, dtype=np.uint64)


def words_compared(trie: eclat.Trie) -> int:
    """Every two siblings are intersected, over a bit for each transaction of their root."""
    parents, root = trie.nodes[:, PARENT], np.arange(len(trie.nodes))
    while (is_deep := parents[root] >= 0).any():
        root[is_deep] = parents[root[is_deep]]
    children = np.bincount(parents[parents >= 0], minlength=len(parents))
    return int(children * (children - 1) // 2 @ -(-trie.nodes[root, COUNT] // 64))


def popcounts(bench: Bench) -> None:
    words, rounds = random_words(2, 1024), 50_000
    limit = rounds * words.shape[1] / best_seconds(partial(count_shared, *words, rounds))
    bench.figure("AND and popcount in the first cache", limit / 1e9, "billion words/s")

    sets = Bitsets(random_words(1500, 256), np.zeros(256, np.int64))
    rate = len(sets) * sets.bits.size / best_seconds(partial(sets.shared, sets))
    bench.figure("  Comparing dense covers reaches", 100 * rate / limit, "%")
    for name, support in ("chess.dat.gz", 0.5), ("adult.basket.csv.gz", 0.002):
        data = read(bench.data / name)
        settings = (np.ones(len(data.items), bool), int(support * len(data)), eclat.LONGEST, BUDGET)
        search = partial(eclat.frequent_itemsets, data, *settings)
        rate = words_compared(search()) / best_seconds(search, 3)
        bench.figure(f"  The whole itemset search of {name} reaches", 100 * rate / limit, "%")


def memory(bench: Bench) -> None:
    source = np.ones(1 << 28, np.uint8)
    limit = 2 * source.nbytes / best_seconds(source.copy)
    bench.figure("Copying to new memory, read and written", limit / 1e9, "GB/s")

    retail, copies = read(bench.data / "retail.dat.gz"), 20
    offsets = np.append(0, np.cumsum(np.tile(retail.sizes, copies)))
    data = Transactions(retail.items, offsets, np.tile(retail.codes, copies))
    index = partial(index_tails, data, np.arange(len(data.items)))
    moved = data.codes.nbytes + offsets.nbytes + sum(array.nbytes for array in index())
    rate = moved / best_seconds(index, 3)
    bench.figure(f"  Indexing {len(data):,} baskets reaches", 100 * rate / limit, "%")


def run(bench: Bench) -> None:
    numba.config.NUMBA_NUM_THREADS = 1
    popcounts(bench)
    memory(bench)
