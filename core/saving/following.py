"""Finds a cluster again after newer data or a small change of settings, by its items."""

from collections.abc import Mapping
from heapq import nlargest
from math import sqrt

import numpy as np

from ..clustering.clusters import Clusters
from ..ground.memo import remembered
from .identity import cluster_keys

Shares = Mapping[str, float]  # item → its share of a cluster

# Half of a cluster, or two equal clusters merged, overlap it by 0.71; a quarter of it by 0.5.
LEAST_OVERLAP = 0.5
_MOST_ITEMS = 500


@remembered
def item_shares(clusters: Clusters) -> tuple[Shares, ...]:
    """The leading items of each cluster: a theme's own, and otherwise those of its rules."""
    if own_items := getattr(clusters, "own_items", None):
        return tuple(_leading(own_items(one)) for one in range(len(clusters)))
    rules = clusters.rules
    items, width = rules.itemsets[rules.itemset], len(rules.data.items)
    cells = (clusters.groups.astype(np.int64)[:, None] * width + items)[items >= 0]
    cells, counts = np.unique(cells[cells >= 0], return_counts=True)
    uses: list[dict[str, float]] = [{} for _ in range(len(clusters))]
    for cell, count in zip(cells.tolist(), counts.tolist(), strict=True):
        uses[cell // width][rules.data.items[cell % width]] = count
    return tuple(map(_leading, uses))


def overlap(one: Shares, other: Shares) -> float:
    """Bhattacharyya's coefficient: 1 for equal shares, and 0 where no item is in both."""
    return sum(sqrt(one[item] * other[item]) for item in one.keys() & other.keys())


def follow(earlier: Mapping[str, Shares], clusters: Clusters) -> dict[int, str]:
    """For each cluster that is or continues an earlier one, the key of that one.

    An earlier cluster goes on in the one that overlaps it most. Of several that meet there,
    the closest wins, and of equals the last. None is passed on to its second best.
    """
    keys = cluster_keys(clusters) if earlier else ()
    followed = {one: key for one, key in enumerate(keys) if key in earlier}
    claims = []
    for key, shares in earlier.items():
        if keys and key not in keys:
            overlaps = [overlap(shares, own) for own in item_shares(clusters)]
            claims.append((max(overlaps), int(np.argmax(overlaps)), key))
    ranked = sorted(claims, key=lambda claim: claim[0])
    continued = {one: key for closeness, one, key in ranked if closeness >= LEAST_OVERLAP}
    return dict(sorted((continued | followed).items()))


def _leading(weights: Mapping[str, float]) -> Shares:
    items = nlargest(_MOST_ITEMS, weights, key=weights.__getitem__)
    total = sum(weights[item] for item in items) or 1
    return {item: round(float(weights[item] / total), 6) for item in items}
