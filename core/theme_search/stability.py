"""How often each theme comes back when the search is repeated on halves of the baskets."""

from dataclasses import dataclass

import numpy as np

from ..clustering.clusters import Clusters
from .grouping import Search, membership, with_clear_ties
from .pairs import Baskets, common_items, random_order
from .places import places_among
from .themes import ItemThemes

_SPLITS = 3
_MOST_BASKETS = 250_000  # in a half; a theme that so many bring back needs no more
_SAME_THEME = 0.5  # the share of their lines that two versions have in common (Hennig 2007)


@dataclass(frozen=True, eq=False)
class Stability:
    halves: int
    returns: np.ndarray  # for each theme, the halves in which it came back
    notices: tuple[str, ...] = ()

    def verdict(self, theme: int) -> str:
        share = self.returns[theme] / self.halves
        return "firm" if share > 0.8 else "likely" if share >= 0.5 else "tentative"


def stability(themes: Clusters) -> Stability:
    """Clusters of another kind get no halves."""
    if not (isinstance(themes, ItemThemes) and len(themes)):
        return Stability(0, np.zeros(len(themes), np.int64))
    data, count = themes.rules.data, len(themes)
    baskets, items = Baskets.of(data), common_items(data)
    lines, size = data.item_counts[items], min(len(baskets.chosen) // 2, _MOST_BASKETS)
    own = membership(themes.item_themes[items], count) * lines[:, None]
    returns = np.zeros(count, np.int64)
    for seed in range(_SPLITS):
        order = random_order(data, seed)
        for half in (order[:size], order[size : 2 * size]):
            places = places_among(baskets._replace(chosen=np.sort(half)), items, len(data.items))
            if not places.axes:
                continue
            found = membership(with_clear_ties(places, Search(places, count).best(), True), count)
            shared = own.T @ found
            either = own.sum(axis=0)[:, None] + lines @ found - shared
            returns += (shared >= _SAME_THEME * either).any(axis=1)
    return Stability(2 * _SPLITS, returns)
