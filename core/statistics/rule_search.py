"""Tests for what was picked as the best of a search through a table."""

import math

import numpy as np

from .chance import ERROR_RATE, Z_95, moments, upper_tail


def beats_chance(p_values: np.ndarray, lengths: np.ndarray, item_count: int) -> np.ndarray:
    """Bonferroni's allowance for every rule of the same length that the items could form."""
    possible = [float(math.comb(item_count, size)) for size in range(lengths.max(initial=0) + 1)]
    return p_values * np.array(possible)[lengths] <= ERROR_RATE


def association_p(n: np.ndarray, n_a: np.ndarray, n_b: np.ndarray, n_ab: np.ndarray) -> np.ndarray:
    """For each 2×2 table, the chance of so many rows with both if the two were independent."""
    return upper_tail(n_ab, *moments(n[:, None], n_a[:, None], n_b[:, None]))


def margin_of_chance(share: np.ndarray, count: np.ndarray, z: float = Z_95) -> np.ndarray:
    """How far a share among `count` rows strays from the true `share`, at z standard errors."""
    return z * np.sqrt(share * (1 - share) / count)


def chance_information(freedom: int, count: int) -> tuple[float, float]:
    """The mean and deviation of independent columns' mutual information (Miller 1955)."""
    mean = freedom / (2 * count)
    return mean, mean * math.sqrt(2 / freedom)
