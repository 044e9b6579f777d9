"""Clusters as circles on a plane: near means similar, and area means size."""

import numpy as np

_ROUNDS = 120


def circles(mean_similarity: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Centres and radii of circles that do not overlap."""
    radii = np.sqrt(sizes / sizes.sum())
    if len(sizes) == 1:
        return np.zeros((1, 2)), radii
    touching = radii[:, None] + radii + 0.1 * radii.mean()
    wanted = touching + _gaps(mean_similarity)
    np.fill_diagonal(wanted, 0)
    centres = _by_stress(wanted, _principal_coordinates(wanted))
    return _pushed_apart(centres, touching), radii


def _gaps(mean_similarity: np.ndarray) -> np.ndarray:
    """0 for the two most alike clusters, 1 for those that share nothing."""
    own = np.sqrt(np.diag(mean_similarity))
    likeness = mean_similarity / np.outer(own, own)
    np.fill_diagonal(likeness, 0)
    return 1 - np.sqrt(likeness / (likeness.max() or 1))


def _principal_coordinates(distances: np.ndarray) -> np.ndarray:
    """Classical scaling (Torgerson 1952), nudged so that no two points coincide."""
    centring = np.eye(len(distances)) - 1 / len(distances)
    values, vectors = np.linalg.eigh(-centring @ distances**2 @ centring / 2)
    nudge = np.random.default_rng(0).normal(scale=0.01, size=(len(distances), 2))
    return vectors[:, [-1, -2]] * np.sqrt(values[[-1, -2]].clip(0)) + nudge


def _directions(centres: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Points are complex numbers here. Return the unit steps between them, and their distances."""
    offsets = centres[:, None] - centres
    distances = np.abs(offsets) + np.eye(len(centres))
    return offsets / distances, distances


def _by_stress(wanted: np.ndarray, start: np.ndarray) -> np.ndarray:
    """Stress majorisation (Gansner, Koren and North 2004), which favours the short distances."""
    pull = np.divide(1, wanted**2, out=np.zeros_like(wanted), where=wanted > 0)
    pull /= pull.sum(axis=1, keepdims=True)
    centres = start @ [1, 1j]
    for _ in range(_ROUNDS):
        proposed = centres + wanted * _directions(centres)[0]
        centres = (centres + (pull * proposed).sum(axis=1)) / 2
    return centres


def _pushed_apart(centres: np.ndarray, touching: np.ndarray) -> np.ndarray:
    touching = touching * (1 - np.eye(len(centres)))
    for _ in range(_ROUNDS):
        directions, distances = _directions(centres)
        centres = centres + (directions * (touching - distances).clip(0)).sum(axis=1) / 2
    centres *= max(1, (touching / _directions(centres)[1]).max())
    return np.column_stack([centres.real, centres.imag])
