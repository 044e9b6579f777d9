"""Clusters of many rules, many distinct covers and many transactions: time, memory and quality.

Each case runs in a process of its own, with warm kernels, so that its peak of memory stands alone.
"""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ruleatlas.core import Rules, cluster, mine, read, themes
from ruleatlas.core.clustering import similarity
from ruleatlas.core.clustering.algorithms import ALGORITHMS
from ruleatlas.core.clustering.labels import METHODS
from ruleatlas.service.storage import records

from .clusters import ADULT, RUNS, tuned_peer
from .harness import Bench, apart, best_seconds, peak_mib

MUSHROOM = {"long": (0.1, 0.5, 7), "rare": (0.03, 0.5, 5)}  # over a million rules each
RETAIL_EXACT, RETAIL_MILLION = (0.0002, 0.1, 5), (0.00004, 0.1, 4)
ITEMS, BUNDLES, BASKETS_AT_ONCE = 100_000, 2_000, 250_000


def write_baskets(path: Path, count: int) -> None:
    """Baskets of about ten items: a long tail of single purchases, and bundles that go together."""
    random = np.random.default_rng(0)
    names = pa.array([f"p{item}" for item in range(ITEMS)])
    bundles = random.integers(ITEMS, size=(BUNDLES, 4))

    def drawn(choices: int, mean: float, least: int) -> tuple[np.ndarray, np.ndarray]:
        """Baskets and their choices, under Zipf and Mandelbrot's law."""
        popularity = 1 / (np.arange(choices) + 5)
        basket = np.repeat(
            np.arange(BASKETS_AT_ONCE), least + random.poisson(mean, BASKETS_AT_ONCE)
        )
        return basket, random.choice(choices, len(basket), p=popularity / popularity.sum())

    with path.open("w") as file:
        for _ in range(count // BASKETS_AT_ONCE):
            (buyer, single), (bundler, bundle) = drawn(ITEMS, 6, 1), drawn(BUNDLES, 1, 0)
            purchase, place = np.nonzero(random.random((len(bundle), 4)) < 0.7)
            basket = np.concatenate([buyer, bundler[purchase]])
            items = np.concatenate([single, bundles[bundle[purchase], place]])
            offsets = np.concatenate([[0], np.cumsum(np.bincount(basket))])
            rows = pa.ListArray.from_arrays(offsets, names.take(items[np.argsort(basket)]))
            file.write("\n".join(pc.binary_join(rows, ",").to_pylist()) + "\n")


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    started = time.perf_counter()
    return work(), time.perf_counter() - started


def measured(data: Path, case: Callable[..., Any], *arguments: Any) -> tuple[Any, float, float]:
    """A case's answer, seconds and peak of memory."""
    small = themes(read(data / "retail.dat.gz")).clusters.rules
    for algorithm in ALGORITHMS:
        for method in METHODS:
            cluster(small, algorithm=algorithm).label(method)
    return *timed(partial(case, *arguments)), peak_mib()


def mined(path: Path, limits: tuple[float, float, int]) -> Rules:
    return mine(read(path), *limits, max_rules=5_000_000)


def labelled(path: Path, limits: Any, algorithm: str, by: str = "transactions") -> tuple[str, bool]:
    """Ten clusters, or communities at resolution 1. Return what they are of, and if exact."""
    clusters = cluster(mined(path, limits), by, algorithm, k=10, resolution=1)
    clusters.label()
    points = len(similarity.space(clusters.rules, by).first_rule)
    return f"{len(clusters.rules):,} rules, {points:,} points, {algorithm} by {by}", clusters.exact


def changes(path: Path, limits: Any, folder: Path) -> dict[str, float]:
    """The seconds of the jobs that follow a first view, each with the saving of its result."""
    rules = mined(path, limits)
    (first := cluster(rules)).label()
    jobs = {f"k = {k}": partial(cluster, rules, k=k) for k in (8, 12, 20)}
    jobs |= {f"{method} labels": partial(first.label, method) for method in METHODS}
    return {
        name: timed(lambda job=job: records.save(job(), folder, [rules]))[1]  # type: ignore[misc]
        for name, job in jobs.items()
    }


def kept_by_sampling(path: Path, by: str) -> float:
    """The lowest share of exact PAM's summed similarity to the medoids that sampling keeps."""

    def sums() -> np.ndarray:
        rules = mined(path, RETAIL_EXACT)
        return np.array([cluster(rules, by, k=k).to_medoid.sum() for k in (5, 10, 20)])

    exact, similarity.COMPUTED_LIMIT = sums(), 0
    return float(min(sums() / exact))


def from_file(path: Path, way: str) -> int:
    data = read(path)
    return len(themes(data).labels if way == "themes" else cluster(mine(data)).label())


def many_rules(bench: Bench) -> None:
    peer = tuned_peer(bench.data / ADULT, RUNS[ADULT])
    path = bench.data / "mushroom.table.csv"
    for algorithm in ("pam", "average"):
        peer_seconds = best_seconds(partial(peer, algorithm), 1)
        for limits in MUSHROOM.values():
            (task, exact), seconds, mib = apart(
                measured, bench.data, labelled, path, limits, algorithm
            )
            bench.check(task, exact)
            bench.say(f"Mushroom: {task}")
            ratio = bench.ratio("  file → labels", seconds, "Python, on Adult", peer_seconds)
            bench.figure("  Lead", ratio, "×", at_least=1)
            bench.figure("  Peak memory", mib, "MiB", at_most=2048)
    for name, limits in MUSHROOM.items():
        jobs = apart(measured, bench.data, changes, path, limits, bench.scratch)[0]
        listed = ", ".join(f"{job} {seconds:.2f} s" for job, seconds in jobs.items())
        bench.say(f"Mushroom, {name} rules, then: {listed}")


def many_covers(bench: Bench) -> None:
    path = bench.data / "retail.dat.gz"
    cases = [(RETAIL_EXACT, algorithm) for algorithm in (ALGORITHMS if bench.full else ["pam"])]
    cases += [(RETAIL_MILLION, "pam"), (RETAIL_MILLION, "communities", "items")] * bench.full
    for case in cases:
        (task, exact), seconds, mib = apart(measured, bench.data, labelled, path, *case)
        bench.check(task, exact == (case[0] == RETAIL_EXACT))
        bench.say(f"retail: {task}, {'exact' if exact else 'approximate'}: {seconds:.1f} s")
        bench.figure("  Peak memory", mib, "MiB", at_most=4096)
    for by in similarity.SIMILARITIES if bench.full else ():
        kept = 100 * apart(kept_by_sampling, path, by)
        bench.figure(f"retail, by {by}: similarity kept by sampling", kept, "%", at_least=90)


def many_transactions(bench: Bench) -> None:
    counts = (1_000_000, 10_000_000) if bench.full else (1_000_000,)
    for count in counts:
        write_baskets(bench.scratch / f"{count}.csv", count)
    for way in ("themes", "PAM"):
        times = []
        for count in counts:
            path = bench.scratch / f"{count}.csv"
            found, seconds, mib = apart(measured, bench.data, from_file, path, way)
            bench.say(f"{count:,} transactions, file → {found} labels by {way}: {seconds:.1f} s")
            bench.figure("  Peak memory", mib, "MiB", at_most=8192)
            times.append(seconds)
        if bench.full:
            bench.figure("  Time against a tenth", times[1] / times[0], "×", at_most=12)


def run(bench: Bench) -> None:
    many_rules(bench)
    many_covers(bench)
    many_transactions(bench)
