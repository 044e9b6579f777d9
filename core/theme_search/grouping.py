"""From the items' places to groups of items: k-means, then passes that move single items."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from ..compiled.kernels import kernel
from ..ground.progress import report
from .places import Places, scales

_USUAL_FEWEST, _USUAL_MOST, MOST_SUGGESTED = 7, 12, 15
_ITEMS_PER_THEME = 8  # a small range is not made to have the usual fewest
_CLEAR_GAP = 1.5  # between two eigenvalues
_STARTS, _MEANS_ROUNDS, _PASSES = 10, 12, 15
_SMOOTHING = 0.5  # the excess of a single pair is noisy, so this part is taken from the places
_SIZE_POWER = 0.15  # without it the largest group draws every item that is tied to several
_LARGEST_SHARE, _CROWDING_POWER = 0.27, 4  # past this share of lines a group's pull falls steeply
_SMALLEST = 0.3  # of an even share: no item leaves a group that would then be smaller
LOYALTY = 2.0  # on newer data, an item leaves its theme only for one that pulls this much more
_CLEAR_TIE = 1.0  # standard deviations
# The cohesion that the search reaches in noise: for a whole group, and for its best few items.
_REAL_GROUP, _REAL_CORE = 0.5, 0.85
_LOOSE_GROUP = 0.3


class Grouped(NamedTuple):
    group: np.ndarray  # of each common item
    merit: float


def suggested_count(places: Places) -> int:
    """k groups span k - 1 axes. Where the axes fade out gradually, 7 to 12 groups are taken."""
    axes, values = places.axes, np.append(places.values, 0)
    for count in range(min(axes, MOST_SUGGESTED - 1), max(axes - 3, 0), -1):
        if values[count - 1] > _CLEAR_GAP * values[count]:  # an axis or two can pass by luck
            return count + 1
    fewest = min(_USUAL_FEWEST, len(places.items) // _ITEMS_PER_THEME)
    return int(np.clip(axes + 1, fewest, _USUAL_MOST))


class Search:
    """Groups of one dataset's common items, for about `count` themes."""

    def __init__(self, places: Places, count: int) -> None:
        self.places, self.count = places, count
        self.axes = max(places.axes, count - 1, 1)
        own, smoothed = places.pairs.excess, places.smoothed_excess(self.axes)
        self.ties = (1 - _SMOOTHING) * own + _SMOOTHING * smoothed
        self.sizes = places.pairs.counts.clip(1) / places.pairs.counts.clip(1).sum()

    def best(self) -> np.ndarray:
        """Each item's group, from the best of several seeded starts."""
        random, rows = np.random.default_rng(0), self.places.coordinates(self.axes)
        tried = []
        for start in range(_STARTS):
            report("Grouping items", start / _STARTS)
            tried.append(self.settled(_k_means(rows, np.sqrt(self.sizes), self.count, random)))
        return max(tried, key=lambda one: one.merit).group

    def exactly(self) -> np.ndarray:
        """`best`, with the largest groups halved in place of any that hold only leftovers."""
        group = self.best()
        real = np.setdiff1d(with_clear_ties(self.places, group, keep_weak=True), -1)
        if not 0 < len(real) < self.count:
            return group
        pulls = self.ties @ membership(group, self.count)[:, real]
        group = np.where(np.isin(group, real), group, real[pulls.argmax(axis=1)])
        return self.adjusted(group)

    def adjusted(self, group: np.ndarray) -> np.ndarray:
        """Merge the closest groups, or halve the largest, until there are `count`."""
        group = np.unique(np.append(-1, group), return_inverse=True)[1][1:] - 1
        for last in range(group.max(), self.count - 1, -1):
            held = membership(group, last + 1)
            sizes = self.sizes @ held
            closeness = held.T @ self.ties @ held / np.outer(sizes, sizes)
            # Of groups that are about as close, small ones merge first.
            closeness = (closeness - closeness.min()) / np.add.outer(sizes, sizes)
            kept, gone = max(combinations(range(last + 1), 2), key=lambda pair: closeness[pair])
            group[group == gone] = kept
            group[group == last] = gone
        for further in range(group.max() + 1, self.count):
            held = membership(group, further)
            items = np.flatnonzero(group == (self.sizes @ held * (held.sum(axis=0) >= 4)).argmax())
            group[items[_one_side(self.ties[np.ix_(items, items)])]] = further
        return group

    def settled(self, start: np.ndarray, loyalty: float = 1.0) -> Grouped:
        """Move each item to the group that it is most tied to, until none moves.

        An item that starts at -1 joins one. The tie to its first group counts `loyalty` times.
        """
        group, held = start.copy(), membership(start, max(self.count, start.max() + 1))
        pulls, shares = held.T @ self.ties, self.sizes @ held
        limit = max(_LARGEST_SHARE, 1.3 / len(shares))
        for _ in range(_PASSES):
            if not _move_items(self.ties, self.sizes, start, loyalty, limit, group, pulls, shares):
                break
        inside = np.bincount(group, pulls[group, np.arange(len(group))], len(shares))
        shares = shares.clip(1e-9)
        return Grouped(
            group, float(np.sum(inside / shares**_SIZE_POWER / (shares / limit).clip(1)))
        )


def _one_side(ties: np.ndarray) -> np.ndarray:
    """Some of a group's items, parted from the rest by the leading eigenvector (Newman 2006)."""
    totals = ties.sum(axis=1)
    side = np.linalg.eigh(ties - np.outer(totals, totals) / max(totals.sum(), 1e-9))[1][:, -1]
    side *= np.sign(side[0])
    least = min(max(len(side) // 4, 2), len(side) // 2)
    return np.argsort(side)[: np.clip(np.count_nonzero(side < 0), least, len(side) - least)]


def membership(group: np.ndarray, count: int) -> np.ndarray:
    """Items × groups, 1 where an item is in a group."""
    return (group[:, None] == np.arange(count)).astype(np.float32)


def with_clear_ties(places: Places, group: np.ndarray, keep_weak: bool) -> np.ndarray:
    """Give -1 to the items with no clear tie to their group, and to groups that chance explains.

    Such a group may still hide a few items that go together, and these stay.
    """
    kept, lines = np.full(len(group), -1), places.pairs.counts
    groups = {one: np.flatnonzero(group == one) for one in np.unique(group[group >= 0])}
    groups = {one: own[_deviations(places, own) > _CLEAR_TIE] for one, own in groups.items()}
    real = (own for own in groups.values() if _cohesion(places, own) > _REAL_GROUP)
    # Where most lines are in real groups, the data is not noise, and a looser group is likely real.
    least = _LOOSE_GROUP if sum(lines[own].sum() for own in real) > lines.sum() / 2 else _REAL_GROUP
    for one, items in groups.items():
        if not keep_weak and _cohesion(places, items) <= least:
            while len(items) > 1 and _cohesion(places, items) <= _REAL_CORE:
                items = items[np.argsort(-_deviations(places, items))[: 2 * len(items) // 3]]
        if len(items) > 1:
            kept[items] = one
    return kept


def _deviations(places: Places, items: np.ndarray) -> np.ndarray:
    """How far above chance each of some items is tied to the others."""
    ties = places.pairs.excess[np.ix_(items, items)].sum(axis=1)
    return ties / np.sqrt(places.pairs.variance(items).sum(axis=1)).clip(1e-9)


def _cohesion(places: Places, items: np.ndarray) -> float:
    """Some items' excess, scaled so that no group of the shuffled copy could pass 1."""
    most = places.chance * np.sum(scales(places.pairs)[items] ** 2)
    return float(places.pairs.excess[np.ix_(items, items)].sum() / max(most, 1e-9))


def _k_means(
    rows: np.ndarray, weights: np.ndarray, count: int, random: np.random.Generator
) -> np.ndarray:
    """Lloyd's method from a k-means++ start (Arthur and Vassilvitskii 2007), on unit rows."""
    centres, distances = np.empty((count, rows.shape[1]), np.float32), np.ones(len(rows))
    for centre in centres:
        odds = weights * distances.clip(1e-9)
        centre[:] = rows[random.choice(len(rows), p=odds / odds.sum())]
        distances = np.minimum(distances, 1 - rows @ centre)
    for _ in range(_MEANS_ROUNDS):
        group = (rows @ centres.T - (centres**2).sum(axis=1) / 2).argmax(axis=1)
        held = membership(group, count) * weights[:, None].astype(np.float32)
        centres = held.T @ rows / held.sum(axis=0).clip(1e-9)[:, None]
    return group


@kernel
def _move_items(
    ties: np.ndarray,
    sizes: np.ndarray,
    start: np.ndarray,
    loyalty: float,
    limit: float,
    group: np.ndarray,
    pulls: np.ndarray,
    shares: np.ndarray,
) -> int:
    """One pass over the items. `pulls` is groups × items: the summed ties to a group's items."""
    moves = 0
    for item in range(len(group)):
        current = target = group[item]
        if current >= 0:
            if (shares[current] - sizes[item]) * len(shares) < _SMALLEST:
                continue
            shares[current] -= sizes[item]
        top = -np.inf
        for choice in range(len(shares)):
            share, pull = shares[choice] + sizes[item], np.float64(pulls[choice, item])
            if pull > 0:
                pull /= share**_SIZE_POWER * max(share / limit, 1.0) ** _CROWDING_POWER
                pull *= loyalty if choice == start[item] else 1.0
            if pull > top:
                target, top = choice, pull
        shares[target] += sizes[item]
        if target != current:
            for other in range(len(group)):
                pulls[target, other] += ties[item, other]
                if current >= 0:
                    pulls[current, other] -= ties[item, other]
            group[item], moves = target, moves + 1
    return moves
