"""Which rule clusters hold the best rules: the idea of PAR-COM (Carvalho et al. 2011)."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..data.rules import Rules
from ..ground.memo import remembered
from .best import top_rules

_top_rules = remembered(top_rules)


class BestByCluster(NamedTuple):
    best: np.ndarray  # per cluster, how many of the best rules it holds
    saved: float  # the share of all rules that is in clusters with none


def best_by_cluster(
    rules: Rules, cluster: np.ndarray, measures: Iterable[str], top: int
) -> BestByCluster:
    """`cluster` numbers each rule's cluster from 0."""
    is_best = np.zeros(len(rules), bool)
    for key in measures:
        is_best[_top_rules(rules, key, top).rows] = True
    sizes = np.bincount(cluster)
    best = np.bincount(cluster[is_best], minlength=len(sizes))
    return BestByCluster(best, float(sizes[best == 0].sum() / len(rules)))
