"""The law of X, the number of transactions with both sides if the sides were independent.

SciPy's `hypergeom` takes minutes over a million rules; summing outwards from the mode does not.
"""

from typing import NamedTuple

import numpy as np

from ...compiled.kernels import in_threads, kernel, spans
from .counts import Counts

_TABLES_PER_TASK = 1 << 13
_LEVEL = 0.99 * (1 - 1e-12)  # rounding must not pass over a cumulative share of exactly 99%
_NEGLIGIBLE = 1e-17
_UNDERFLOW = 1e-305


class Chance(NamedTuple):
    below: np.ndarray  # P(X < e)
    at_least: np.ndarray  # P(X ≥ e)
    quantile: np.ndarray  # the least k with P(X ≤ k) ≥ 99%


def chance(counts: Counts) -> Chance:
    tables, of_rule = counts.distinct()
    n, a, b, e = float(tables.n), tables.a, tables.b, tables.e
    parts = in_threads(
        lambda part: _tails(n, a[part], b[part], e[part]),
        spans(len(tables), _TABLES_PER_TASK),
        "Computing exact probabilities",
    )
    return Chance(*np.hstack(list(parts))[:, of_rule])


@kernel
def _tails(n: float, lefts: np.ndarray, rights: np.ndarray, boths: np.ndarray) -> np.ndarray:
    """The rows of `Chance`. Terms are relative to the mode's, so no factorial is needed.

    Each tail is summed by itself, since one minus the other would lose a tiny probability.
    """
    result = np.empty((3, len(boths)))
    for table in range(len(boths)):
        a, b, e = lefts[table], rights[table], boths[table]
        spare = n - a - b
        mode = np.floor((a + 1) * (b + 1) / (n + 2))
        mode = min(max(mode, -spare), a, b)  # huge products round

        below = at_least = 0.0
        k, term = mode, 1.0
        while term > _UNDERFLOW and term > _NEGLIGIBLE * below:
            below += term * (k < e)
            at_least += term * (k >= e)
            term *= k * (spare + k) / ((a - k + 1) * (b - k + 1))
            k -= 1
        reached = below + at_least

        k, term = mode, 1.0
        while term > _UNDERFLOW and term > _NEGLIGIBLE * at_least:
            k += 1
            term *= (a - k + 1) * (b - k + 1) / (k * (spare + k))
            below += term * (k < e)
            at_least += term * (k >= e)
        total = below + at_least

        k, term = mode, 1.0
        while reached < _LEVEL * total:
            k += 1
            term *= (a - k + 1) * (b - k + 1) / (k * (spare + k))
            reached += term
        result[0, table], result[1, table], result[2, table] = below / total, at_least / total, k
    return result
