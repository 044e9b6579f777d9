"""Time file → rules and file → J-RT clusters beside the best Python pipeline, in one process.

    pip install -r benchmarks/requirements.txt
    python benchmarks/clusters.py DATA_FOLDER

The peer reads with `csv`, mines with pyfim, takes Jaccard by a matrix product, and clusters with
kmedoids' FasterPAM or fastcluster. For each file it gets the faster of its two miners and of a
dense or a sparse product. The run fails if the two sides' answers differ.
"""

import argparse
import csv
import gzip
from collections.abc import Callable
from functools import partial
from itertools import chain
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import fastcluster
import fim
import kmedoids
import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster
from scipy.spatial.distance import squareform
from timing import apart, best_seconds, peak_mib

from ruleatlas.core import Clusters, Rules, cluster, mine, read

K = 10
Run = tuple[str, float, float, int]  # file, support, confidence, most items
CLUSTERED: list[Run] = [
    ("groceries.basket.csv", 0.005, 0.005, 5),
    ("income.basket.csv", 0.17, 0.5, 5),
    ("adult.basket.csv.gz", 0.1, 0.5, 5),
]
MINED: list[Run] = [
    ("groceries.basket.csv", 0.001, 0.5, 10),
    ("income.basket.csv", 0.05, 0.8, 4),
    ("adult.basket.csv.gz", 0.01, 0.6, 10),
    ("chess.dat.gz", 0.6, 0.9, 5),
    ("retail.dat.gz", 0.0002, 0.5, 5),
    ("T10I4D100K.dat.gz", 0.001, 0.8, 5),
]


def our_rules(folder: Path, run: Run) -> Rules:
    return mine(read(folder / run[0]), *run[1:])


def our_clusters(folder: Path, run: Run, algorithm: str) -> Clusters:
    return cluster(our_rules(folder, run), "transactions", algorithm, K)


def peer_rules(folder: Path, run: Run, miner: Callable[..., Any]) -> tuple[list[Any], list[Any]]:
    name, support, confidence, length = run
    with (gzip.open if name.endswith(".gz") else open)(folder / name, "rt", newline="") as file:
        baskets = [line.split() for line in file] if ".dat" in name else list(csv.reader(file))
    limits = {"supp": 100 * support, "conf": 100 * confidence, "zmin": 2, "zmax": length}
    return baskets, miner(baskets, target="r", report="a", mode="o", **limits)


def peer_distances(baskets: list[Any], rules: list[Any], dense: bool) -> np.ndarray:
    column = {item: at for at, item in enumerate(set(chain.from_iterable(baskets)))}
    holds = np.zeros((len(column), len(baskets)), bool)
    where = np.repeat(np.arange(len(baskets)), list(map(len, baskets)))
    holds[[column[item] for basket in baskets for item in basket], where] = True
    covers = np.array(
        [holds[[column[i] for i in (right, *left)]].all(0) for right, left, _ in rules]
    )
    matrix = covers.astype(np.float32) if dense else sparse.csr_array(covers, dtype=np.float32)
    shared = matrix @ matrix.T if dense else (matrix @ matrix.T).toarray()
    sizes = shared.diagonal()
    return 1 - shared / (sizes[:, None] + sizes - shared)


def peer_clusters(mining: Callable[[], Any], dense: bool, algorithm: str) -> Any:
    """PAM's cost, or the sizes of the clusters by linkage."""
    distances = peer_distances(*mining(), dense)
    if algorithm == "pam":
        return kmedoids.fasterpam(distances, K, random_state=0).loss
    tree = fastcluster.linkage(squareform(distances, checks=False), "average")
    return sorted(np.bincount(fcluster(tree, K, "maxclust"))[1:])


def fastest_mining(folder: Path, run: Run) -> Callable[[], Any]:
    return min(
        (partial(peer_rules, folder, run, m) for m in (fim.eclat, fim.fpgrowth)), key=best_seconds
    )


def compare(name: str, ours: Callable[[], object], peer: Callable[[], object]) -> float:
    our_seconds, peer_seconds = best_seconds(ours), best_seconds(peer, 3)
    ratio = peer_seconds / our_seconds
    print(
        f"{name:32}{our_seconds * 1e3:8.1f} ms{peer_seconds * 1e3:10.0f} ms{ratio:8.1f}×",
        flush=True,
    )
    return ratio


def peak_of(folder: Path, run: Run) -> float:
    for algorithm in ("pam", "average"):
        our_clusters(folder, run, algorithm)
    return peak_mib()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    our_clusters(folder, CLUSTERED[0], "average"), our_clusters(folder, CLUSTERED[0], "pam")
    print(
        f"Peak memory on Adult, the whole process: {apart(peak_of, folder, CLUSTERED[2]):.0f} MiB"
    )

    ratios = []
    for run in MINED:
        mining = fastest_mining(folder, run)
        assert len(our_rules(folder, run)) == len(mining()[1]), run
        ratios.append(compare(run[0], partial(our_rules, folder, run), mining))
    print(f"File → rules: {geometric_mean(ratios):.1f}× in geometric mean\n")

    ratios = []
    for run in CLUSTERED:
        mining = fastest_mining(folder, run)
        # A sparse product of dense covers takes minutes, so a tenth of the rules picks the kind.
        baskets, rules = mining()
        trial = partial(peer_distances, baskets, rules[::10])
        dense = best_seconds(partial(trial, True), 1) < best_seconds(partial(trial, False), 1)
        for algorithm in ("pam", "average"):
            ours = partial(our_clusters, folder, run, algorithm)
            peer = partial(peer_clusters, mining, dense, algorithm)
            found, answer = ours(), peer()
            assert (
                found.cost <= 1.01 * answer if algorithm == "pam" else sorted(found.sizes) == answer
            )
            ratios.append(compare(f"{run[0]}, {algorithm}", ours, peer))
    print(f"File → clusters: {geometric_mean(ratios):.1f}× in geometric mean")


if __name__ == "__main__":
    main()
