"""From a file, and from lists, to rules, beside pyfim, rusket, mlxtend and R arules."""

import re
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import Any
from unittest.mock import patch

import numba
import numpy as np
import pandas as pd
import rusket
from mlxtend import frequent_patterns
from mlxtend.preprocessing import TransactionEncoder

from ruleatlas.core import LimitError, Rules, mine, read

from .harness import Bench, best_seconds, in_turns
from .harness.peers import Baskets, Limits, PeerRule, faster_pyfim, read_baskets

RUNS: dict[str, Limits] = {
    "groceries.basket.csv": (0.001, 0.5, 10),
    "income.basket.csv": (0.05, 0.8, 4),
    "adult.basket.csv.gz": (0.01, 0.6, 10),
    "chess.dat.gz": (0.6, 0.9, 5),
    "retail.dat.gz": (0.0002, 0.5, 5),
    "T10I4D100K.dat.gz": (0.001, 0.8, 5),
}
LONG_RUNS: dict[str, Limits] = {
    "mushroom.table.csv": (0.03, 0.3, 5),
    "adult.basket.csv.gz": (0.002, 0.6, 10),
    "chess.dat.gz": (0.3, 0.9, 5),
    "retail.dat.gz": (0.0001, 0.5, 5),
    "T10I4D100K.dat.gz": (0.0002, 0.8, 5),
}
SMALL = ("groceries.basket.csv", "income.basket.csv", "chess.dat.gz")  # mlxtend gets the first two
FrameMiner = Callable[[Baskets, Limits], pd.DataFrame]


def ours(source: Path | Baskets, limits: Limits, max_consequent: int = 1) -> Rules:
    return mine(read(source), *limits, max_consequent)


def same_as_pyfim(rules: Rules, theirs: list[PeerRule]) -> bool:
    own = zip(*rules.sides(tuple), rules.n_ab.tolist(), strict=True)
    return len(rules) == len(theirs) and set(own) == {
        (tuple(sorted(left)), (right,), n_ab) for right, left, n_ab in theirs
    }


def same_as_frame(rules: Rules, theirs: pd.DataFrame) -> bool:
    sides = (map(frozenset, theirs[side]) for side in ("antecedents", "consequents"))
    counts = (theirs["support"] * rules.n).round().astype(int)
    own = zip(*rules.sides(frozenset), rules.n_ab.tolist(), strict=True)
    return len(rules) == len(theirs) and set(own) == set(zip(*sides, counts, strict=True))


def same_columns(one: Rules, other: Rules) -> bool:
    columns = ("itemsets", "antecedent", "consequent", "n_ab")
    return all(np.array_equal(getattr(one, name), getattr(other, name)) for name in columns)


def with_mlxtend(baskets: Baskets, limits: Limits) -> pd.DataFrame:
    encoder = TransactionEncoder()
    table = pd.DataFrame(encoder.fit_transform(baskets), columns=encoder.columns_)
    itemsets = frequent_patterns.fpgrowth(table, limits[0], use_colnames=True, max_len=limits[2])
    return frequent_patterns.association_rules(itemsets, min_threshold=limits[1])


def with_rusket(method: str, baskets: Baskets, limits: Limits) -> pd.DataFrame:
    miner = getattr(rusket, method).from_transactions(
        baskets, min_support=limits[0], max_len=limits[2]
    )
    return miner.association_rules("confidence", limits[1], return_metrics=["support"])


def from_file(path: Path, miner: Callable[..., Any], *arguments: Any) -> Any:
    return miner(read_baskets(path), *arguments)


def against_pyfim(bench: Bench) -> None:
    file_ratios, list_ratios = [], []
    for name, limits in RUNS.items():
        path = bench.data / name
        baskets = read_baskets(path)
        pyfim = faster_pyfim(baskets, limits)
        for task, source, peer, ratios in (
            (name, path, partial(from_file, path, pyfim), file_ratios),
            (f"{name}, as lists", baskets, partial(pyfim, baskets), list_ratios),
        ):
            own = partial(ours, source, limits)
            ratios.append(bench.compare(task, own, "pyfim", peer, same_as_pyfim))
    bench.target("File → rules against pyfim", file_ratios, mean=6, least=3)
    bench.target("Lists → rules against pyfim", list_ratios, mean=2, least=1)


def against_frames(
    bench: Bench, peer_name: str, miners: list[FrameMiner], names: list[str]
) -> None:
    """These peers give every consequent, and round confidence: no rule may lie on the threshold."""
    ratios = []
    for name in names:
        path, (support, confidence, length) = bench.data / name, RUNS[name]
        limits = (support, confidence - 1e-7, length)
        own, peers = (
            partial(ours, path, limits, length),
            [partial(from_file, path, miner, limits) for miner in miners],
        )
        bench.check(name, all(same_as_frame(own(), peer()) for peer in peers))
        seconds = min(best_seconds(peer, 2) for peer in peers)
        ratios.append(bench.ratio(f"{name}, any consequent", best_seconds(own), peer_name, seconds))
    bench.target(f"File → rules against {peer_name}", ratios, mean=2)


def against_arules(bench: Bench, names: list[str]) -> None:
    script, ratios = Path(__file__).with_suffix(".R"), []
    for name in names:
        path, limits = bench.data / name, RUNS[name]
        printed = subprocess.check_output([bench.rscript, script, path, *map(str, limits), "3"])
        count, total, seconds = map(float, printed.split())
        rules = ours(path, limits)
        bench.check(name, (len(rules), rules.n_ab.sum()) == (count, total))
        ratios.append(
            bench.ratio(name, best_seconds(partial(ours, path, limits)), "R arules", seconds)
        )
    bench.target("File → rules against R arules", ratios, mean=2)


def on_threads(count: int, work: Callable[[], Rules]) -> Rules:
    with patch.object(numba.config, "NUMBA_NUM_THREADS", count):
        return work()


def twice_at_once(work: Callable[[], Rules]) -> Rules:
    with ThreadPoolExecutor(1) as pool:
        other = pool.submit(work)
        work()
        return other.result()


def two_threads(bench: Bench) -> None:
    ratios, ceilings = [], []
    for name, limits in LONG_RUNS.items():
        work = partial(mine, read(bench.data / name), *limits)
        two, one = (partial(on_threads, count, work) for count in (2, 1))
        ratios.append(bench.compare(f"{name}, two threads", two, "one thread", one, same_columns))
        alone, together = in_turns(one, partial(on_threads, 1, partial(twice_at_once, work)))
        ceilings.append(2 * alone / together)
    bench.target("Mining on two threads against one", ratios, mean=1.7)
    bench.figure("What two separate runs gain from the two cores", geometric_mean(ceilings), "×")


def hopeless(bench: Bench) -> None:
    chess = read(bench.data / "chess.dat.gz")
    work, started = partial(mine, chess, max_length=len(chess.items)), time.perf_counter()
    try:
        work(0.01)
    except LimitError as refusal:
        seconds = time.perf_counter() - started
        (support,) = re.findall(r"min_support=([\d.]+) fits", str(refusal))
        bench.figure("Refusing chess at support 0.01, any length", seconds, "s", at_most=5)
        bench.say(f"The support that it names, {support}, gives {len(work(support)):,} rules.")
    else:
        raise AssertionError("chess at support 0.01 was not refused")


def run(bench: Bench) -> None:
    against_pyfim(bench)
    two_threads(bench)
    hopeless(bench)
    names = list(RUNS if bench.full else SMALL)
    rusket_miners: list[FrameMiner] = [partial(with_rusket, name) for name in ("Eclat", "FPGrowth")]
    against_frames(bench, "rusket", rusket_miners, names)
    against_frames(bench, "mlxtend", [with_mlxtend], list(SMALL[:2]))
    if bench.has_arules:
        against_arules(bench, names)
