"""Sums over the rows of a sparse matrix: by group, and by customer for a test's design effect."""

from typing import Any

import numpy as np

from ..compiled.kernels import kernel

_TINY = 1e-9

_Entries = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]


def group_sums(matrix: Any, columns: np.ndarray, groups: np.ndarray, count: int) -> np.ndarray:
    """The sums of some columns: a row for each, and a column per group of the matrix's rows."""
    sums = np.zeros((len(columns) + 1, count), np.int64)
    _add_by_group(*_entries(matrix, columns), groups.astype(np.int64), sums)
    return sums[:-1]


def design_effects(
    hits: Any,
    columns: np.ndarray,
    rows: np.ndarray,
    units: np.ndarray,
    bands: np.ndarray,
    is_second: np.ndarray,
    trials: np.ndarray | None = None,
) -> np.ndarray:
    """How many times the variance of each gap grows because a unit's transactions are alike.

    `hits` has a row per transaction, of which `rows` count, and each of `columns` is a test. The
    other arrays have a value for each of `rows`, in which a unit's transactions are neighbours.
    A unit is a customer. Hits are out of `trials`, by default one. The effect is the sum of the
    units' squared scores over that of the trials' own, and at least 1 (Rao and Scott 1992).
    """
    trials = np.ones(len(rows)) if trials is None else trials
    in_band = np.maximum(np.bincount(bands, trials), 1)
    weights = is_second - (np.bincount(bands, trials * is_second) / in_band)[bands]
    starts = np.flatnonzero(np.diff(units, prepend=-1, append=-1))
    # A unit's score is `observed - exposure @ rates`. Its square is expanded to stay sparse.
    sums = np.zeros((3, len(columns) + 1, len(in_band)))
    squares, exposures = np.zeros(len(columns) + 1), np.zeros((len(in_band), len(in_band)))
    by_row = rows.astype(np.int64), bands.astype(np.int64), weights, weights * trials
    _add_by_unit(*_entries(hits, columns), starts, *by_row, sums, squares, exposures)
    plain, weighted, crossed = sums[:, :-1]
    rates = plain / in_band
    by_unit = squares[:-1] + (rates * (rates @ exposures - 2 * crossed)).sum(axis=1)
    by_trial = (weighted * (1 - 2 * rates)).sum(axis=1)
    by_trial += rates**2 @ np.bincount(bands, weights**2 * trials)
    return np.maximum(by_unit / np.maximum(by_trial, _TINY), 1)


def _entries(matrix: Any, columns: np.ndarray) -> _Entries:
    """A CSR matrix's arrays, and each column's test. All other columns share a spare last test."""
    test_of = np.full(matrix.shape[1], len(columns))
    test_of[columns] = np.arange(len(columns))
    starts, indices = (np.asarray(one, np.int64) for one in (matrix.indptr, matrix.indices))
    return starts, indices, np.asarray(matrix.data, np.int32), test_of


@kernel
def _add_by_group(
    offsets: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    test_of: np.ndarray,
    groups: np.ndarray,
    sums: np.ndarray,
) -> None:
    for row, group in enumerate(groups):
        for at in range(offsets[row], offsets[row + 1]):
            sums[test_of[columns[at]], group] += values[at]


@kernel
def _add_by_unit(
    offsets: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    test_of: np.ndarray,
    starts: np.ndarray,
    rows: np.ndarray,
    bands: np.ndarray,
    weights: np.ndarray,
    row_exposures: np.ndarray,
    sums: np.ndarray,
    squares: np.ndarray,
    exposures: np.ndarray,
) -> None:
    """`sums` gets, by test and band: hits, hits × weight², and a unit's observed × exposure."""
    spare, count = len(squares) - 1, len(exposures)
    observed, exposure = np.zeros(spare), np.zeros(count)
    met_tests, unit_of_test = np.zeros(spare, np.int64), np.zeros(spare, np.int64)
    met_bands, unit_of_band = np.zeros(count, np.int64), np.zeros(count, np.int64)
    for unit in range(1, len(starts)):
        test_count = band_count = 0
        for place in range(starts[unit - 1], starts[unit]):
            band, weight = bands[place], weights[place]
            if unit_of_band[band] != unit:
                unit_of_band[band], exposure[band], met_bands[band_count] = unit, 0, band
                band_count += 1
            exposure[band] += row_exposures[place]
            for at in range(offsets[rows[place]], offsets[rows[place] + 1]):
                test = test_of[columns[at]]
                if test == spare:
                    continue
                if unit_of_test[test] != unit:
                    unit_of_test[test], observed[test], met_tests[test_count] = unit, 0, test
                    test_count += 1
                observed[test] += weight * values[at]
                sums[0, test, band] += values[at]
                sums[1, test, band] += weight * weight * values[at]
        for test in met_tests[:test_count]:
            squares[test] += observed[test] * observed[test]
            for at in range(band_count):
                sums[2, test, met_bands[at]] += observed[test] * exposure[met_bands[at]]
        for band in met_bands[:band_count]:
            for at in range(band_count):
                exposures[band, met_bands[at]] += exposure[band] * exposure[met_bands[at]]
