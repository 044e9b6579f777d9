"""Louvain communities (Blondel et al. 2008) of the graph whose edges weigh the similarity.

The graph is nearly complete on tables, far too many edges for a graph library's dictionaries, so
the method runs on the similarity matrix itself. A point of weight w stands for w identical rules.
"""

from typing import NamedTuple

import numpy as np

from ..compiled.intrinsics import zeroed
from ..compiled.kernels import kernel
from ..ground.errors import LimitError
from .cohesion import ClusterSums, summed_rows
from .matrix import Matrix, blocks

# Louvain's result depends on the order of visits, so the best of a few seeded orders is kept.
_MOST_TRIES, _CELLS_FOR_TRIES = 10, 5_000_000
_MOST_COMMUNITIES = 10_000
_FEWEST_FOR_TABLE, _MOST_PULLS = 1_000, 1 << 27
_TIE = 1e-9


class _Graph(NamedTuple):
    scale: np.ndarray  # what each node's links are multiplied by
    degrees: np.ndarray
    penalty: float
    community: np.ndarray
    community_degree: np.ndarray


def communities(
    similarity: Matrix,
    weights: np.ndarray,
    totals: np.ndarray,
    resolution: float,
    most_tries: int = _MOST_TRIES,
) -> np.ndarray:
    """Each point's community. A higher resolution gives more and smaller ones."""
    # A rule has no edge to itself, but has one to each of its copies.
    degrees = weights * (totals - 1)
    if not degrees.any():
        return _numbered(np.arange(len(weights)))
    tries = np.clip(_CELLS_FOR_TRIES // len(weights) ** 2, 1, most_tries)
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
        merged = ClusterSums(links, scale).cohesion(group).between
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
        graph = _Graph(scale, degrees, penalty, community, np.bincount(community, degrees))
        width = len(graph.community_degree)
        if count >= _FEWEST_FOR_TABLE and width <= min(count // 8, _MOST_PULLS // count):
            return _settle_by_table(links, graph, order)
        rows = blocks(links, order)
        moves = sum(_move_all(values, at, order[part], *graph) for values, at, part in rows)
    return community


def _settle_by_table(links: Matrix, graph: _Graph, order: np.ndarray) -> np.ndarray:
    """With few communities left, keep every node's pull to each; only a move then needs a row."""
    count, scale, community = len(order), graph.scale, graph.community
    pulls, moves = summed_rows(links, np.arange(count), scale, community), count
    loops = links.diagonal().copy()
    while moves > count // 100:
        moves, turn = 0, -1
        while True:
            turn, current = _move_next(pulls, loops, order, turn + 1, *graph)
            if turn == count:
                break
            node, moves = order[turn], moves + 1
            pull = links[order[turn : turn + 1]][0] * scale[node]
            pulls[current] -= pull
            pulls[community[node]] += pull
    return community


@kernel
def _move_all(
    values: np.ndarray,
    at: np.ndarray,
    nodes: np.ndarray,
    scale: np.ndarray,
    degrees: np.ndarray,
    penalty: float,
    community: np.ndarray,
    community_degree: np.ndarray,
) -> int:
    pull, moves = zeroed(np.empty(len(community_degree))), 0
    for index, node in enumerate(nodes):
        row, current = values[at[index]], community[node]
        for choice in range(len(pull)):
            pull[choice] = 0
        for other in range(len(row)):
            pull[np.uint64(community[other])] += row[other] * scale[other]
        pull[current] -= row[node] * scale[node]
        community[node] = _choose(
            pull, current, degrees[node], scale[node], penalty, community_degree
        )
        moves += community[node] != current
    return moves


@kernel
def _move_next(
    pulls: np.ndarray,
    loops: np.ndarray,
    order: np.ndarray,
    start: int,
    scale: np.ndarray,
    degrees: np.ndarray,
    penalty: float,
    community: np.ndarray,
    community_degree: np.ndarray,
) -> tuple[int, int]:
    """Go on until a node moves. Return its turn and the community that it left."""
    pull = zeroed(np.empty(len(pulls)))
    for turn in range(start, len(order)):
        node = order[turn]
        current = community[node]
        for choice in range(len(pull)):
            pull[choice] = pulls[choice, node]
        pull[current] -= loops[node] * scale[node]
        community[node] = _choose(
            pull, current, degrees[node], scale[node], penalty, community_degree
        )
        if community[node] != current:
            return turn, current
    return len(order), -1


@kernel
def _choose(
    pull: np.ndarray,
    current: int,
    degree: float,
    scale: float,
    penalty: float,
    community_degree: np.ndarray,
) -> int:
    """A node's best community, given its summed similarity to each. Its degree moves there."""
    price, margin = penalty * degree / scale, _TIE * degree / scale
    community_degree[current] -= degree
    target, top = current, pull[current] - price * community_degree[current]
    for choice in range(len(pull)):
        value = pull[choice] - price * community_degree[choice]
        if value > top + margin and pull[choice] > margin:
            target, top = choice, value
    community_degree[target] += degree
    return target
