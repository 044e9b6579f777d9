"""Louvain communities (Blondel et al. 2008) of the graph whose edges weigh the similarity.

The graph is nearly complete on tables, far too many edges for a graph library's dictionaries, so
the method runs on the similarity matrix itself. A point of weight w stands for w identical rules.
"""

import numpy as np

from ..errors import LimitError
from ..kernels import kernel
from .cohesion import cohesion
from .matrix import Matrix, blocks

# Louvain's result depends on the order of visits, so the best of a few seeded orders is kept.
_MOST_TRIES, _CELLS_FOR_TRIES = 10, 5_000_000
_MOST_COMMUNITIES = 10_000
_MOST_PULLS = 1 << 26
_TIE = 1e-9


def communities(
    similarity: Matrix, weights: np.ndarray, totals: np.ndarray, resolution: float
) -> np.ndarray:
    """Each point's community. A higher resolution gives more and smaller ones."""
    # A rule has no edge to itself, but has one to each of its copies.
    degrees = weights * (totals - 1)
    tries = np.clip(_CELLS_FOR_TRIES // len(weights) ** 2, 1, _MOST_TRIES)
    if not degrees.any():
        return _numbered(np.arange(len(weights)))
    runs = [_louvain(similarity, weights, degrees, resolution, seed) for seed in range(tries)]
    return max(runs, key=lambda run: round(run[1], 9))[0]


def _louvain(
    similarity: Matrix, weights: np.ndarray, degrees: np.ndarray, resolution: float, seed: int
) -> tuple[np.ndarray, float]:
    """Return the communities and their modularity."""
    random = np.random.default_rng(seed)
    community, total = np.arange(len(weights)), degrees.sum()
    links, scale = similarity, weights
    while True:
        order = random.permutation(len(scale))
        group = _numbered(_settle(links, scale, degrees, resolution / total, order))
        merged = cohesion(links, scale, group).between
        community, degrees = group[community], np.bincount(group, degrees)
        if len(degrees) == len(scale):
            inside = (np.trace(merged) - weights.sum()) / total
            return community, inside - resolution * np.sum((degrees / total) ** 2)
        links, scale = merged.astype(np.float32), np.ones(len(degrees))


def _numbered(community: np.ndarray) -> np.ndarray:
    found, number = np.unique(community, return_inverse=True)
    if len(found) > _MOST_COMMUNITIES:
        raise LimitError(
            f"The rules fall into more than {_MOST_COMMUNITIES:,} small groups, too many for "
            "communities. Choose pam, lower the resolution, or filter the rules."
        )
    return number


def _settle(
    links: Matrix, scale: np.ndarray, degrees: np.ndarray, penalty: float, order: np.ndarray
) -> np.ndarray:
    """Move nodes to the neighbouring community that raises modularity most, until they settle.

    A large graph counts as settled when one node in a hundred still moves: the rest of the way
    takes most of the passes, and the next level does as well.
    """
    count = len(scale)
    community, moves = np.arange(count), count
    while moves > count // 100:
        community = np.unique(community, return_inverse=True)[1]
        nodes = (scale, degrees, penalty, community, np.bincount(community, degrees))
        moves = sum(_move(values, at, order[part], *nodes) for values, at, part in blocks(links, order))
        DEBUG and print(count, len(nodes[-1]), moves)
    return community
DEBUG=0

@kernel
def _move(
    values: np.ndarray,
    at: np.ndarray,
    nodes: np.ndarray,
    scale: np.ndarray,
    degrees: np.ndarray,
    penalty: float,
    community: np.ndarray,
    community_degree: np.ndarray,
) -> int:
    # Neighbours are mostly of one community; four sums in turn need not wait for each other.
    pulls, moves = np.zeros((len(community_degree), 4)), 0
    for index, node in enumerate(nodes):
        row, own_scale = values[at[index]], scale[node]
        for other in range(np.uint64(0), np.uint64(node)):
            pulls[np.uint64(community[other]), other & np.uint64(3)] += row[other] * scale[other]
        for other in range(np.uint64(node + 1), np.uint64(len(row))):
            pulls[np.uint64(community[other]), other & np.uint64(3)] += row[other] * scale[other]
        home, price = community[node], penalty * degrees[node] / own_scale
        community_degree[home] -= degrees[node]
        target, top = home, pulls[home].sum() - price * community_degree[home]
        margin = _TIE * degrees[node] / own_scale
        for choice in range(len(pulls)):
            pull = 0.0
            for lane in range(4):
                pull, pulls[choice, lane] = pull + pulls[choice, lane], 0
            value = pull - price * community_degree[choice]
            if value > top + margin and pull > 0:
                target, top = choice, value
        community_degree[target] += degrees[node]
        community[node] = target
        moves += target != home
    return moves
