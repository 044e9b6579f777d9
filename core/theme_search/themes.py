"""Themes of baskets: groups of items, with the rules that belong to them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..clustering.clusters import Clusters
from ..data.transactions import Transactions
from ..ground.memo import remembered
from .rule_themes import link_counts


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ItemThemes(Clusters):
    """Clusters that are groups of items first. A rule belongs to the theme of most of its items.

    `coverage` counts the baskets with two or more of a theme's items, and `medoids` has the rule
    that says it best. A rule is unrelated if none of its items is in a theme.

    Attributes
    ----------
    titles : tuple of str
        Each theme's title.
    item_themes, item_subthemes : numpy.ndarray
        For each of `rules.data.items`, its theme and its subtheme within that, or -1.
    line_shares : numpy.ndarray
        Each theme's share of all order lines.
    own_values : numpy.ndarray or None
        What each theme's own items earned, where the lines have values.

    Examples
    --------
    >>> from ruleatlas.core import themes
    >>> found = themes([["tea", "milk"], ["nails", "saw"]] * 50, algorithm="themes").clusters
    >>> found.titles, found.line_shares.tolist()
    (('Milk · Tea', 'Nails · Saw'), [0.5, 0.5])
    """

    follows_paper = False
    noun = "theme"

    titles: tuple[str, ...]
    subtheme_titles: tuple[tuple[str, ...], ...]  # those with the most lines first
    item_themes: np.ndarray
    item_subthemes: np.ndarray
    item_ties: np.ndarray  # an item's summed excess with the other items of its theme
    strongest_pairs: np.ndarray  # themes × a few × two item codes, padded with -1
    centres: np.ndarray  # themes × (x, y): where each lies on the map

    def __repr__(self) -> str:
        return f"<Themes: {len(self)}, with {self.sizes.sum():,} rules>"

    @property
    def choices(self) -> dict[str, Any]:
        # Without k a theme that chance explains is dropped, so their number is not that k.
        return {"algorithm": self.algorithm}

    @property
    def own_titles(self) -> tuple[str, ...]:
        return self.titles

    @cached_property
    def line_shares(self) -> np.ndarray:
        data = self.rules.data
        return self._summed(data.item_counts) / data.own_sizes.sum()

    @cached_property
    def own_values(self) -> np.ndarray | None:
        amounts = self.rules.data.item_amounts
        return None if amounts is None else self._summed(amounts)

    def _summed(self, of_item: np.ndarray) -> np.ndarray:
        return np.bincount(self.item_themes + 1, of_item, len(self) + 1)[1:]

    @cached_property
    def links(self) -> np.ndarray:
        """Themes × themes: the number of rules with an item of each. The diagonal is 0."""
        return link_counts(self.rules, self.item_themes, len(self))

    @remembered
    def item_codes(self, cluster: int) -> np.ndarray:
        """A theme's items, those most tied to it first."""
        return leading_first(np.flatnonzero(self.item_themes == cluster), self.item_ties)

    def subtheme_codes(self, cluster: int, subtheme: int) -> np.ndarray:
        """The same for one subtheme. -1 gives the theme's items that are in none."""
        items = self.item_codes(cluster)
        return items[self.item_subthemes[items] == subtheme]

    def own_items(self, cluster: int) -> dict[str, float]:
        """A theme's items, each with its number of baskets."""
        data, items = self.rules.data, self.item_codes(cluster)
        return dict(zip(data.names(items), data.item_counts[items].tolist(), strict=True))

    def covered(self, cluster: int) -> np.ndarray:
        return self.rules.data.count_held(self.item_themes == cluster) > 1

    def basket_themes(self, data: Transactions) -> np.ndarray:
        """For each basket of any data, the theme of most of its items (first on a tie), or -1."""
        theme_of = dict(zip(self.rules.data.items, self.item_themes.tolist(), strict=True))
        themes = np.array([theme_of.get(item, -1) for item in data.items])
        best, most = np.full(len(data), -1), np.zeros(len(data), np.int64)
        for one in range(len(self)):
            held = data.count_held(themes == one)
            best[held > most], most = one, np.maximum(most, held)
        return best

    def details(self, cluster: int) -> dict[str, Any]:
        names, values = self.rules.data.names, self.own_values
        return {
            "line_share": float(self.line_shares[cluster]),
            **({} if values is None else {"own_value": float(values[cluster])}),
            "subthemes": [
                {"title": title, "items": names(self.subtheme_codes(cluster, one))}
                for one, title in enumerate(self.subtheme_titles[cluster])
            ],
            "centre": self.centres[cluster].tolist(),
        }

    def cautions(self) -> Iterator[str]:
        """The paper's cautions are about rules, and themes are weighed by their items."""
        return iter(())


def leading_first(items: np.ndarray, ties: np.ndarray) -> np.ndarray:
    return items[np.argsort(-ties[items], kind="stable")]
