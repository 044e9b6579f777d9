"""What the benchmarks share."""

import multiprocessing
import resource
import sys
import timeit
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any


def best_seconds(work: Callable[[], object], repeats: int = 5) -> float:
    return min(timeit.repeat(work, number=1, repeat=repeats))


def peak_mib() -> float:
    """The most memory that this process has held."""
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1 << (20 if sys.platform == "darwin" else 10))


def apart(work: Callable[..., Any], *arguments: object) -> Any:
    """Run in a process of its own, so that each peak of memory stands alone."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()
