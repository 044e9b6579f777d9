"""From rules to clusters."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..data.rules import Rules
from ..ground.errors import LimitError
from ..ground.memo import remembered
from ..ground.progress import report
from ..ground.settings import Settings, setting, titles
from ..ground.signatures import takes
from .algorithms import ALGORITHMS, Algorithm, Partition
from .clusters import MAX_FAR_SHARE, Clusters
from .cohesion import ClusterSums, Cohesion, medoids_of, silhouette
from .similarity import SAMPLE_SIZE, SIMILARITIES, Space, space

MAX_K = 1_000
_SUGGESTED_KS, _SUGGESTED_RESOLUTIONS = range(5, 21), (1.0, 1.5, 2.0, 3.0, 4.0)
_MAX_SHARE = 0.25


@dataclass(frozen=True)
class ClusterSettings(Settings):
    similarity: str | None = setting(
        str,
        None,
        "Rules are alike by",
        "Jaccard similarity of two rules' items (J-RI) or of the transactions that hold them "
        "(J-RT). By default items for communities, and otherwise transactions.",
        choices=titles(SIMILARITIES.values()),
    )
    algorithm: str = setting(
        str,
        "pam",
        "Algorithm",
        "How rules are grouped. Communities finds its own number of clusters.",
        choices=titles(ALGORITHMS.values()),
    )
    k: int | None = setting(
        int,
        None,
        "Clusters",
        "The number of clusters. By default the fewest from 5 to 20 that are balanced.",
        bounds=(1, 10**9),
    )
    resolution: float | None = setting(
        float,
        None,
        "Resolution",
        "For communities, in place of k: higher gives more and smaller clusters. "
        "By default the lowest from 1 to 4 whose clusters are balanced.",
        bounds=(0.05, 20),
    )


def partition(rules: Rules, settings: ClusterSettings) -> Clusters:
    """Cluster rules by their similarity to each other."""
    algorithm = ALGORITHMS[settings.algorithm]
    by_transactions = algorithm.takes_k and rules.has_transactions
    similarity = settings.similarity or ("transactions" if by_transactions else "items")
    if not len(rules):
        none = np.empty(0, np.int64)
        columns = (none, none, none.astype(bool), none, none)
        return Clusters(rules, algorithm.key, similarity, *columns, np.nan, np.empty((0, 0)))

    points = space(rules, similarity)
    grains, notices = _grains(len(points.sample), algorithm, settings)
    if not points.exact:
        notices.append(
            f"Approximate: {len(points.first_rule):,} distinguishable rules are too many to "
            f"compare in full, so a sample of {SAMPLE_SIZE:,} was clustered and each other rule "
            "joined its nearest medoid."
        )
    chosen = _first_balanced(points, algorithm, grains)
    report("Describing clusters")
    split, medoids, sums = chosen.partition, chosen.medoids, chosen.sums
    of_point, to_medoid, orphans = _assign(points, split.cluster, medoids)

    # A community is held together by chains of rules, not by nearness to its medoid.
    unrelated = orphans & algorithm.takes_k
    if rules.has_transactions:
        coverage = merit = _coverage(rules, similarity, np.where(unrelated, -1, of_point))
    else:
        coverage, merit = np.zeros_like(medoids), np.bincount(of_point[points.of_rule])
    order = np.lexsort((medoids, -merit))
    number = np.argsort(order)
    sizes = np.bincount(split.cluster, points.weights)
    tree = split.tree
    return Clusters(
        rules,
        algorithm.key,
        similarity,
        assignments=number[of_point][points.of_rule],
        to_medoid=to_medoid[points.of_rule],
        unrelated=unrelated[points.of_rule],
        medoids=points.first_rule[points.sample[medoids[order]]],
        coverage=coverage[order],
        silhouette=silhouette(sums, points.weights, split.cluster) if len(order) > 1 else np.nan,
        mean_similarity=(sums.between / np.outer(sizes, sizes))[np.ix_(order, order)],
        tree=tree and replace(tree, pairs=number[tree.pairs]),
        resolution=split.resolution,
        exact=points.exact,
        notices=tuple(notices),
    )


cluster = takes(ClusterSettings)(partition)


def _grains(
    most: int, algorithm: Algorithm, settings: ClusterSettings
) -> tuple[Sequence[float], list[str]]:
    """The values of k or resolution to try, and what the user should know about them."""
    k = settings.k
    if not algorithm.takes_k:
        resolutions = [settings.resolution] if settings.resolution else _SUGGESTED_RESOLUTIONS
        unused = "k is not used: communities finds its own number of clusters. Set resolution."
        return resolutions, [unused] if k else []
    ks = sorted({min(choice, most) for choice in ([k] if k else _SUGGESTED_KS)})
    if ks[-1] > MAX_K:
        raise LimitError(f"k={k} is more than {MAX_K:,} clusters. Lower k, or filter the rules.")
    lowered = f"k was lowered from {k} to {most}, the number of distinguishable rules."
    return ks, [lowered] if k and k > most else []


@remembered
def _sums(points: Space) -> ClusterSums:
    return ClusterSums(points.matrix, points.weights)


@dataclass(frozen=True, eq=False)
class _Attempt:
    points: Space
    partition: Partition

    @cached_property
    def sums(self) -> Cohesion:
        return _sums(self.points).cohesion(self.partition.cluster)

    @cached_property
    def medoids(self) -> np.ndarray:
        if self.partition.medoids is not None:
            return self.partition.medoids
        return medoids_of(self.sums, self.points.weights, self.partition.cluster)

    @cached_property
    def crowding(self) -> float:
        """The size of the largest cluster, as a multiple of what is allowed."""
        weights = self.points.weights
        return np.bincount(self.partition.cluster, weights).max() / _MAX_SHARE / weights.sum()

    @cached_property
    def imbalance(self) -> float:
        """The worse of `crowding` and the same for the rules that are far from a medoid."""
        cluster, weights = self.partition.cluster, self.points.weights
        is_near = self.points.matrix[self.medoids] > 0
        if self.partition.resolution is None:
            is_tied = is_near.any(axis=0)
        else:
            is_tied = is_near[cluster, np.arange(len(cluster))]
        return max(self.crowding, weights[~is_tied].sum() / MAX_FAR_SHARE / weights.sum())


def _first_balanced(points: Space, algorithm: Algorithm, grains: Sequence[float]) -> _Attempt:
    """Try each k or resolution until no cluster is too large and few rules are far from a medoid.

    Failing that, take the nearest miss. The silhouette cannot choose: it keeps rising with k.
    """
    tried: list[_Attempt] = []
    for grain in grains:
        report("Clustering", len(tried) / len(grains))
        attempt = _Attempt(points, algorithm.split(points, grain))
        if len(grains) == 1 or (attempt.crowding <= 1 and attempt.imbalance <= 1):
            return attempt
        tried.append(attempt)
    # Medoids can take a pass over all pairs, which an attempt too crowded to win is spared.
    bar = min(tried, key=lambda attempt: attempt.crowding).imbalance
    contenders = (attempt for attempt in tried if attempt.crowding <= bar)
    return min(contenders, key=lambda attempt: attempt.imbalance)


def _assign(
    points: Space, sampled_cluster: np.ndarray, medoids: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each point's cluster, its similarity to that medoid, and whether it is an orphan."""
    count = len(points.first_rule)
    cluster, to_medoid, orphans = np.full(count, -1), np.empty(count), np.empty(count, bool)
    cluster[points.sample] = sampled_cluster
    for part, near in points.between_in_parts(points.sample[medoids], np.arange(count)):
        cluster[part] = np.where(cluster[part] < 0, near.argmax(axis=0), cluster[part])
        to_medoid[part] = near[cluster[part], np.arange(near.shape[1])]
        orphans[part] = ~near.any(axis=0)
    return cluster, to_medoid, orphans


def _coverage(rules: Rules, similarity: str, group: np.ndarray) -> np.ndarray:
    """How many transactions each group of points covers. Group -1 is left out."""
    points = space(rules, similarity)
    patterns = points.itemsets  # of which one stands for all with the same cover
    if similarity != "transactions":
        patterns, group = rules.distinct.patterns, group[points.of_rule[rules.distinct.first_rule]]
    return rules.covers.count_any_by_group(patterns, group + 1, int(group.max()) + 2)[1:]
