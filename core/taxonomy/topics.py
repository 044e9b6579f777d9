"""Topics: labels made general through a taxonomy, the open problem of Carvalho et al. (2012)."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..clustering.clusters import Clusters
from ..clustering.labels import Labels
from ..data.itemsets import renumbering
from ..data.wording import items_words
from ..ground.memo import remembered
from ..ground.phrases import listed
from .families import shared_phrase
from .levels import levels_of

MOST_CATEGORIES = _ITEMS_IN_TITLE = 3


class Level(NamedTuple):
    """The labels with each item replaced by its category at one level, and their P and RF."""

    name: str
    labels: tuple[tuple[str, ...], ...]
    precision: float
    repetition_frequency: float


@dataclass(frozen=True)
class Topics:
    """One topic per cluster. Without a taxonomy it is the words that a label's items share."""

    categories: tuple[tuple[str, ...], ...]  # those of the label's leading items first
    levels: tuple[Level, ...] = ()  # narrowest first

    def __len__(self) -> int:
        return len(self.categories)

    def __getitem__(self, cluster: int) -> str:
        return spoken(self.categories[cluster])

    def __iter__(self) -> Iterator[str]:
        return map(spoken, self.categories)


def spoken(categories: Sequence[str]) -> str:
    """Join categories so that it shows where one like “fruit and vegetables” ends."""
    is_compound = any(mark in name for name in categories for mark in (" and ", "&", ","))
    return " + ".join(categories) if is_compound else listed(categories)


@remembered
def topics(clusters: Clusters, labels: Labels) -> Topics:
    """For each cluster, the most specific categories that cover its label, three if possible.

    Parameters
    ----------
    clusters : Clusters
        Of data whose items have categories. Otherwise the words that a label shares are taken.
    labels : Labels
        Their labels.

    Returns
    -------
    Topics
        A text per cluster. Its `levels` have the labels, P and RF at each level of the taxonomy.

    Examples
    --------
    >>> from ruleatlas.core import cluster, mine, read
    >>> clusters = cluster(mine(read([["red mug", "blue mug"]] * 5)), k=1)
    >>> list(topics(clusters, clusters.label()))
    ['mug']
    """
    data = clusters.rules.data
    levels = levels_of(data)
    if not (levels and len(clusters)):
        phrases = (shared_phrase(label.leading) for label in labels)
        return Topics(tuple((phrase,) if phrase else () for phrase in phrases))

    # Each item's node at each level. One without a category there stays what it was.
    names, nodes = list(data.items), [np.arange(len(data.items))]
    for level in levels:
        nodes.append(np.where(level.codes > 0, len(names) + level.codes, nodes[-1]))
        names += level.values
    lines = np.array(nodes[1:])
    code = {name: place for place, name in enumerate(data.items)}
    labelled = [[code[item] for item in label.leading] for label in labels]

    def spelled(found: Sequence[int]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(names[node] for node in found))

    return Topics(
        tuple(spelled(_covering(lines[:, items], len(data.items))) for items in labelled),
        tuple(
            Level(
                level.name,
                tuple(spelled(line[items].tolist()) for items in labelled),
                *_quality(clusters, line, labelled),
            )
            for level, line in zip(levels, lines, strict=True)
        ),
    )


@remembered
def titles(clusters: Clusters, labels: Labels) -> tuple[str, ...]:
    """What to call each cluster that the analyst has not named: its label's shared words or items.

    A category would say little: bacon and eggs are “meat and grocery”. Words that several clusters
    share are told apart by the other words of the label's first item.
    """
    if clusters.own_titles:
        return clusters.own_titles
    found = topics(clusters, labels)
    uses = Counter(found)

    def title(topic: str, items: Sequence[str]) -> str:
        if found.levels or not topic or clusters.rules.data.layout == "table":
            return listed(items_words(clusters.rules.data, items[:_ITEMS_IN_TITLE]))
        rest = re.sub(rf"(?i)(?<!\S){re.escape(topic)}(?!\S)", "", items[0]).split()
        return f"{topic}: {' '.join(rest)}" if uses[topic] > 1 and rest else topic

    return tuple(title(topic, label.leading) for topic, label in zip(found, labels, strict=True))


def _covering(lines: np.ndarray, item_count: int) -> list[int]:
    """From each item's nearest category, join the largest groups, lowest first, until few are left.

    `lines` is levels × items. Nodes are numbered upwards, after the items.
    """
    chosen = lines[(lines >= item_count).argmax(axis=0), np.arange(lines.shape[1])].tolist()
    for parents in lines[1:].tolist():
        children = defaultdict(set)
        for node, parent in zip(chosen, parents, strict=True):
            children[max(node, parent)].add(node)
        for parent in sorted(children, key=lambda parent: -len(children[parent])):
            is_crowded = len(set(chosen)) > MOST_CATEGORIES and len(children[parent]) > 1
            if is_crowded or parent in chosen:
                chosen = [parent if node in children[parent] else node for node in chosen]
    return chosen


def _quality(
    clusters: Clusters, node: np.ndarray, labelled: list[list[int]]
) -> tuple[float, float]:
    """P and RF as for labels, with every item of the rules and the labels replaced by its node."""
    rules = clusters.rules
    used, column = np.unique(node[np.concatenate(labelled)], return_inverse=True)
    held = np.zeros((len(used) + 1, len(labelled)), bool)
    held[column, np.repeat(np.arange(len(labelled)), list(map(len, labelled)))] = True
    row = renumbering(used, node.max() + 1)[np.append(node, -1)]
    is_met = np.zeros(len(rules), bool)
    for items in rules.itemsets.T:
        is_met |= held[row[items][rules.itemset], clusters.assignments]
    met = np.bincount(clusters.assignments, is_met & ~clusters.unrelated, len(clusters))
    precision = met[clusters.sizes > 0] / clusters.sizes[clusters.sizes > 0]
    return float(precision.mean()) if len(precision) else np.nan, float(
        np.mean(held[:-1].sum(axis=1) == 1)
    )
