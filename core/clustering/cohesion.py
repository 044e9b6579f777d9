"""Sums of similarity within and between clusters: medoids, silhouette and the map rest on them."""

from typing import NamedTuple

import numpy as np

from ..kernels import kernel

ROUNDING = 1e-6  # the most that float32 similarities shift a sum, as a share of its weight


class Cohesion(NamedTuple):
    own: np.ndarray  # each point's summed similarity to its cluster's rules, itself included
    rival: np.ndarray  # its best mean similarity to another cluster
    between: np.ndarray  # summed similarity between the rules of each two clusters


def cohesion(similarity: np.ndarray, weights: np.ndarray, cluster: np.ndarray) -> Cohesion:
    members = np.argsort(cluster, kind="stable")
    starts = np.concatenate([[0], np.cumsum(np.bincount(cluster))])
    return Cohesion(*_cohesion(similarity, weights, cluster, members, starts))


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
def summed_rows(similarity: np.ndarray, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Every point's summed similarity to the points `rows`, which weigh `weights`."""
    sums = np.zeros(len(similarity))
    for index in range(len(rows)):
        row, weight = similarity[rows[index]], weights[index]
        for other in range(len(row)):
            sums[other] += weight * row[other]
    return sums


@kernel
def _cohesion(
    similarity: np.ndarray,
    weights: np.ndarray,
    cluster: np.ndarray,
    members: np.ndarray,
    starts: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    k = len(starts) - 1
    own, rival, between = np.zeros(len(weights)), np.zeros(len(weights)), np.zeros((k, k))
    for current in range(k):
        rows = members[starts[current] : starts[current + 1]]
        sums, size = summed_rows(similarity, rows, weights[rows]), weights[rows].sum()
        for point in range(len(weights)):
            between[current, cluster[point]] += weights[point] * sums[point]
            if cluster[point] == current:
                own[point] = sums[point]
            else:
                rival[point] = max(rival[point], sums[point] / size)
    return own, rival, between
