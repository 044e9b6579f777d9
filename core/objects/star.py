"""Star clustering (Aslam, Pelekhov and Rus 1998), on weighted vertices in a canonical order."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

import numpy as np

Group = TypeVar("Group", slice, np.ndarray)


def stars(
    merits: np.ndarray, group_of: Callable[[int], Group], eligible: np.ndarray | None = None
) -> Iterator[tuple[int, Group]]:
    """Each star and its group, itself included. The merit is usually the degree; the first of
    equal ones wins.
    """
    is_free = np.ones(len(merits), bool) if eligible is None else eligible.copy()
    for vertex in np.argsort(-merits, kind="stable").tolist():
        if is_free[vertex]:
            group = group_of(vertex)
            is_free[group] = False
            yield vertex, group


class Runs(NamedTuple):
    """Groups of sorted values: each is `values[start:stop]` around `values[star]`."""

    stars: np.ndarray
    starts: np.ndarray
    stops: np.ndarray


def stars_on_a_line(values: np.ndarray, weights: np.ndarray, radius: float) -> Runs:
    """Cluster sorted distinct numbers. Neighbours are runs, so no graph is built."""
    starts, stops = within(values, radius)
    below = np.append(0, np.cumsum(weights))
    found = stars(below[stops] - below[starts], lambda at: slice(starts[at], stops[at]))
    chosen = np.sort(np.fromiter((star for star, _ in found), np.int64))
    return Runs(chosen, starts[chosen], stops[chosen])


def within(values: np.ndarray, radius: float) -> tuple[np.ndarray, np.ndarray]:
    """For each of some sorted numbers, the run of those at most `radius` away."""
    # The slack makes 0.7 + 0.1 reach 0.8; taking starts from stops keeps the relation symmetric.
    slack = 2 * np.spacing(np.abs(values) + radius)
    stops = np.maximum.accumulate(np.searchsorted(values, values + radius + slack, "right"))
    return np.searchsorted(stops, np.arange(len(values)), "right"), stops
