"""Agglomerative clustering of weighted points by the nearest-neighbour chain (Müllner 2011)."""

from dataclasses import dataclass

import numpy as np

from ..kernels import kernel

AVERAGE, COMPLETE, SINGLE = range(3)


@dataclass(frozen=True, eq=False)
class Dendrogram:
    """Merge i joins the groups that hold the two members `pairs[i]`, at `distances[i]`."""

    pairs: np.ndarray
    distances: np.ndarray  # ascending

    def cut(self, k: int) -> tuple[np.ndarray, "Dendrogram"]:
        """Each member's cluster among k, and the rest of the tree, over those clusters."""
        count = len(self.pairs) + 1
        cluster = np.unique(_roots(self.pairs[: count - k], count), return_inverse=True)[1]
        return cluster, Dendrogram(cluster[self.pairs[count - k :]], self.distances[count - k :])


def link(similarity: np.ndarray, weights: np.ndarray, method: int) -> Dendrogram:
    pairs, closeness = _chain(similarity.copy(), weights.copy(), method)
    order = np.argsort(-closeness, kind="stable")
    return Dendrogram(pairs[order], 1 - closeness[order])


@kernel
def _chain(
    similarity: np.ndarray, weights: np.ndarray, method: int
) -> tuple[np.ndarray, np.ndarray]:
    """Follow nearest neighbours until two are each other's, merge them, and go on from there."""
    count = len(weights)
    pairs, closeness = np.empty((count - 1, 2), np.int64), np.empty(count - 1)
    alive, alive_count = np.arange(count).astype(np.uint32), count
    chain, length = np.empty(count, np.int64), 0
    for merge in range(count - 1):
        if length == 0:
            chain[0], length = alive[0], 1
        while True:
            tip = chain[length - 1]
            row = similarity[tip]
            row[tip] = -1
            # On a tie the previous link wins, or the chain could run in a circle.
            previous = chain[length - 2] if length > 1 else tip
            partner, top = previous, row[previous]
            for other in alive[:alive_count]:
                if row[other] > top:
                    partner, top = np.int64(other), row[other]
            if partner == previous:
                break
            chain[length], length = partner, length + 1
        length -= 2
        kept, gone = min(tip, partner), max(tip, partner)
        pairs[merge, 0], pairs[merge, 1], closeness[merge] = kept, gone, top

        share = weights[gone] / (weights[kept] + weights[gone])
        weights[kept] += weights[gone]
        remaining = 0
        for other in alive[:alive_count]:
            if other == gone:
                continue
            alive[remaining], remaining = other, remaining + 1
            one, two = np.float64(similarity[kept, other]), np.float64(similarity[gone, other])
            if method == AVERAGE:
                merged = one + share * (two - one)
            else:
                merged = min(one, two) if method == COMPLETE else max(one, two)
            similarity[kept, other] = similarity[other, kept] = merged
        alive_count = remaining
    return pairs, closeness


@kernel
def _roots(pairs: np.ndarray, count: int) -> np.ndarray:
    """The earliest member of each member's group, once the pairs are joined."""
    root = np.arange(count)
    for merge in range(len(pairs)):
        one, two = pairs[merge, 0], pairs[merge, 1]
        while root[one] != one:
            one = root[one]
        while root[two] != two:
            two = root[two]
        root[max(one, two)] = min(one, two)
    for member in range(count):
        root[member] = root[root[member]]
    return root
