"""PAM, BUILD then SWAP (Kaufman and Rousseeuw 1990), on weighted points.

A swap's effect splits into a gain shared by all medoids and a loss for the one removed (Schubert
and Rousseeuw 2021). Both are kept in tables, and after a move only the points whose two nearest
medoids changed are booked again. Every step so takes classic PAM's best move, cheaply.
"""

from typing import NamedTuple

import numpy as np

from ..compiled.kernels import kernel
from .matrix import Block, Matrix, sweep

_TIE = 1e-9  # sums within this share of the total weight count as equal
_NEAREST, _BEST, _SECOND = range(3)


class _Tables(NamedTuple):
    """Making c a medoid adds gain[c] to the summed similarity. Dropping medoid m with it then takes
    away loss[m, c], since m's points fall back on c or on their second medoid.
    """

    near: np.ndarray  # per point: its nearest medoid, the similarity to it, and to the second
    gain: np.ndarray
    loss: np.ndarray

    def copy(self, k: int) -> "_Tables":
        """With room for k medoids or more."""
        loss = np.zeros((max(k, len(self.loss)), len(self.gain)))
        loss[: len(self.loss)] = self.loss
        return _Tables(self.near.copy(), self.gain.copy(), loss)


class Pam:
    """BUILD picks the same medoids in the same order for every k, so runs share that work."""

    def __init__(self, similarity: Matrix, weights: np.ndarray, totals: np.ndarray) -> None:
        self._similarity, self._weights, self._tie = similarity, weights, _TIE * weights.sum()
        count = len(weights)
        tables = _Tables(np.zeros((count, 3)), totals, np.zeros((0, count)))
        self._built: tuple[list[int], _Tables] = ([], tables)

    def split(self, k: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the medoids, ascending, and each point's cluster. A tie joins the earliest."""
        medoids, tables = self._build(k)
        rows = self._similarity[medoids]
        while True:
            net = tables.gain - tables.loss[:k].min(axis=0)
            if net.max() <= self._tie:
                break
            entering = np.argmax(net >= net.max() - self._tie / 2)
            loss = tables.loss[:k, entering]
            leaving = np.argmax(loss <= loss.min() + self._tie / 4)
            medoids[leaving], rows[leaving] = entering, self._similarity[np.array([entering])]
            self._book(rows, tables)
        order = np.argsort(medoids)
        return medoids[order], rows[order].argmax(axis=0)

    def _build(self, k: int) -> tuple[np.ndarray, _Tables]:
        picked, tables = list(self._built[0]), self._built[1].copy(k)
        known = min(k, len(picked))
        rows = np.empty((k, len(self._weights)), np.float32)
        rows[:known] = self._similarity[np.array(picked[:k], np.int64)]
        self._book(rows[:known], tables)
        for slot in range(known, k):
            open_gain = tables.gain.copy()
            open_gain[picked] = -1
            medoid = np.argmax(open_gain >= open_gain.max() - self._tie)
            picked.append(int(medoid))
            rows[slot] = self._similarity[np.array([medoid])]
            self._book(rows[: slot + 1], tables)
        tables = tables._replace(loss=tables.loss[:k])
        self._built = (picked, tables)
        return np.array(picked[:k]), tables.copy(k)

    def _book(self, medoid_rows: np.ndarray, tables: _Tables) -> None:
        """Bring the tables up to date with the medoids whose similarities are given."""
        near = tables.near
        points, after = _changes(medoid_rows, near)
        weights, before = self._weights[points], near[points]

        def move(block: Block, columns: slice) -> None:
            values, at, part = block
            change = (weights[part], before[part], after[part])
            _move(values, at, *change, tables.gain, tables.loss, columns.start, columns.stop)

        sweep(self._similarity, points, move)
        near[points] = after


@kernel
def _changes(medoid_rows: np.ndarray, near: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The points whose row of `near` is out of date, and their new rows."""
    points, after, count = np.empty(len(near), np.int64), np.empty((len(near), 3)), 0
    for point in range(len(near)):
        nearest, best, second = 0, 0.0, 0.0
        for slot in range(len(medoid_rows)):
            value = medoid_rows[slot, point]
            nearest = slot if value > best else nearest
            best, second = max(best, value), max(second, min(best, value))
        points[count] = point
        after[count, _NEAREST], after[count, _BEST], after[count, _SECOND] = nearest, best, second
        old = near[point]
        count += (nearest != old[_NEAREST]) | (best != old[_BEST]) | (second != old[_SECOND])
    return points[:count], after[:count]


@kernel
def _move(
    values: np.ndarray,
    at: np.ndarray,
    weights: np.ndarray,
    before: np.ndarray,
    after: np.ndarray,
    gain: np.ndarray,
    loss: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """Take what some points added to the tables `before` out of them, and add it as `after`."""
    first, last = np.uint64(start), np.uint64(stop)
    for index in range(len(at)):
        row, weight, old, new = values[at[index]], weights[index], before[index], after[index]
        old_loss, old_best, old_second = loss[int(old[_NEAREST])], old[_BEST], old[_SECOND]
        new_loss, new_best, new_second = loss[int(new[_NEAREST])], new[_BEST], new[_SECOND]
        if old[_NEAREST] == new[_NEAREST] and old_best == new_best:
            for other in range(first, last):
                old_loss[other] += weight * (
                    max(row[other], old_second) - max(row[other], new_second)
                )
            continue
        for other in range(first, last):
            was, now = max(row[other], old_best), max(row[other], new_best)
            gain[other] += weight * ((now - new_best) - (was - old_best))
            old_loss[other] -= weight * (was - max(row[other], old_second))
        for other in range(first, last):
            new_loss[other] += weight * (max(row[other], new_best) - max(row[other], new_second))
