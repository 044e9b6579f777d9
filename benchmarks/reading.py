"""The reader beside pandas and csv, on generated files."""

import csv
from collections.abc import Callable
from pathlib import Path

import numpy as np

from .harness import Bench, apart, best_seconds, peak_mib

PRODUCTS = [f"product number {number}" for number in range(20_000)]
Reader = Callable[[Path], tuple[int, int]]  # gives the numbers of transactions and items


def write(path: Path, layout: str, lines: int) -> None:
    """Baskets of ten items on average, some products far more common than others."""
    rng = np.random.default_rng(0)
    weights = 1 / np.arange(1, len(PRODUCTS) + 1)
    sizes = rng.integers(1, 20, lines // 10 if layout == "long" else lines)
    picks = rng.choice(len(PRODUCTS), sizes.sum(), p=weights / weights.sum())
    with path.open("w") as file:
        file.write("order_id,product\n" if layout == "long" else "")
        for order, basket in enumerate(np.split(picks, sizes.cumsum()[:-1])):
            names = [PRODUCTS[pick] for pick in basket.tolist()]
            rows = [f"T{order},{name}" for name in names] if layout == "long" else [",".join(names)]
            file.write("\n".join(rows) + "\n")


def with_atlas(path: Path) -> tuple[int, int]:
    from ruleatlas.core.reading import read

    data = read(path)
    return len(data), len(data.items)


def with_pandas(path: Path) -> tuple[int, int]:
    import pandas as pd

    frame = pd.read_csv(path)
    orders, products = (pd.factorize(frame[name])[1] for name in frame)
    return len(orders), len(products)


def with_csv(path: Path) -> tuple[int, int]:
    codes: dict[str, int] = {}
    with path.open(newline="") as file:
        baskets = [[codes.setdefault(name, len(codes)) for name in row] for row in csv.reader(file)]
    return len(baskets), len(codes)


def best_run(reader: Reader, path: Path) -> tuple[float, float, tuple[int, int]]:
    """The fewest seconds after a warm-up, the peak MiB, and the answer."""
    answer = reader(path)
    return best_seconds(lambda: reader(path), 3), peak_mib(), answer


def run(bench: Bench) -> None:
    for layout, lines, peer in ("long", 10_000_000, with_pandas), ("basket", 1_000_000, with_csv):
        path, task = bench.scratch / layout, f"{layout}, {lines:,} lines"
        apart(write, path, layout, lines // 10)
        tenth, _, _ = apart(best_run, with_atlas, path)
        apart(write, path, layout, lines)
        ours, peak, answer = apart(best_run, with_atlas, path)
        theirs, peer_peak, peer_answer = apart(best_run, peer, path)
        bench.check(task, answer == peer_answer)
        ratio = bench.ratio(task, ours, peer.__name__.removeprefix("with_"), theirs)
        bench.figure(task, ratio, "×", at_least=2)
        bench.figure("Against a tenth of the lines", ours / tenth, "×", at_most=12)
        bench.say(f"Peak memory: {peak:.0f} MiB; the peer's {peer_peak:.0f} MiB")
