"""Louvain communities (Blondel et al. 2008) of the graph whose edges weigh the similarity.

The graph is nearly complete on tables, far too many edges for a graph library's dictionaries, so
the method runs on the similarity matrix itself. A point of weight w stands for w identical rules.
"""

import numpy as np

from ..kernels import kernel
from .cohesion import cohesion, summed_rows

# Louvain's result depends on the order of visits, so the best of a few seeded orders is kept.
_MOST_TRIES, _CELLS_FOR_TRIES = 10, 5_000_000


def communities(similarity: np.ndarray, weights: np.ndarray, resolution: float) -> np.ndarray:
    """Each point's community. A higher resolution gives more and smaller ones."""
    points = np.arange(len(weights))
    # A rule has no edge to itself, but has one to each of its copies.
    degrees = weights * (summed_rows(similarity, points, weights) - 1)
    if not degrees.any():
        return points
    tries = np.clip(_CELLS_FOR_TRIES // similarity.size, 1, _MOST_TRIES)
    runs = [_louvain(similarity, weights, degrees, resolution, seed) for seed in range(tries)]
    return max(runs, key=lambda run: round(run[1], 9))[0]


def _louvain(
    similarity: np.ndarray, weights: np.ndarray, degrees: np.ndarray, resolution: float, seed: int
) -> tuple[np.ndarray, float]:
    """Return the communities and their modularity."""
    random = np.random.default_rng(seed)
    community, total = np.arange(len(weights)), degrees.sum()
    links, scale = similarity, weights
    while True:
        order = random.permutation(len(scale))
        moved = _move_nodes(links, scale, degrees, resolution / total, order)
        group = np.unique(moved, return_inverse=True)[1]
        merged = cohesion(links, scale, group).between
        community, degrees = group[community], np.bincount(group, degrees)
        if len(degrees) == len(scale):
            inside = (np.trace(merged) - weights.sum()) / total
            return community, inside - resolution * np.sum((degrees / total) ** 2)
        links, scale = merged.astype(np.float32), np.ones(len(degrees))


@kernel
def _move_nodes(
    links: np.ndarray, scale: np.ndarray, degrees: np.ndarray, penalty: float, order: np.ndarray
) -> np.ndarray:
    """Move nodes to the neighbouring community that raises modularity most, until they settle.

    A large graph counts as settled when one node in a hundred still moves: the rest of the way
    takes most of the passes, and the next level does as well.
    """
    count = len(scale)
    community, community_degree, pull = np.arange(count), degrees.copy(), np.zeros(count)
    moves = count
    while moves > count // 100:
        moves = 0
        for node in order:
            pull[:] = 0
            for other in range(count):
                if other != node:
                    pull[np.uint64(community[other])] += links[node, other] * scale[other]
            home, price = int(community[node]), penalty * degrees[node] / scale[node]
            community_degree[home] -= degrees[node]
            target, top = home, pull[home] - price * community_degree[home]
            margin = 1e-9 * degrees[node] / scale[node]
            for choice in range(count):
                value = pull[choice] - price * community_degree[choice]
                if pull[choice] > 0 and value > top + margin:
                    target, top = choice, value
            community_degree[target] += degrees[node]
            community[node] = target
            moves += target != home
    return community
