"""Kinds of rows, by splitting a table where one condition tells most about the other columns.

This is monothetic divisive clustering (Williams and Lambert 1959), with mutual information.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ..data.conditions import Condition
from ..statistics.likelihood import chance_ceiling, split_entropy
from .bins import Bins, Conjunction, Grid, narrowed

USUAL_COUNT, MOST_UNASKED, MOST_CONDITIONS = 5, 8, 4
_SMALLEST, _LARGEST = 0.05, 0.5  # shares of the rows
_LEAST_GAIN = 0.02  # for each row
_MOST_LOST = 0.05  # of a leaf's rows, which are on neither side of a cut for lack of a number
_RELATED_WEIGHT = 1e-3  # so that such a tie splits a leaf only where nothing else does
_CONDITION_COST = 0.02  # of F1
_MOST_TRAITS, _LEAST_LEAD = 3, 0.15


@dataclass(frozen=True, eq=False)
class _Leaf:
    path: Conjunction
    rows: np.ndarray
    gain: float  # of its best split; -inf if none beats chance
    split: int  # that split's candidate


class ProfileSearch:
    """Finds profiles among any of a grid's rows.

    `related` is true for two columns of which one settles the other. The conditions and columns
    that are `barred` count as facts about the rows, but describe no profile.
    """

    def __init__(
        self, grid: Grid, related: np.ndarray, barred: Collection[Condition | str]
    ) -> None:
        self.grid = grid
        sizes = list(map(len, grid.bins))
        self._starts = np.cumsum([0, *sizes[:-1]])
        self._is_bin = np.arange(grid.width) < np.array(sizes)[:, None]
        sides = [
            (at, side)
            for at, bins in enumerate(grid.bins)
            for pair in _splits(bins, grid.width)
            if bins.column.name not in barred and bins.condition(pair[0]) not in barred
            for side in pair
        ]
        # Candidates come in pairs, so that `candidate ^ 1` is the other side of a split.
        self._columns = np.array([at for at, _ in sides], int)
        self._allowed = np.array([side for _, side in sides], bool).reshape(-1, grid.width)
        members = np.zeros((len(sides), *self._is_bin.shape))
        members[np.arange(len(sides)), self._columns] = self._allowed
        self._members = members[:, self._is_bin]
        self._related, self._unrelated = related, ~related & ~np.eye(len(sizes), dtype=bool)
        self._one_hot = np.zeros((len(grid), sum(sizes)), np.float32)
        np.put_along_axis(self._one_hot, grid.by_column.T + self._starts, 1, axis=1)

    def profiles(self, rows: np.ndarray, k: int | None) -> list[Conjunction]:
        """None where no split beats chance."""
        if not len(self._columns):
            return []
        fewest = max(min(_SMALLEST, 1 / (4 * (k or 1))) * len(rows), 2)
        leaves = [self._leaf({}, rows, fewest)]
        while leaf := _next_to_split(leaves, len(rows), k):
            leaves.remove(leaf)
            for side in leaf.split, leaf.split ^ 1:
                path = self._narrowed(leaf.path, side)
                leaves.append(
                    self._leaf(path, leaf.rows[self.grid.meeting(path, leaf.rows)], fewest)
                )
        return [self._described(leaf, rows) for leaf in leaves if leaf.path]

    def traits(self, profile: Conjunction) -> list[Conjunction]:
        """The conditions on other columns that are far commoner in a profile than in all rows."""
        met = self.grid.meeting(profile)
        inside, overall = (self._counts(r) / len(r) for r in map(np.flatnonzero, (met, met | True)))
        lead = np.where(self._is_exclusion(), 0, inside - overall)
        found: list[Conjunction] = []
        used = list(profile)
        for at in np.argsort(-lead, kind="stable")[: np.count_nonzero(lead >= _LEAST_LEAD)]:
            if len(found) < _MOST_TRAITS and self._unrelated[self._columns[at], used].all():
                found.append(self._narrowed({}, at))
                used.append(self._columns[at])
        return found

    def _is_exclusion(self) -> np.ndarray:
        """The candidates that read "is not", which say less than those that name a value."""
        is_unordered = np.array([not bins.ordered for bins in self.grid.bins])
        return is_unordered[self._columns] & (self._allowed.sum(axis=1) > 1)

    def _narrowed(self, conjunction: Conjunction, candidate: int) -> Conjunction:
        return narrowed(conjunction, int(self._columns[candidate]), self._allowed[candidate])

    def _counts(self, rows: np.ndarray) -> np.ndarray:
        """How many of some rows meet each candidate."""
        return self._members @ self.grid.histogram(rows)[self._is_bin]

    def _leaf(self, path: Conjunction, rows: np.ndarray, fewest: float) -> _Leaf:
        cells = self._one_hot[rows]
        together = (cells.T @ cells).astype(float)
        totals = together.diagonal()
        first, second = (self._members @ totals).reshape(-1, 2).T
        within = np.add.reduceat(
            split_entropy(self._members[::2] @ together, totals), self._starts, 1
        )
        freedom = np.add.reduceat(totals > 0, self._starts, dtype=int) - 1
        by_column = split_entropy(first, len(rows))[:, None] - within - freedom
        own, related = (
            _overall(by_column * others[self._columns[::2]])
            for others in (self._unrelated, self._related)
        )
        ceiling = chance_ceiling(2 * len(own))
        gains = np.where(own > ceiling, own, _RELATED_WEIGHT * related * (related > ceiling))
        is_open = (np.minimum(first, second) >= fewest) & (gains > 0)
        is_open &= first + second >= (1 - _MOST_LOST) * len(rows)
        gains = np.where(is_open, gains.round(6), -np.inf)
        return _Leaf(path, rows, float(gains.max()), 2 * int(gains.argmax()))

    def _described(self, leaf: _Leaf, rows: np.ndarray) -> Conjunction:
        """The few conditions whose rows are most nearly the leaf's."""

        def fit(conjunction: Conjunction) -> float:
            met, own = (self.grid.meeting(conjunction, r).sum() for r in (rows, leaf.rows))
            return 2 * own / (met + len(leaf.rows)) - _CONDITION_COST * len(conjunction)

        options = [
            dict(some)
            for count in range(1, MOST_CONDITIONS + 1)
            for some in combinations(leaf.path.items(), count)
        ]
        grown: Conjunction = {}
        for _ in range(MOST_CONDITIONS):
            met, own = (self._counts(r[self.grid.meeting(grown, r)]) for r in (rows, leaf.rows))
            grown = self._narrowed(grown, int(np.argmax(own / (met + len(leaf.rows)))))
            options.append(grown)
        return max(options, key=fit)


def _overall(by_column: np.ndarray) -> np.ndarray:
    """Each split's gain in all columns, or in one alone where the noise of the rest drowns that."""
    price = chance_ceiling(by_column.shape[1]) - chance_ceiling(1)
    return np.maximum(by_column.sum(axis=1), by_column.max(axis=1) - price)


def _next_to_split(leaves: Sequence[_Leaf], rows: int, k: int | None) -> _Leaf | None:
    """The leaf that gains most. One that holds most of the table is split even for little."""
    splittable = [leaf for leaf in leaves if leaf.gain > 0]
    if not splittable or len(leaves) >= (k or MOST_UNASKED):
        return None
    best = max(splittable, key=lambda leaf: leaf.gain)
    if k or (len(leaves) < USUAL_COUNT and best.gain >= _LEAST_GAIN * rows):
        return best
    large = (leaf for leaf in splittable if leaf.path and len(leaf.rows) > _LARGEST * rows)
    return next(large, None)


def _splits(bins: Bins, width: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Masks of a column's bins: those below a cut and the others, or one value and the others."""
    place = np.arange(width)
    is_ordered = place < bins.ordered
    for last in range(bins.ordered - 1):
        yield place <= last, is_ordered & (place > last)
    occurs = np.bincount(bins.of_level, bins.column.counts, width) > 0
    for at in range(bins.ordered, bins.named):
        others = is_ordered if bins.ordered else occurs & (place != at)
        if occurs[at] and others.any():
            yield place == at, others
