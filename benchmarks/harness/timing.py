"""Measuring time and memory."""

import multiprocessing
import resource
import sys
import time
import timeit
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any

Work = Callable[[], Any]

_TURN_SECONDS, _ALL_SECONDS, _MOST_TURNS = 0.1, 2.0, 7


def best_seconds(work: Work, repeats: int = 5) -> float:
    return min(timeit.repeat(work, number=1, repeat=repeats))


def in_turns(*works: Work) -> list[float]:
    """Each work's best seconds. They take turns, so that a busy moment hurts none alone."""
    best, started = [float("inf")] * len(works), time.monotonic()
    for _ in range(_MOST_TURNS):
        for index, work in enumerate(works):
            repeats = min(1 + int(_TURN_SECONDS / best[index]), 5)
            best[index] = min(best[index], best_seconds(work, repeats))
        if time.monotonic() - started > _ALL_SECONDS * len(works):
            break
    return best


def peak_mib() -> float:
    """The most memory that this process has held."""
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1 << (20 if sys.platform == "darwin" else 10))


def apart(work: Callable[..., Any], *arguments: object) -> Any:
    """Run in a process of its own. A spawned one would inherit this one's peak of memory."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(work, *arguments).result()
