"""A place for each item, near the items that keep the same company.

The places are the leading eigenvectors of the pairs' excess, scaled as in regularised spectral
clustering (Qin and Rohe 2013). Shuffled copies of the data tell how many of them beat chance.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..data.transactions import Transactions
from ..ground.memo import remembered
from .pairs import Baskets, Pairs, common_items, count_pairs, shuffled_pairs

MOST_AXES = 20
_ABOVE_CHANCE = 1.05
_FEW_PAIRS, _COPIES_OF_FEW_PAIRS = 2_000, 19  # one shuffled copy of so few varies too much
_SPARE_VECTORS, _KRYLOV_STEPS = 4, 7


@dataclass(frozen=True, eq=False)
class Places:
    items: np.ndarray  # their codes, the commonest first
    pairs: Pairs
    values: np.ndarray  # the leading eigenvalues, the largest first
    vectors: np.ndarray  # items × values
    chance: float  # the largest eigenvalue of a typical shuffled copy
    most_by_chance: float  # and of any

    @cached_property
    def axes(self) -> int:
        """The number of eigenvalues that beat chance."""
        # The largest eigenvalue of noise varies as size^(-2/3) (Tracy and Widom 1996). Whether
        # there is anything at all is decided beyond that variation.
        margin = _ABOVE_CHANCE + 2 * max(len(self.items), 1) ** (-2 / 3)
        needed = max(margin * self.chance, _ABOVE_CHANCE * self.most_by_chance)
        if self.values.max(initial=0) <= needed:
            return 0
        return int(np.count_nonzero(self.values[:MOST_AXES] > _ABOVE_CHANCE * self.chance))

    def coordinates(self, axes: int | None = None) -> np.ndarray:
        """A row of length 1 for each of `items`, so that a product of rows is their likeness."""
        rows = (self.vectors * self.values.clip(0))[:, : self.axes if axes is None else axes]
        return rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-12)

    def smoothed_excess(self, axes: int) -> np.ndarray:
        """The excess of each pair, as far as the leading eigenvectors explain it."""
        loadings = (self.vectors * np.sqrt(self.values.clip(0)))[:, :axes] * scales(self.pairs)[
            :, None
        ]
        smoothed = loadings @ loadings.T
        np.fill_diagonal(smoothed, 0)
        return smoothed


@remembered
def item_places(data: Transactions) -> Places:
    """The places of the common items, which findings use too."""
    return places_among(Baskets.of(data), common_items(data), len(data.items))


def places_among(baskets: Baskets, items: np.ndarray, item_count: int) -> Places:
    pairs = count_pairs(baskets, items, item_count)
    if not pairs.partners.any():
        return Places(items, pairs, np.empty(0), np.empty((len(items), 0)), 0, 0)
    has_few = pairs.partners.sum() < 2 * _FEW_PAIRS
    seeds = range(_COPIES_OF_FEW_PAIRS if has_few else 1)
    tops = [float(_eigenvectors(shuffled_pairs(baskets, pairs, seed), 1)[0][0]) for seed in seeds]
    return Places(items, pairs, *_eigenvectors(pairs, MOST_AXES), float(np.median(tops)), max(tops))


@remembered
def scales(pairs: Pairs) -> np.ndarray:
    """The root of each item's pairs. Adding the median keeps rare items from ruling an axis."""
    degrees = pairs.weights @ pairs.partners
    return np.sqrt(degrees + np.median(degrees)).clip(1e-6).astype(np.float32)


def _eigenvectors(pairs: Pairs, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The leading ones, by block Lanczos: importing SciPy's solver would take longer."""
    excess, scale, width = pairs.excess, scales(pairs)[:, None], count + _SPARE_VECTORS
    if len(pairs) <= 2 * width * _KRYLOV_STEPS:
        values, vectors = np.linalg.eigh(excess / scale / scale.T)
        return values[::-1][:count], vectors[:, ::-1][:, :count]
    block = np.random.default_rng(0).standard_normal((len(pairs), width), np.float32)
    basis = images = np.empty((len(pairs), 0), np.float32)
    for _ in range(_KRYLOV_STEPS * (1 if count > 1 else 2)):
        for _ in range(2):  # once leaves rounding errors where the block is nearly dependent
            block = np.linalg.qr(block - basis @ (basis.T @ block))[0]
        basis = np.hstack([basis, block])
        block = excess @ (block / scale) / scale
        images = np.hstack([images, block])
    values, vectors = np.linalg.eigh(basis.T @ images)
    return values[::-1][:count], basis @ vectors[:, ::-1][:, :count]
