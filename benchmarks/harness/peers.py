"""Reading and mining as the Python peer does: `csv` and pyfim."""

import csv
import gzip
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import fim

from .timing import best_seconds

Baskets = list[list[str]]
Limits = tuple[float, float, int]  # support, confidence, most items
PeerRule = tuple[str, tuple[str, ...], int]  # consequent, antecedent, n_ab


def read_baskets(path: Path) -> Baskets:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", newline="") as file:
        return [line.split() for line in file] if ".dat" in path.name else list(csv.reader(file))


def faster_pyfim(baskets: Baskets, limits: Limits) -> Callable[[Baskets], list[PeerRule]]:
    """Eclat or FP-growth, whichever is faster on these baskets."""
    support, confidence, length = limits
    options: dict[str, Any] = {"supp": 100 * support, "conf": 100 * confidence, "zmax": length}
    miners = [
        partial(miner, target="r", report="a", mode="o", zmin=2, **options)
        for miner in (fim.eclat, fim.fpgrowth)
    ]
    return min(miners, key=lambda miner: best_seconds(partial(miner, baskets), 3))
