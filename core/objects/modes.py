"""The natural ranges of a number: star clustering with a radius that follows the local spread.

A well-separated mode is one range, whatever its width. Density is measured between quantiles,
so it has no scale of its own, and outliers and long tails do not disturb it.
"""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ..reading.numbers import round_cuts, roundest
from .star import stars_on_a_line

_SMALLEST_MODE, _LARGEST_TAIL = 0.02, 0.05  # of all objects
_BROAD = 1 / 3  # a stretch between modes with a larger share is cut up
_CLEAR_VOID = 1 / 3  # of the way between two modes; each side of it is then judged by itself
_CELLS = 16


def natural_ranges(values: np.ndarray, weights: np.ndarray) -> list[tuple[int, int]]:
    """Runs that cover sorted distinct values: the modes, and groups of what lies between them."""
    modes = _modes(values, weights)
    ranges = []
    for start, stop in pairwise(sorted({0, len(values)}.union(*modes))):
        part = slice(start, stop)
        if (start, stop) in modes or weights[part].sum() < _BROAD * weights.sum():
            ranges.append((start, stop))
        else:
            ranges += [(start + a, start + b) for a, b in _stars(values[part], weights[part])]
    return ranges


def quantile(values: np.ndarray, weights: np.ndarray, share: float) -> float:
    return float(values[np.searchsorted(np.cumsum(weights), share * weights.sum())])


def spread(values: np.ndarray, weights: np.ndarray) -> float:
    """The interquartile range."""
    return quantile(values, weights, 0.75) - quantile(values, weights, 0.25)


def _stars(values: np.ndarray, weights: np.ndarray) -> Iterator[tuple[int, int]]:
    """The vertices are cells with round edges, so that groups have round names and tails end."""
    below, edges = np.append(0, np.cumsum(weights)), [0]
    for edge in np.searchsorted(values, round_cuts(values, weights, _CELLS)).tolist():
        if min(below[edge] - below[edges[-1]], below[-1] - below[edge]) >= below[-1] / _CELLS / 2:
            edges.append(edge)
    edges.append(len(values))
    centres = [quantile(values[a:b], weights[a:b], 0.5) for a, b in pairwise(edges)]
    cell_weights = np.add.reduceat(weights, edges[:-1])
    runs = stars_on_a_line(np.array(centres), cell_weights, spread(values, weights) / 3)
    return ((edges[a], edges[b]) for a, b in zip(runs.starts, runs.stops, strict=True))


def _modes(values: np.ndarray, weights: np.ndarray) -> set[tuple[int, int]]:
    total = weights.sum()
    spikes, towers = _spikes(weights, 0.03, 3, reach=10), _spikes(weights, 0.1, 10, reach=1)
    # People heap their answers on round numbers, so no single value counts as a hill.
    neighbours = np.pad(weights, 1)
    smooth = np.minimum(weights, np.maximum(neighbours[:-2], neighbours[2:]))
    hills = [
        (start, stop)
        for start, stop in _hills(values, smooth)
        if smooth[start:stop].sum() >= _SMALLEST_MODE * total
    ]
    if len(hills) == 1 and not _stands_apart(values, weights, *hills[0], values[spikes + towers]):
        hills = []
    alone = (at for at in spikes if not any(start <= at < stop for start, stop in hills))
    return {*_with_tails(values, weights, hills), *((at, at + 1) for at in (*alone, *towers))}


def _spikes(weights: np.ndarray, share: float, factor: int, reach: int) -> list[int]:
    """Common values with many times the objects of those around them, such as 0 among amounts."""

    def around(at: int) -> np.ndarray:
        return np.append(weights[max(at - reach, 0) : at], weights[at + 1 : at + 1 + reach])

    common = np.flatnonzero(weights >= max(share * weights.sum(), 8)).tolist()
    return [at for at in common if weights[at] >= factor * around(at).max(initial=0)]


def _with_tails(
    values: np.ndarray, weights: np.ndarray, hills: list[tuple[int, int]]
) -> list[tuple[int, int]]:
    """Give each hill the few values that trail off beside it, so that they leave no sliver."""
    edges = [0, *(edge for hill in hills for edge in hill), len(values)]
    widths = [0, *(values[stop - 1] - values[start] for start, stop in hills), 0]
    padded, most = np.hstack([-np.inf, values, np.inf]), _LARGEST_TAIL * weights.sum()
    for gap in range(len(hills) + 1):
        start, stop = edges[2 * gap : 2 * gap + 2]
        if start == stop:
            continue
        # A tail is short, or ends at a void; scattered outliers do neither.
        spaces = np.diff(padded[start : stop + 2])
        void = int(spaces.argmax())
        below, above = weights[start : start + void].sum(), weights[start + void : stop].sum()
        if not 0 < gap < len(hills) or spaces[void] < _CLEAR_VOID * spaces.sum():
            below = above = below + above
        left, right = (max(w / 2, min(1.5 * w, spaces[void])) for w in widths[gap : gap + 2])
        if below <= most and spaces[:void].sum() <= left:
            edges[2 * gap] = start + void
        if above <= most and spaces[void + 1 :].sum() <= right:
            edges[2 * gap + 1] = start + void
    return list(zip(edges[1:-1:2], edges[2::2], strict=True))


def _stands_apart(
    values: np.ndarray, weights: np.ndarray, start: int, stop: int, spikes: np.ndarray
) -> bool:
    """Whether the only hill is a mode among other values, and not simply the bulk of them."""
    low, high = values[start], values[stop - 1]
    below, above = weights[:start].sum() / weights.sum(), weights[stop:].sum() / weights.sum()
    has_far_spike = (np.abs(spikes - (low + high) / 2) > high - low).any()
    return bool(has_far_spike or (min(below, above) >= _SMALLEST_MODE and below + above >= 0.2))


def _hills(values: np.ndarray, weights: np.ndarray) -> Iterator[tuple[int, int]]:
    """The runs around the peaks of the density that have a deep valley between them."""
    middles = np.cumsum(weights) - weights / 2
    per_bin = max(1, math.sqrt(weights.sum()), weights.sum() / 200)
    marks = np.linspace(middles[0], middles[-1], int(weights.sum() / per_bin) + 1)
    edges = np.unique(np.searchsorted(middles, marks))
    density = np.diff(middles[edges]) / np.diff(values[edges])
    # The log of two bins' ratio has a standard error of √(2 / per_bin).
    peaks = _peaks(density, max(3, math.exp(3.5 * math.sqrt(2 / per_bin))))
    valleys = [left + int(density[left:right].argmin()) for left, right in pairwise(peaks)]
    widest = [
        edges[at] + int(np.diff(values[edges[at] : edges[at + 1] + 1]).argmax()) + 1
        for at in valleys
    ]
    basins, limits = pairwise([-1, *valleys, len(density)]), pairwise([0, *widest, len(values)])
    stop = 0
    for peak, (after, before), (first, end) in zip(peaks, basins, limits, strict=False):
        dense = after + 1 + np.flatnonzero(density[after + 1 : before] >= density[peak] / 4)
        low, high = edges[dense[0]], edges[dense[-1] + 1]
        width = values[high] - values[low]
        left, right = np.append(density, 0)[[after, before]]
        low -= _foot(values[low] - values[first:low][::-1], weights[first:low][::-1], width, left)
        high += _foot(values[high + 1 : end] - values[high], weights[high + 1 : end], width, right)
        start = max(_round_edge(values, low, -width / 20), stop)
        stop = _round_edge(values, high + 1, width / 20)
        if start < stop:
            yield start, stop


def _peaks(density: np.ndarray, ratio: float) -> list[int]:
    """The bins from which every way to a higher one first drops by `ratio`."""
    rank = np.argsort(np.argsort(-density, kind="stable"))

    def is_cut_off(at: int, way: slice) -> bool:
        lowest = np.minimum.accumulate(density[way])
        return bool((ratio * lowest[rank[way] < rank[at]] <= density[at]).all())

    return [
        at
        for at in range(len(density))
        if is_cut_off(at, slice(at, None)) and is_cut_off(at, slice(at, None, -1))
    ]


def _foot(distances: np.ndarray, weights: np.ndarray, width: float, valley: float) -> int:
    """How many values beside a hill's top belong to it: while denser than the ground beyond."""
    near, far = np.searchsorted(distances, [3 * width, 6 * width], "right")
    ground = max(2 * weights[near:far].sum() / (3 * width), 2 * valley, 1 / width)
    return int(np.append(0, np.cumsum(weights[:near]) - ground * distances[:near]).argmax())


def _round_edge(values: np.ndarray, edge: int, slack: float) -> int:
    """Move the edge before `values[edge]` by at most `slack`, to a round number."""
    if not 0 < edge < len(values):
        return edge
    before, after = float(values[edge - 1]), float(values[edge])
    cut = roundest(before + min(slack, 0), after + max(slack, 0), (before + after) / 2)
    return edge if before <= cut <= after else int(np.searchsorted(values, cut))
