"""The clustering algorithms. Adding one is an entry here and its function."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from ..ground.memo import remembered
from . import linkage
from .communities import communities
from .linkage import Dendrogram
from .pam import Pam
from .similarity import Space


class Partition(NamedTuple):
    cluster: np.ndarray  # of each sampled point, numbered from 0
    medoids: np.ndarray | None = None
    tree: Dendrogram | None = None
    resolution: float | None = None


@dataclass(frozen=True)
class Algorithm:
    key: str
    label: str
    split: Callable[..., Partition]  # (space, k), or (space, resolution) where it takes no k
    takes_k: bool = True


def _by_communities(space: Space, resolution: float) -> Partition:
    cluster = communities(space.matrix, space.weights, space.totals, resolution)
    return Partition(cluster, resolution=resolution)


def _by_medoids(space: Space, k: int) -> Partition:
    medoids, cluster = _pam(space).split(k)
    return Partition(cluster, medoids)


@remembered
def _pam(space: Space) -> Pam:
    return Pam(space.matrix, space.weights, space.totals)


def _by_linkage(space: Space, k: int, method: int) -> Partition:
    cluster, tree = _dendrogram(space, method).cut(k)
    return Partition(cluster, tree=tree)


@remembered
def _dendrogram(space: Space, method: int) -> Dendrogram:
    return linkage.link(space.matrix, space.weights, method)


ALGORITHMS = {
    algorithm.key: algorithm
    for algorithm in (
        Algorithm("communities", "Communities", _by_communities, takes_k=False),
        Algorithm("pam", "Around medoids (PAM)", _by_medoids),
        Algorithm("average", "Average linkage", partial(_by_linkage, method=linkage.AVERAGE)),
        Algorithm("complete", "Complete linkage", partial(_by_linkage, method=linkage.COMPLETE)),
        Algorithm("single", "Single linkage", partial(_by_linkage, method=linkage.SINGLE)),
    )
}
