"""What the map of a clustering holds: a region per cluster, its subthemes, and their items."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..clustering import layout
from ..clustering.clusters import Clusters
from ..clustering.labels import Labels
from ..data.wording import item_words
from ..finding_search.finding import lines_noun
from ..ground.memo import remembered
from ..ground.phrases import counted
from ..taxonomy.topics import titles, topics
from ..theme_search.themes import ItemThemes, leading_first
from ..theme_search.titles import SEPARATOR, capitalised, readable
from .themes import OTHER_ITEMS, share_text

MOST_CLUSTERS = 15  # of rules; beyond that a region has no room for its label
_MOST_SUBTHEMES, _MOST_ITEMS = 12, 28
_GAP, _CORNER = 0.016, 0.09
_LINKS_PER_REGION = 1.2


class Spot(NamedTuple):
    """An item on the map."""

    item: str
    words: str
    size: float
    place: complex


@dataclass(frozen=True, eq=False)
class Part:
    """A subtheme, or with the index -1 the rest of a region."""

    index: int
    title: str
    count: int  # of its items
    outline: np.ndarray
    spots: tuple[Spot, ...]  # the leading ones first
    spare: complex  # its middle, for its title or for an open item that is not among the spots


@dataclass(frozen=True, eq=False)
class Region:
    index: int
    title: str
    note: str  # its size in words
    outline: np.ndarray
    parts: tuple[Part, ...]

    def part(self, index: int) -> Part:
        """A subtheme that is too small for a part of its own lies in the last."""
        return next((part for part in self.parts if part.index == index), self.parts[-1])


class Link(NamedTuple):
    one: int
    other: int
    rules: int


@dataclass(frozen=True, eq=False)
class ClusterMap:
    regions: dict[int, Region]  # by cluster
    links: tuple[Link, ...]
    legend: str


def cluster_map(clusters: Clusters, labels: Labels, opened: int | None = None) -> ClusterMap:
    """All themes; or the first clusters of rules, and the `opened` one."""
    if isinstance(clusters, ItemThemes):
        return _of_themes(clusters)
    drawn = list(range(min(len(clusters), MOST_CLUSTERS)))
    if opened is not None and opened >= MOST_CLUSTERS:
        drawn[-1] = opened
    return _of_rules(clusters, labels, tuple(drawn))


@remembered
def _of_themes(themes: ItemThemes) -> ClusterMap:
    data, regions = themes.rules.data, {}
    by_sales = data.item_amounts is not None and data.item_amounts.sum() > 0
    sizes = (
        data.item_amounts.clip(0)
        if data.item_amounts is not None and by_sales
        else data.item_counts
    )
    totals = np.bincount(themes.item_themes + 1, sizes, len(themes) + 1)[1:]
    for one, outline in enumerate(_outlines(themes.centres, totals)):
        names, items = (
            dict(enumerate(themes.subtheme_titles[one][:_MOST_SUBTHEMES])),
            themes.item_codes(one),
        )
        groups = {part: themes.subtheme_codes(one, part) for part in names}
        if len(rest := items[~np.isin(themes.item_subthemes[items], list(names))]):
            groups[-1], names[-1] = rest, OTHER_ITEMS if groups else ""
        weights = np.array([sizes[own].sum() for own in groups.values()], float)
        start = layout.points_within(outline, 4 * len(groups) + 20)
        cells = layout.regions(outline, _spread(outline, start, len(groups)), weights)
        parts = tuple(
            _part(themes, part, names[part], cell, own, sizes)
            for (part, own), cell in zip(groups.items(), cells, strict=True)
            if len(cell) > 2
        )
        regions[one] = Region(one, themes.titles[one], share_text(themes, one), outline, parts)
    legend = (
        "Each region is a theme, divided into subthemes, and each dot is an item. Areas grow with "
        f"{'sales' if by_sales else lines_noun(themes.rules.data)}, and lines join themes that "
        "rules connect."
    )
    return ClusterMap(regions, _strongest(themes.links), legend)


@remembered
def _of_rules(clusters: Clusters, labels: Labels, drawn: tuple[int, ...]) -> ClusterMap:
    rules, regions, sizes = clusters.rules, {}, clusters.sizes[list(drawn)]
    centres = layout.region_centres(clusters.mean_similarity[np.ix_(drawn, drawn)], sizes)
    names, shared = titles(clusters, labels), topics(clusters, labels)
    for one, outline in zip(drawn, _outlines(centres, sizes), strict=True):
        uses = clusters.item_uses(one)
        part = _part(clusters, -1, "", outline, np.flatnonzero(uses), uses)
        words = [item_words(rules.data, item) for item in labels[one].leading[:3]]
        words = words if shared.levels or not shared[one] else [names[one]]
        title = SEPARATOR.join(capitalised(readable(text)) for text in words)
        regions[one] = Region(one, title, counted(clusters.sizes[one], "rule"), outline, (part,))
    legend = (
        "Each region is a cluster, and each dot an item of its rules. Areas grow with the number "
        "of rules, and neighbours tend to be alike."
    )
    if len(drawn) < len(clusters):
        legend += f" It shows {len(drawn)} of the {len(clusters):,}."
    return ClusterMap(regions, (), legend)


def _outlines(centres: np.ndarray, sizes: np.ndarray) -> list[np.ndarray]:
    cells = layout.regions(layout.frame(), centres @ [1, 1j], sizes) if len(sizes) else []
    return [layout.rounded(cell, _GAP, _CORNER) for cell in cells]


def _part(
    clusters: Clusters,
    index: int,
    title: str,
    outline: np.ndarray,
    items: np.ndarray,
    sizes: np.ndarray,
) -> Part:
    data, count = clusters.rules.data, len(items)
    weights = sizes * clusters.item_ties if isinstance(clusters, ItemThemes) else sizes
    items = leading_first(items, weights)[:_MOST_ITEMS]
    spare, *places = _spread(outline, layout.points_within(outline, 160), len(items) + 1).tolist()
    spots = (
        Spot(name, capitalised(readable(item_words(data, name))), size, place)
        for name, size, place in zip(data.names(items), sizes[items].tolist(), places, strict=True)
    )
    return Part(index, title, count, outline, tuple(spots), spare)


def _spread(outline: np.ndarray, points: np.ndarray, count: int) -> np.ndarray:
    """Some of the points, each as far as can be from the edge and from those before it."""
    room, chosen = 1.6 * layout.depth(outline, points), np.empty(count, complex)
    for turn in range(count):
        chosen[turn] = points[room.argmax()]
        room = np.minimum(room, np.abs(points - chosen[turn]))
    return chosen


def _strongest(links: np.ndarray) -> tuple[Link, ...]:
    """Each theme's link with the most rules, and then the strongest of the rest."""
    every = [Link(a, b, int(links[a, b])) for a, b in np.argwhere(np.triu(links)).tolist()]
    most = links.max(axis=1, initial=0)
    every.sort(key=lambda link: (link.rules < min(most[link.one], most[link.other]), -link.rules))
    return tuple(every[: int(_LINKS_PER_REGION * len(links))])
