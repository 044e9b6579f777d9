"""Each theme's share of the order lines of the largest stores or countries."""

from dataclasses import dataclass

import numpy as np

from ..clustering.clusters import Clusters
from .themes import ItemThemes

_MOST_PLACES = 8


@dataclass(frozen=True, eq=False)
class ByPlace:
    column: str
    names: tuple[str, ...]  # those with the most lines first
    shares: np.ndarray  # themes × places
    notices: tuple[str, ...] = ()


def by_place(themes: Clusters) -> ByPlace:
    """Empty for data without places, and for clusters of another kind."""
    data, width = themes.rules.data, len(themes) + 1
    if not (isinstance(themes, ItemThemes) and data.places):
        return ByPlace("", (), np.empty((len(themes), 0)))
    lines = np.bincount(data.places.codes, data.own_sizes)
    lines[0] = 0  # the unknown place
    largest = np.argsort(-lines, kind="stable")[: min(_MOST_PLACES, np.count_nonzero(lines))]
    shares = np.empty((len(themes), len(largest)))
    for column, place in enumerate(largest):
        codes = data.codes[np.repeat(data.places.codes == place, data.sizes)]
        shares[:, column] = (
            np.bincount(themes.item_themes[codes] + 1, minlength=width)[1:] / lines[place]
        )
    return ByPlace(data.places.name, tuple(data.places.values[place] for place in largest), shares)
