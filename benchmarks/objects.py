"""Objects: how star clustering and the whole method grow, and against the all-pairs graph."""

import math
import time
from pathlib import Path

import numpy as np
import pandas as pd

from ruleatlas.core import mine_objects
from ruleatlas.core.objects.clusters import cluster_objects
from ruleatlas.core.objects.star import stars_on_a_line
from ruleatlas.core.objects.table import read_objects
from ruleatlas.core.objects.values import cluster_values

from .harness import Bench, apart, best_seconds, in_turns, peak_mib

RADIUS, VIEW, SUPPORT = 5.0, ["project", "site", "queue", "status"], 0.05


def jobs(count: int) -> pd.DataFrame:
    """Twelve features of every type, which depend on the project or on a hidden region."""
    rng = np.random.default_rng(0)
    project, region = rng.integers(5, size=count), rng.integers(3, size=count)

    def leaning(prefix: str, values: int, share: float, cause: np.ndarray = project) -> np.ndarray:
        codes = np.where(rng.random(count) < share, cause, rng.integers(values, size=count))
        return np.array([f"{prefix}{code}" for code in range(max(values, 5))], object)[codes]

    minutes = rng.integers(28 * 24 * 60, size=count).astype("timedelta64[m]")
    return pd.DataFrame(
        {
            "project": leaning("project ", 5, 1),
            "site": leaning("site ", 12, 0.7, region),
            "queue": leaning("queue ", 6, 0.6, region),
            "status": leaning("status ", 5, 0.2),
            "system": leaning("system ", 8, 0.6, region),
            "is_urgent": np.where(rng.random(count) < 0.1 * project, "yes", "no"),
            "processes": 2 ** rng.integers(project + 2),
            "seconds": rng.normal(60 * 4.0**project, 6 * 4.0**project).round(1),
            "memory": rng.lognormal(6 + project / 3, 1).round(),
            "load": rng.random(count).round(6),
            "submitted": np.datetime64("2024-03-01T00:00") + minutes,
            "tags": leaning("tag ", 7, 0.5) + ";" + leaning("tag ", 9, 0),
        }
    )


def numbers(count: int) -> np.ndarray:
    return np.random.default_rng(0).lognormal(5, 1, count)


def our_stars(values: np.ndarray) -> list[float]:
    distinct, weights = np.unique(values, return_counts=True)
    return distinct[stars_on_a_line(distinct, weights, RADIUS).stars].tolist()


def graph_stars(is_similar: np.ndarray, least: int = 1) -> list[int]:
    """The paper's method, on a graph of all pairs."""
    degrees, is_free, stars = is_similar.sum(axis=1), np.ones(len(is_similar), bool), []
    for vertex in np.argsort(-degrees, kind="stable"):
        if is_free[vertex] and degrees[vertex] >= least:
            stars.append(vertex)
            is_free &= ~is_similar[vertex]
    return stars


def all_pairs_stars(values: np.ndarray) -> list[float]:
    values = np.sort(values)
    return sorted(values[graph_stars(np.abs(values[:, None] - values) <= RADIUS)].tolist())


def all_pairs_sizes(codes: np.ndarray) -> list[int]:
    codes = codes[np.lexsort(codes.T[::-1])]
    agreeing = np.zeros((len(codes), len(codes)), np.uint8)
    for column in codes.T:
        agreeing += column[:, None] == column
    is_similar = agreeing >= len(VIEW) - 1
    stars = graph_stars(is_similar, math.ceil(SUPPORT * len(codes)))
    return sorted(is_similar[stars].sum(axis=1).tolist())


def end_to_end(file: Path, small: Path) -> tuple[float, float, int]:
    mine_objects(small)  # loads the kernels
    started = time.perf_counter()
    rule_count = len(mine_objects(file))
    return time.perf_counter() - started, peak_mib(), rule_count


def one_hot(columns: int, file: Path) -> Path:
    present = np.random.default_rng(0).random((10_000, columns)) < 0.03
    present[:, 1] |= present[:, 0]
    pd.DataFrame(present.astype(int)).add_prefix("p").to_csv(file, index=False)
    return file


def time_one_hot(bench: Bench) -> None:
    narrow, wide = (one_hot(count, bench.scratch / f"flags-{count}.csv") for count in (100, 1_000))
    bench.check("Flags", all("=0" not in str(rule) for rule in mine_objects(wide)["table"]))
    few, many = in_turns(lambda: mine_objects(narrow), lambda: mine_objects(wide))
    bench.say(f"10,000 one-hot rows, 100 and 1,000 columns: {few:.2f}, {many:.2f} s")
    bench.figure("Ten times the one-hot columns", many / few, "×", at_most=12)


def run(bench: Bench) -> None:
    time_one_hot(bench)
    few, many = numbers(100_000), numbers(1_000_000)
    seconds = [best_seconds(lambda some=some: our_stars(some), 3) for some in (few, many)]
    bench.say(
        f"Star clustering of 100,000 and 1,000,000 numbers: {seconds[0]:.3f}, {seconds[1]:.3f} s"
    )
    # n log n alone gives 12; the rest allows for arrays that outgrow the processor's cache.
    bench.figure("Ten times the numbers", seconds[1] / seconds[0], "×", at_most=15)

    values, frame = numbers(10_000), jobs(10_000)
    described = cluster_values(read_objects(frame))
    codes = np.column_stack([pd.factorize(frame[name], sort=True)[0] for name in sorted(VIEW)])

    def our_sizes() -> list[int]:
        found = cluster_objects(described, view=",".join(VIEW), cluster_support=SUPPORT)
        return sorted(cluster.size for cluster in found.clusters)

    ratios = [
        bench.compare(
            "10,000 numbers",
            lambda: our_stars(values),
            "all pairs",
            lambda: all_pairs_stars(values),
        ),
        bench.compare(
            "10,000 objects", our_sizes, "all pairs", lambda: all_pairs_sizes(codes.astype(np.int8))
        ),
    ]
    bench.target("Star clustering against the graph of all pairs", ratios, mean=20, least=20)

    files = {count: bench.scratch / f"{count}.csv" for count in (10_000, 100_000, 1_000_000)}
    for count, file in files.items():
        jobs(count).to_csv(file, index=False)
    small, *timed = files.values()
    runs = [apart(end_to_end, file, small) for file in timed]
    for file, (taken, _, rule_count) in zip(timed, runs, strict=True):
        bench.say(f"{int(file.stem):,} objects, 12 features: {rule_count:,} rules in {taken:.2f} s")
    bench.figure("Ten times the objects", runs[1][0] / runs[0][0], "×", at_most=12)
    bench.figure("Peak memory at a million objects", runs[1][1], "MiB", at_most=4096)
