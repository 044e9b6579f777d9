"""PAM, BUILD then SWAP (Kaufman and Rousseeuw 1990), on weighted points.

A swap's effect splits into a gain shared by all medoids and a loss for the one removed (Schubert
and Rousseeuw 2021). Both are kept in tables, and after a move only the points whose two nearest
medoids changed are booked again. Every step so takes classic PAM's best move, cheaply.
"""

import numpy as np

from ..kernels import kernel
from .cohesion import summed_rows

_TIE = 1e-9  # sums within this share of the total weight count as equal


def pam(similarity: np.ndarray, weights: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the medoids, ascending, and each point's cluster. A tie joins the earliest."""
    count, tie = len(weights), _TIE * weights.sum()
    medoids = np.empty(k, np.int64)
    nearest, best, second = np.zeros(count, np.int64), np.zeros(count), np.zeros(count)
    gain, loss = summed_rows(similarity, np.arange(count), weights), np.zeros((k, count))
    tables = (nearest, best, second, gain, loss)

    for slot in range(k):
        open_gain = gain.copy()
        open_gain[medoids[:slot]] = -1
        medoids[slot] = np.argmax(open_gain >= open_gain.max() - tie)
        _book(similarity, weights, medoids[: slot + 1], *tables)
    while True:
        net = gain - loss.min(axis=0)
        if net.max() <= tie:
            break
        entering = np.argmax(net >= net.max() - tie / 2)
        medoids[np.argmin(loss[:, entering])] = entering
        _book(similarity, weights, medoids, *tables)

    medoids.sort()
    return medoids, similarity[medoids].argmax(axis=0)


@kernel
def _book(
    similarity: np.ndarray,
    weights: np.ndarray,
    medoids: np.ndarray,
    nearest: np.ndarray,
    best: np.ndarray,
    second: np.ndarray,
    gain: np.ndarray,
    loss: np.ndarray,
) -> None:
    """Bring the tables up to date with `medoids`.

    Making c a medoid adds gain[c] to the summed similarity; dropping medoid m with it then takes
    away loss[m, c], since m's points fall back on c or on their second medoid.
    """
    for point in range(len(weights)):
        new_nearest, new_best, new_second = 0, 0.0, 0.0
        for slot in range(len(medoids)):
            value = similarity[medoids[slot], point]
            if value > new_best:
                new_nearest, new_best, new_second = slot, value, new_best
            elif value > new_second:
                new_second = value
        old_nearest, old_best, old_second = nearest[point], best[point], second[point]
        if new_nearest == old_nearest and new_best == old_best and new_second == old_second:
            continue
        row, weight = similarity[point], weights[point]
        old_loss, new_loss = loss[old_nearest], loss[new_nearest]
        if new_nearest == old_nearest and new_best == old_best:
            for other in range(len(row)):
                old_loss[other] += weight * (
                    max(row[other], old_second) - max(row[other], new_second)
                )
        else:
            for other in range(len(row)):
                before, after = max(row[other], old_best), max(row[other], new_best)
                gain[other] += weight * ((after - new_best) - (before - old_best))
                old_loss[other] -= weight * (before - max(row[other], old_second))
            for other in range(len(row)):
                new_loss[other] += weight * (
                    max(row[other], new_best) - max(row[other], new_second)
                )
        nearest[point], best[point], second[point] = new_nearest, new_best, new_second
