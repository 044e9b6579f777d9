"""Similarity of rules, after Carvalho, Biondi, Santos and Rezende (2012).

Rules with the same set, of items or of transactions, are one *point* weighted by their number.
Clustering the points gives the same result as clustering the rules, on far fewer of them.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from ..compiled.kernels import in_threads, spans
from ..data.itemsets import group_equal, renumbering
from ..data.rules import Rules
from ..data.sets.bitsets import Bitsets
from ..ground.memo import remembered
from .cohesion import totals
from .matrix import Matrix, Sized, computed, stored

STORED_LIMIT = 20_000  # points; their matrix takes 1.6 GB
COMPUTED_LIMIT = 60_000  # points, if they share little enough
SAMPLE_SIZE = 10_000  # rules
_POINTS_PER_TASK = 512
_CELLS_AT_ONCE = 1 << 22

SetsOf = Callable[[np.ndarray], Bitsets]
Sections = Callable[[], Iterable[SetsOf]]  # a `SetsOf` for each section of the elements


@dataclass(frozen=True)
class Similarity:
    key: str
    label: str
    code: str  # the paper's name
    # Per distinct rule a key, equal where their sets are, and a row; then how rows become sets.
    describe: Callable[[Rules], tuple[np.ndarray, np.ndarray, Sections]]


def _by_items(rules: Rules) -> tuple[np.ndarray, np.ndarray, Sections]:
    place = renumbering(rules.used_items, len(rules.data.items))
    distinct, whole = rules.distinct, [partial(_item_sets, place, len(rules.used_items))]
    return rules.itemset[distinct.first_rule], distinct.items, partial(iter, whole)


def _item_sets(place: np.ndarray, item_count: int, itemsets: np.ndarray) -> Bitsets:
    return Bitsets.of_itemsets(place[itemsets], item_count)


def _by_transactions(rules: Rules) -> tuple[np.ndarray, np.ndarray, Sections]:
    patterns = rules.distinct.patterns
    return rules.covers.fingerprints(patterns), patterns, rules.covers.sections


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

    `sample` lists the points that get clustered: all of them, unless they pass the limits above.
    """

    of_rule: np.ndarray  # each rule's point
    first_rule: np.ndarray
    itemsets: np.ndarray
    sections: Sections
    sample: np.ndarray
    weights: np.ndarray  # float64, the number of rules at each sampled point
    unstored: Sized | None = None

    @property
    def exact(self) -> bool:
        return len(self.sample) == len(self.first_rule)

    @property
    def matrix(self) -> Matrix:
        """Similarities of the sampled points."""
        return self._sized.matrix

    @cached_property
    def totals(self) -> np.ndarray:
        """Each sampled point's summed similarity to the sampled rules."""
        return totals(self.matrix, self.weights)

    def between(self, few: np.ndarray, points: np.ndarray) -> np.ndarray:
        """float64 similarities of a few points (rows) to others (columns)."""
        shared, few_sizes, sizes = (self._look_up if self.exact else self._count)(few, points)
        union = np.subtract(few_sizes[:, None], shared, dtype=float)
        union += sizes
        return np.divide(shared, union, out=union)

    def between_in_parts(
        self, few: np.ndarray, points: np.ndarray
    ) -> Iterator[tuple[slice, np.ndarray]]:
        """`between` for any number of points, a span of them at a time."""
        for part in spans(len(points), _CELLS_AT_ONCE // len(few)):
            yield part, self.between(few, points[part])

    @cached_property
    def _sized(self) -> Sized:
        itemsets = self.itemsets[self.sample]
        return self.unstored or stored(_sets(self.sections, itemsets), len(itemsets))

    def _look_up(self, few: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, ...]:
        """float32 is precise enough to give back the whole number of shared elements."""
        matrix, sizes = self._sized
        rough, sizes = matrix[few][:, points].astype(float), sizes.astype(float)
        both = sizes[few, None] + sizes[points]
        return np.rint(both * rough / (1 + rough)), sizes[few], sizes[points]

    def _count(self, few: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, ...]:
        shared = np.zeros((len(points), len(few)), np.int32)
        few_sizes, sizes = np.zeros(len(few)), np.zeros(len(points))

        def add(sets_of: SetsOf, few_sets: Bitsets, part: slice) -> None:
            sets = sets_of(self.itemsets[points[part]])
            shared[part] += sets.shared(few_sets)
            sizes[part] += sets.sizes

        parts = spans(len(points), _POINTS_PER_TASK)
        for sets_of in self.sections():
            few_sets = sets_of(self.itemsets[few])
            few_sizes += few_sets.sizes
            list(in_threads(partial(add, sets_of, few_sets), parts, "Comparing rules with medoids"))
        return shared.T, few_sizes, sizes


def _sets(sections: Sections, itemsets: np.ndarray) -> Iterator[Bitsets]:
    return (sets_of(itemsets) for sets_of in sections())


@remembered
def space(rules: Rules, similarity: str) -> Space:
    distinct = rules.distinct
    keys, rows, sections = SIMILARITIES[similarity].describe(rules)
    point, first = group_equal(keys)
    of_rule, itemsets, unstored = point[distinct.of_rule], rows[first], None
    if STORED_LIMIT < len(first) <= COMPUTED_LIMIT:
        unstored = computed(_sets(sections, itemsets), len(first))
    if unstored or len(first) <= STORED_LIMIT:
        sample, weights = np.arange(len(first)), np.bincount(point, distinct.weights)
    else:
        drawn = np.random.default_rng(0).choice(len(rules), SAMPLE_SIZE, replace=False)
        sample, weights = np.unique(of_rule[drawn], return_counts=True)
    first_rule = distinct.first_rule[first]
    return Space(of_rule, first_rule, itemsets, sections, sample, weights.astype(float), unstored)
