"""The rules of each cluster, in the forms that labelling needs."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..itemsets import lengths, renumbering
from ..rules import DistinctItemsets, Rules


class Draft(NamedTuple):
    """A label as item codes, with the rule or the a ⇒ c patterns it was taken from, if any."""

    items: np.ndarray
    rule: int | None = None
    patterns: tuple[tuple[int, int, int], ...] = ()  # left item, right item, number of rules
    notice: str = ""  # what a reader should know about how it was found


@dataclass(frozen=True, eq=False)
class Members:
    rules: Rules
    assignments: np.ndarray

    @cached_property
    def k(self) -> int:
        return int(self.assignments.max()) + 1

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.assignments)

    @cached_property
    def distinct(self) -> DistinctItemsets:
        """The distinct itemsets of each cluster."""
        return self.rules.grouped(self.rules.pattern * np.int64(self.k) + self.assignments)

    @cached_property
    def cluster(self) -> np.ndarray:
        """The cluster of each distinct itemset."""
        return self.assignments[self.distinct.first_rule].astype(np.int64)

    @cached_property
    def by_cluster(self) -> list[np.ndarray]:
        """Each cluster's distinct itemsets, earliest first."""
        order = np.argsort(self.cluster, kind="stable")
        return np.split(order, np.cumsum(np.bincount(self.cluster))[:-1])

    @cached_property
    def column(self) -> np.ndarray:
        """Item code → its place among the items that the rules use."""
        return renumbering(self.rules.used_items, len(self.rules.data.items))

    @cached_property
    def itemsets(self) -> np.ndarray:
        """The distinct itemsets, their items given by `column`."""
        return self.column[self.distinct.items]

    @cached_property
    def lengths(self) -> np.ndarray:
        return lengths(self.itemsets)

    @cached_property
    def frequency(self) -> np.ndarray:
        """Clusters × items: how many of a cluster's rules hold an item."""
        width = len(self.rules.used_items)
        holder, at = np.nonzero(self.itemsets >= 0)
        cells = self.cluster[holder] * width + self.itemsets[holder, at]
        counts = np.bincount(cells, self.distinct.weights[holder], self.k * width)
        return counts.reshape(self.k, width)

    def table(self, labels: list[Draft]) -> np.ndarray:
        """Items × clusters: 1 where a label holds an item."""
        held = np.zeros((len(self.rules.used_items), self.k), np.int64)
        for cluster, label in enumerate(labels):
            held[self.column[label.items], cluster] = 1
        return held

    def commonest_first(self, cluster: int, items: np.ndarray) -> np.ndarray:
        return items[np.argsort(-self.frequency[cluster, self.column[items]], kind="stable")]

    def from_itemset(self, index: int) -> Draft:
        """The label that a distinct itemset's earliest rule gives."""
        items = self.distinct.items[index]
        return Draft(items[items >= 0], int(self.distinct.first_rule[index]))
