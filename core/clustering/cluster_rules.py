"""The rules of each cluster, in the forms that labelling needs."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..data.itemsets import lengths, renumbering
from ..data.rules import DistinctItemsets, Rules
from ..ground.memo import remembered


class ChosenLabel(NamedTuple):
    """A label as item codes, with the rule or the a ⇒ c patterns it was taken from, if any."""

    items: np.ndarray
    rule: int | None = None
    patterns: tuple[tuple[int, int, int], ...] = ()  # left item, right item, number of rules
    notice: str = ""  # what a reader should know about how it was found


@dataclass(frozen=True, eq=False)
class Itemsets:
    """Distinct itemsets, with the items that the rules use numbered from 0."""

    distinct: DistinctItemsets
    column: np.ndarray  # item code → that number
    rows: np.ndarray
    lengths: np.ndarray  # float32, as the kernels divide by them

    @classmethod
    def of(cls, rules: Rules, distinct: DistinctItemsets) -> "Itemsets":
        column = renumbering(rules.used_items, len(rules.data.items))
        rows = column[distinct.items]
        return cls(distinct, column, rows, lengths(rows).astype(np.float32))

    def take(self, kept: np.ndarray) -> "Itemsets":
        items, of_rule, *columns = self.distinct
        of_rule = renumbering(kept, len(items)).take(of_rule)
        distinct = DistinctItemsets(
            items.take(kept, 0), of_rule, *(column[kept] for column in columns)
        )
        return Itemsets(distinct, self.column, self.rows.take(kept, 0), self.lengths[kept])

    @cached_property
    def by_place(self) -> np.ndarray:
        """`rows` transposed."""
        return np.ascontiguousarray(self.rows.T)


@remembered
def _itemsets(rules: Rules) -> Itemsets:
    return Itemsets.of(rules, rules.distinct)


@dataclass(frozen=True, eq=False)
class ClusterRules:
    rules: Rules
    assignments: np.ndarray  # -1 leaves a rule out

    @cached_property
    def k(self) -> int:
        return len(self.sizes)

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.cluster, self.distinct.weights)

    @cached_property
    def itemsets(self) -> Itemsets:
        """The distinct itemsets of each cluster."""
        rules, assignments = self.rules, self.assignments
        distinct, whole = rules.distinct, _itemsets(rules)
        if not np.array_equal(assignments[distinct.first_rule].take(distinct.of_rule), assignments):
            keys = rules.pattern * np.int64(assignments.max() + 2) + assignments + 1
            whole = Itemsets.of(rules, distinct := rules.grouped(keys))
        kept = np.flatnonzero(assignments[distinct.first_rule] >= 0)
        return whole if len(kept) == len(whole.rows) else whole.take(kept)

    @property
    def distinct(self) -> DistinctItemsets:
        return self.itemsets.distinct

    @cached_property
    def cluster(self) -> np.ndarray:
        """The cluster of each distinct itemset."""
        return self.assignments[self.distinct.first_rule].astype(np.int64)

    @cached_property
    def frequency(self) -> np.ndarray:
        """Clusters × items: how many of a cluster's rules hold an item."""
        width, weights = len(self.rules.used_items) + 1, self.distinct.weights.astype(float)
        starts = self.cluster * width + 1  # the padding is counted first, and dropped
        counts = [
            np.bincount(starts + at, weights, self.k * width) for at in self.itemsets.by_place
        ]
        return np.sum(counts, axis=0).reshape(self.k, width)[:, 1:]

    def table(self, labels: list[ChosenLabel]) -> np.ndarray:
        """Items × clusters, in float32: 1 where a label holds an item."""
        held = np.zeros((len(self.rules.used_items), self.k), np.float32)
        items = [label.items for label in labels]
        cluster = np.repeat(np.arange(self.k), list(map(len, items)))
        held[self.itemsets.column[np.concatenate(items)], cluster] = 1
        return held

    def commonest_first(self, cluster: int, items: np.ndarray) -> np.ndarray:
        frequency = self.frequency[cluster, self.itemsets.column[items]]
        return items[np.argsort(-frequency, kind="stable")]

    def is_top(self, scores: np.ndarray, slack: np.ndarray | float = 0.0) -> np.ndarray:
        """Which distinct itemsets score within `slack` of the best in their cluster."""
        top = np.full(self.k, -1, scores.dtype)
        np.maximum.at(top, self.cluster, scores)
        return scores >= (top - slack)[self.cluster]

    def best(self, scores: np.ndarray, slack: float = 0.0) -> np.ndarray:
        """Each cluster's itemset of the highest score, from 0 up; of equals, the earliest."""
        top = np.flatnonzero(self.is_top(scores, slack))
        return top[np.unique(self.cluster[top], return_index=True)[1]]

    def drafts_from(self, chosen: np.ndarray) -> list[ChosenLabel]:
        """The labels that some distinct itemsets' earliest rules give."""
        pairs = zip(self.distinct.items[chosen], self.distinct.first_rule[chosen], strict=True)
        return [ChosenLabel(items[items >= 0], int(rule)) for items, rule in pairs]
