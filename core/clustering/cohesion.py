"""Sums of similarity within and between clusters: medoids, silhouette and the map rest on them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..compiled.kernels import kernel, spans
from .matrix import Block, Matrix, sweep

ROUNDING = 1e-6  # the most that float32 similarities shift a sum, as a share of its weight
_SUMS_AT_ONCE = 1 << 22
_LEAST_KEPT = 2_000  # points; the rows of fewer are read sooner than they are chosen


class Cohesion(NamedTuple):
    own: np.ndarray  # each point's summed similarity to its cluster's rules, itself included
    rival: np.ndarray  # its best mean similarity to another cluster
    between: np.ndarray  # summed similarity between the rules of each two clusters


class ClusterSums:
    """Most points keep their company when k changes, so only the others' rows are read again."""

    def __init__(self, similarity: Matrix, weights: np.ndarray) -> None:
        self._similarity, self._weights = similarity, weights
        self._latest: tuple[np.ndarray, np.ndarray] | None = None  # clusters, and their sums

    def cohesion(self, cluster: np.ndarray) -> Cohesion:
        weights, sizes = self._weights, np.bincount(cluster, self._weights)
        own, rival = np.zeros(len(weights)), np.zeros(len(weights))
        between = np.zeros((len(sizes), len(sizes)))
        parts = cluster_sums(self._similarity, np.arange(len(weights)), weights, cluster)
        fits = _LEAST_KEPT <= len(weights) <= _SUMS_AT_ONCE // len(sizes)
        if fits and (latest := self._latest):
            parts = iter([(slice(0, len(sizes)), self._updated(*latest, cluster))])
        for part, sums in parts:
            _gather(sums, part.start, sizes, weights, cluster, own, rival, between)
            self._latest = (cluster, sums) if fits else None
        return Cohesion(own, rival, between)

    def _updated(self, before: np.ndarray, earlier: np.ndarray, cluster: np.ndarray) -> np.ndarray:
        """Each cluster starts from the earlier one that is most like it, or else from nothing."""
        now = (cluster == np.arange(cluster.max() + 1)[:, None]).astype(np.int8)
        source = np.array([np.bincount(before[own > 0]).argmax() for own in now])
        change = now - (before == source[:, None])
        is_like = np.abs(change).sum(axis=1) < now.sum(axis=1)
        change = np.where(is_like[:, None], change, now)
        sums = earlier[source] * is_like[:, None]
        rows, target = np.divmod(np.flatnonzero(change.T), len(now))
        _add_to(sums, self._similarity, rows, self._weights[rows] * change[target, rows], target)
        return sums.clip(0)


def cluster_sums(
    similarity: Matrix, rows: np.ndarray, weights: np.ndarray, cluster: np.ndarray
) -> Iterator[tuple[slice, np.ndarray]]:
    """Every point's summed similarity to the `rows` of each cluster, some clusters at a time."""
    for part in spans(int(cluster.max()) + 1, _SUMS_AT_ONCE // len(similarity)):
        chosen = np.flatnonzero((part.start <= cluster) & (cluster < part.stop))
        yield (
            part,
            summed_rows(similarity, rows[chosen], weights[chosen], cluster[chosen] - part.start),
        )


def totals(similarity: Matrix, weights: np.ndarray) -> np.ndarray:
    """Every point's summed similarity to all rules."""
    points = np.arange(len(weights))
    return summed_rows(similarity, points, weights, np.zeros_like(points))[0]


def summed_rows(
    similarity: Matrix, rows: np.ndarray, weights: np.ndarray, target: np.ndarray
) -> np.ndarray:
    """A table in whose row `target[i]` the matrix's row `rows[i]` counts `weights[i]` times."""
    sums = np.zeros((target.max() + 1, len(similarity)))
    _add_to(sums, similarity, rows, weights, target)
    return sums


def _add_to(
    sums: np.ndarray, similarity: Matrix, rows: np.ndarray, weights: np.ndarray, target: np.ndarray
) -> None:
    def add(block: Block, columns: slice) -> None:
        values, at, part = block
        _add_rows(values, at, weights[part], target[part], sums, columns.start, columns.stop)

    sweep(similarity, rows, add)


def medoids_of(sums: Cohesion, weights: np.ndarray, cluster: np.ndarray) -> np.ndarray:
    """Each cluster's most central point; on a tie, the earliest."""
    top = np.zeros(len(sums.between))
    np.maximum.at(top, cluster, sums.own)
    central = np.flatnonzero(sums.own >= (top - ROUNDING * np.bincount(cluster, weights))[cluster])
    return central[np.unique(cluster[central], return_index=True)[1]]


def silhouette(sums: Cohesion, weights: np.ndarray, cluster: np.ndarray) -> float:
    """The mean over rules (Rousseeuw 1987). A rule alone in its cluster scores 0."""
    size = np.bincount(cluster, weights)[cluster]
    inside, outside = (size - sums.own) / np.maximum(size - 1, 1), 1 - sums.rival
    widths = (size > 1) * (outside - inside) / np.maximum(inside, outside)
    return float(np.average(widths, weights=weights))


@kernel
def _add_rows(
    values: np.ndarray,
    at: np.ndarray,
    weights: np.ndarray,
    target: np.ndarray,
    sums: np.ndarray,
    start: int,
    stop: int,
) -> None:
    for index in range(len(at)):
        row, weight, total = values[at[index]], weights[index], sums[target[index]]
        for column in range(np.uint64(start), np.uint64(stop)):
            total[column] += weight * row[column]


@kernel
def _gather(
    sums: np.ndarray,
    first: int,
    sizes: np.ndarray,
    weights: np.ndarray,
    cluster: np.ndarray,
    own: np.ndarray,
    rival: np.ndarray,
    between: np.ndarray,
) -> None:
    for current in range(first, first + len(sums)):
        for point in range(len(weights)):
            total = sums[current - first, point]
            between[current, cluster[point]] += weights[point] * total
            if cluster[point] == current:
                own[point] = total
            else:
                rival[point] = max(rival[point], total / sizes[current])
