"""Similarity of rules, after Carvalho, Biondi, Santos and Rezende (2012).

Rules with the same set, of items or of transactions, are one *point* weighted by their number.
Clustering the points gives the same result as clustering the rules, on far fewer of them.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from ..bitsets import Bitsets
from ..itemsets import group_equal, renumbering
from ..kernels import in_threads, spans
from ..memo import remembered
from ..rules import Rules

EXACT_LIMIT = 20_000  # points; their matrix takes 1.6 GB
SAMPLE_SIZE = 10_000  # rules
_POINTS_PER_TASK = 2_048

SetsOf = Callable[[np.ndarray], Bitsets]


@dataclass(frozen=True)
class Similarity:
    key: str
    label: str
    code: str  # the paper's name
    # Per distinct rule a key, equal where their sets are, and a row; then how rows become sets.
    describe: Callable[[Rules], tuple[np.ndarray, np.ndarray, SetsOf]]


def _by_items(rules: Rules) -> tuple[np.ndarray, np.ndarray, SetsOf]:
    place = renumbering(rules.used_items, len(rules.data.items))
    distinct = rules.distinct
    return rules.itemset[distinct.first_rule], distinct.items, partial(_item_sets, place)


def _item_sets(place: np.ndarray, itemsets: np.ndarray) -> Bitsets:
    return Bitsets.of_itemsets(place[itemsets], int(place.max()) + 1)


def _by_transactions(rules: Rules) -> tuple[np.ndarray, np.ndarray, SetsOf]:
    patterns = rules.distinct.patterns
    return rules.covers.fingerprints(patterns), patterns, rules.covers.of


SIMILARITIES = {
    similarity.key: similarity
    for similarity in (
        Similarity("items", "Shared items", "J-RI", _by_items),
        Similarity("transactions", "Shared transactions", "J-RT", _by_transactions),
    )
}


@dataclass(frozen=True, eq=False)
class Space:
    """The points of a rule set under one similarity, numbered by their earliest rule.

    `sample` lists the points that get clustered: all of them, unless they pass `EXACT_LIMIT`.
    """

    of_rule: np.ndarray  # each rule's point
    first_rule: np.ndarray
    itemsets: np.ndarray
    sets_of: SetsOf
    sample: np.ndarray
    weights: np.ndarray  # float64, the number of rules at each sampled point

    @property
    def exact(self) -> bool:
        return len(self.sample) == len(self.first_rule)

    @cached_property
    def matrix(self) -> np.ndarray:
        """Similarities of the sampled points."""
        return self.sets_of(self.itemsets[self.sample]).jaccard_matrix()

    def between(self, few: np.ndarray, points: np.ndarray) -> np.ndarray:
        """float64 similarities of a few points (rows) to any number of others (columns)."""
        few_sets = self.sets_of(self.itemsets[few])

        def compare(part: slice) -> np.ndarray:
            return few_sets.jaccard(self.sets_of(self.itemsets[points[part]]))

        parts = spans(len(points), _POINTS_PER_TASK)
        return np.hstack(list(in_threads(compare, parts, "Comparing rules with medoids")))


@remembered
def space(rules: Rules, similarity: str) -> Space:
    distinct = rules.distinct
    keys, rows, sets_of = SIMILARITIES[similarity].describe(rules)
    point, first = group_equal(keys)
    if len(first) <= EXACT_LIMIT:
        sample, weights = np.arange(len(first)), np.bincount(point, distinct.weights)
    else:
        drawn = np.random.default_rng(0).choice(len(rules), SAMPLE_SIZE, replace=False)
        sample, weights = np.unique(point[distinct.of_rule[drawn]], return_counts=True)
    first_rule, itemsets = distinct.first_rule[first], rows[first]
    return Space(
        point[distinct.of_rule], first_rule, itemsets, sets_of, sample, weights.astype(np.float64)
    )
