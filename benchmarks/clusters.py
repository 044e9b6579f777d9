"""File → J-RT clusters, by PAM and by average linkage.

The Python peer reads with `csv`, mines with the faster of pyfim's miners, takes Jaccard by the
faster of a dense and a sparse matrix product, and clusters with kmedoids' FasterPAM or fastcluster.
"""

import subprocess
from collections.abc import Callable
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import fastcluster
import kmedoids
import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster
from scipy.spatial.distance import squareform

from ruleatlas.core import Clusters, cluster, mine, read

from .harness import Bench, best_seconds
from .harness.peers import Baskets, Limits, PeerRule, faster_pyfim, read_baskets

K = 10
ALGORITHMS = ("pam", "average")
ADULT = "adult.basket.csv.gz"
RUNS: dict[str, Limits] = {
    "groceries.basket.csv": (0.005, 0.005, 5),
    "income.basket.csv": (0.17, 0.5, 5),
    ADULT: (0.1, 0.5, 5),
    "retail.dat.gz": (0.002, 0.3, 5),
}


def our_clusters(path: Path, limits: Limits, algorithm: str) -> Clusters:
    return cluster(mine(read(path), *limits), "transactions", algorithm, K)


def jaccard_distances(sets: np.ndarray, dense: bool = True) -> np.ndarray:
    matrix = sets.astype(np.float32) if dense else sparse.csr_array(sets, dtype=np.float32)
    shared = matrix @ matrix.T if dense else (matrix @ matrix.T).toarray()
    sizes = shared.diagonal()
    return 1 - shared / (sizes[:, None] + sizes - shared)


def cover_distances(baskets: Baskets, rules: list[PeerRule], dense: bool) -> np.ndarray:
    column = {item: at for at, item in enumerate(set(chain.from_iterable(baskets)))}
    holds = np.zeros((len(column), len(baskets)), bool)
    where = np.repeat(np.arange(len(baskets)), list(map(len, baskets)))
    holds[[column[item] for basket in baskets for item in basket], where] = True
    covers = [holds[[column[item] for item in (right, *left)]].all(0) for right, left, _ in rules]
    return jaccard_distances(np.array(covers), dense)


def average_linkage(distances: np.ndarray) -> np.ndarray:
    return fastcluster.linkage(squareform(distances, checks=False), "average")


def tuned_peer(path: Path, limits: Limits) -> Callable[[str], Any]:
    """From an algorithm to PAM's cost, or to the sizes of the clusters by linkage."""
    baskets = read_baskets(path)
    miner = faster_pyfim(baskets, limits)
    rules = miner(baskets)
    # A sparse product of dense covers takes minutes. A tenth of the rules shows that, but is too
    # few to tell the faster of two kinds that come close.
    for some in (rules[::10], rules):
        trials = (partial(cover_distances, baskets, some, kind) for kind in (True, False))
        by_dense, by_sparse = (best_seconds(trial, 2) for trial in trials)
        if by_sparse > 5 * by_dense:
            break
    dense = by_dense < by_sparse

    def peer(algorithm: str) -> Any:
        baskets = read_baskets(path)
        distances = cover_distances(baskets, miner(baskets), dense)
        if algorithm == "pam":
            return kmedoids.fasterpam(distances, K, random_state=0).loss
        return sorted(np.bincount(fcluster(average_linkage(distances), K, "maxclust"))[1:])

    return peer


def agree(ours: Clusters, theirs: Any) -> bool:
    if ours.algorithm == "pam":
        return ours.cost <= 1.01 * theirs
    return sorted(np.bincount(ours.assignments)) == theirs


def against_r(bench: Bench, name: str) -> None:
    path, limits = bench.data / name, RUNS[name]
    script = Path(__file__).with_suffix(".R")
    command = [bench.rscript, str(script), str(path), *map(str, limits), str(K)]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    for algorithm, line in zip(ALGORITHMS, lines, strict=True):
        seconds, *answer = map(float, line.split())
        task, ours = f"{name}, {algorithm}", partial(our_clusters, path, limits, algorithm)
        bench.check(task, agree(ours(), answer[0] if algorithm == "pam" else answer))
        bench.ratio(task, best_seconds(ours), "R arules, cluster", seconds)


def run(bench: Bench) -> None:
    ratios = []
    for name, limits in RUNS.items():
        peer = tuned_peer(bench.data / name, limits)
        for algorithm in ALGORITHMS:
            ours = partial(our_clusters, bench.data / name, limits, algorithm)
            task = f"{name}, {algorithm}"
            ratios.append(bench.compare(task, ours, "Python", partial(peer, algorithm), agree))
    bench.target("File → clusters", ratios, mean=50, least=10)
    if bench.has_arules:
        for name in list(RUNS)[: 2 if bench.full else 1]:
            against_r(bench, name)
