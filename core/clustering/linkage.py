"""Agglomerative clustering of weighted points by the nearest-neighbour chain (Müllner 2011)."""

from dataclasses import dataclass

import numpy as np

from ..compiled.kernels import kernel
from ..ground.progress import report
from .matrix import Matrix

AVERAGE, COMPLETE, SINGLE = range(3)
_MERGES, _LENGTH, _FREE = range(3)  # merges made, groups in the chain, free slots
_NEW_ROWS = 64


@dataclass(frozen=True, eq=False)
class Dendrogram:
    """Merge i joins the groups that hold the two members `pairs[i]`, at `distances[i]`."""

    pairs: np.ndarray
    distances: np.ndarray  # ascending

    def cut(self, k: int) -> tuple[np.ndarray, "Dendrogram"]:
        """Each member's cluster among k, and the rest of the tree, over those clusters."""
        count = len(self.pairs) + 1
        root = np.arange(count)
        _join(self.pairs[: count - k], root)
        cluster = np.unique(root, return_inverse=True)[1]
        return cluster, Dendrogram(cluster[self.pairs[count - k :]], self.distances[count - k :])


def link(similarity: Matrix, weights: np.ndarray, method: int) -> Dendrogram:
    """A group has a row of its own only from its first visit until it is merged into another."""
    count = len(weights)
    pairs, closeness = np.empty((count - 1, 2), np.int64), np.empty(count - 1)
    shares, weights = np.empty(count - 1), weights.copy()
    chain, slot, seen = np.zeros(count, np.int64), np.full(count, -1), np.zeros(count, np.int64)
    rows, free = np.empty((0, count), np.float32), np.empty(count + _NEW_ROWS, np.int64)
    counters = np.zeros(3, np.int64)
    state = (weights, chain, slot, seen, free, counters, pairs, shares, closeness)
    # Without a stored matrix the kernel stops at each point that it has not visited yet.
    source, at = np.empty((0, count), np.float32), np.full(count, -1)
    if isinstance(similarity, np.ndarray):
        source, at = similarity, np.arange(count)
    while (wanted := _chain(source, at, rows, *state, method)) >= 0:
        report("Merging groups of rules", counters[_MERGES] / count)
        if at[wanted] < 0:
            source, at[wanted] = similarity[np.array([wanted])], 0
        else:
            free[:_NEW_ROWS], counters[_FREE] = len(rows) + np.arange(_NEW_ROWS), _NEW_ROWS
            rows.resize((len(rows) + _NEW_ROWS, count), refcheck=False)
    order = np.argsort(-closeness, kind="stable")
    return Dendrogram(pairs[order], 1 - closeness[order])


@kernel
def _chain(
    source: np.ndarray,
    at: np.ndarray,
    rows: np.ndarray,
    weights: np.ndarray,
    chain: np.ndarray,
    slot: np.ndarray,
    seen: np.ndarray,
    free: np.ndarray,
    counters: np.ndarray,
    pairs: np.ndarray,
    shares: np.ndarray,
    closeness: np.ndarray,
    method: int,
) -> int:
    """Follow nearest neighbours until two are each other's, merge them, and go on from there.

    Group g goes by its earliest point. Its similarities are `rows[slot[g]]`, as they stood after
    `seen[g]` merges, with -1 for itself and for groups that are gone. Return -1 at the end, or a
    point that cannot be visited until it has a row in `source` and there is a free slot.
    """
    count = len(weights)
    while counters[_MERGES] < count - 1:
        merges, length = counters[_MERGES], max(counters[_LENGTH], 1)
        tip = chain[length - 1]
        if slot[tip] < 0:
            if at[tip] < 0 or counters[_FREE] == 0:
                return tip
            counters[_FREE] -= 1
            slot[tip] = free[counters[_FREE]]
            row, fresh = rows[slot[tip]], source[at[tip]]
            for other in range(count):
                row[other] = fresh[other]
            row[tip] = -1
        # On a tie the previous link wins, or the chain could run in a circle.
        previous = chain[length - 2] if length > 1 else tip
        for group in (tip, previous):
            row = rows[slot[group]]
            for merge in range(seen[group], merges):
                kept, gone = np.uint64(pairs[merge, 0]), np.uint64(pairs[merge, 1])
                row[kept], row[gone] = _joined(row[kept], row[gone], shares[merge], method), -1
            seen[group] = merges
        # Floats from 0 up are ordered as their bits are, and a maximum of integers vectorises.
        bits = rows[slot[tip]].view(np.int32)
        top = bits[previous]
        for other in range(count):
            top = max(top, bits[other])
        if top != bits[previous]:
            partner = 0
            while bits[partner] != top:
                partner += 1
            chain[length], counters[_LENGTH] = partner, length + 1
            continue

        first, second = min(tip, previous), max(tip, previous)
        row, joining = rows[slot[first]], rows[slot[second]]
        share = weights[second] / (weights[first] + weights[second])
        pairs[merges, 0], pairs[merges, 1] = first, second
        shares[merges], closeness[merges] = share, row[second]
        weights[first] += weights[second]
        for other in range(count):
            row[other] = _joined(row[other], joining[other], share, method)
        row[first] = row[second] = -1
        free[counters[_FREE]], seen[first] = slot[second], merges + 1
        counters[_FREE] += 1
        counters[_MERGES], counters[_LENGTH] = merges + 1, length - 2
    return -1


@kernel
def _joined(kept: float, gone: float, share: float, method: int) -> float:
    """The similarity to a merged group, given those to its parts (Lance and Williams 1967)."""
    one, two = np.float64(kept), np.float64(gone)
    if method == AVERAGE:
        return one + share * (two - one)
    return min(one, two) if method == COMPLETE else max(one, two)


@kernel
def _join(pairs: np.ndarray, root: np.ndarray) -> None:
    """Join the pairs' groups. `root` then has the earliest member of each member's group."""
    for merge in range(len(pairs)):
        one, two = pairs[merge, 0], pairs[merge, 1]
        while root[one] != one:
            one = root[one]
        while root[two] != two:
            two = root[two]
        root[max(one, two)] = min(one, two)
    for member in range(len(root)):
        root[member] = root[root[member]]
