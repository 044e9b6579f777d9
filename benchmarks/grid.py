"""The whole comparison grid on Adult: algorithms × similarities × k × labelling methods.

The peer is that of `clusters`, with the paper's four labelling methods and their figures in plain
Python. Rule Atlas also searches for its distinctive labels, which the peer is spared.
"""

import time
from collections import Counter, defaultdict
from itertools import product
from pathlib import Path
from statistics import fmean

import kmedoids
import numpy as np
from scipy.cluster.hierarchy import fcluster

from ruleatlas.core import Comparison, compare, mine, read
from ruleatlas.core.clustering.comparison import FIGURES, KS

from .clusters import ADULT, ALGORITHMS, RUNS, average_linkage, cover_distances, jaccard_distances
from .harness import Bench, best_seconds
from .harness.peers import PeerRule, faster_pyfim, read_baskets

Label = frozenset[str]
Key = tuple[str, str, int, str]  # algorithm, similarity, k, labelling method


def labels_of(
    own: list[int],
    rules: list[PeerRule],
    items: list[Label],
    jrt: np.ndarray,
    overall: Counter[str],
) -> dict[str, Label]:
    pairs = Counter((left, rules[rule][0]) for rule in own for left in rules[rule][1])
    here, most = Counter(item for rule in own for item in items[rule]), max(pairs.values())
    by_score = sorted(here, key=lambda item: (-(here[item] ** 2) / overall[item], item))
    return {
        "medoid": items[own[jrt[np.ix_(own, own)].sum(axis=1, dtype=float).argmin()]],
        "transaction": items[max(own, key=lambda rule: rules[rule][2])],
        "sahar": frozenset(item for pair, n in pairs.items() if n == most for item in pair),
        "popescul-ungar": frozenset(by_score[:5]),
    }


def figures_of(clusters: list[list[Label]], labels: list[Label]) -> tuple[float, float, float]:
    def credit(items: Label, own: int) -> float:
        shared = [len(items & label) for label in labels]
        matches = [n / (len(items) + len(x) - n) for n, x in zip(shared, labels, strict=True)]
        return 1 / matches.count(matches[own]) if matches[own] == max(matches) else 0

    uses = Counter(item for label in labels for item in label)
    return (
        fmean(fmean(bool(x & labels[at]) for x in own) for at, own in enumerate(clusters)),
        1 - sum(count > 1 for count in uses.values()) / len(uses),
        fmean(fmean(credit(x, at) for x in own) for at, own in enumerate(clusters)),
    )


def peer_grid(path: Path) -> tuple[dict[Key, tuple[float, ...]], float]:
    """The figures of each configuration, and the seconds that they took."""
    miner = faster_pyfim(read_baskets(path), RUNS[ADULT])
    started, baskets = time.perf_counter(), read_baskets(path)
    rules = sorted(miner(baskets), key=lambda rule: (" & ".join(sorted(rule[1])), rule[0]))
    items = [frozenset((right, *left)) for right, left, _ in rules]
    overall = Counter(item for own in items for item in own)
    jrt = cover_distances(baskets, rules, dense=True)
    jri = jaccard_distances(np.array([[item in own for item in overall] for own in items]))
    grid: dict[Key, tuple[float, ...]] = {}
    for similarity, distances in ("items", jri), ("transactions", jrt):
        tree = average_linkage(distances)
        for algorithm, k in product(ALGORITHMS, KS):
            if algorithm == "pam":
                assignments = kmedoids.fasterpam(distances, k, random_state=0).labels
            else:
                assignments = fcluster(tree, k, "maxclust")
            members = defaultdict(list)
            for rule, cluster in enumerate(assignments.tolist()):
                members[cluster].append(rule)
            labels = [labels_of(own, rules, items, jrt, overall) for own in members.values()]
            clusters = [[items[rule] for rule in own] for own in members.values()]
            for method in labels[0]:
                named = [choices[method] for choices in labels]
                grid[algorithm, similarity, k, method] = figures_of(clusters, named)
    return grid, time.perf_counter() - started


def run(bench: Bench) -> None:
    def ours() -> Comparison:
        return compare(mine(read(bench.data / ADULT), *RUNS[ADULT]))

    theirs, peer_seconds = peer_grid(bench.data / ADULT)
    # Only these clusters are free of ties, and so the same whatever the implementation.
    for row in ours().rows:
        key = (row.algorithm, row.similarity, row.k, row.labels)
        if key in theirs and key[:2] == ("average", "transactions"):
            figures = [getattr(row, figure) for figure in FIGURES]
            bench.check(str(key), np.allclose(figures, theirs[key]))
    ratio = bench.ratio(
        "Adult, file → 40 labelled clusterings", best_seconds(ours), "Python", peer_seconds
    )
    bench.target("The grid", [ratio], mean=30)
