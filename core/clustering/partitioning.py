"""From rules to clusters."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..errors import LimitError
from ..kernels import spans
from ..progress import report
from ..rules import Rules
from ..settings import Settings, setting, takes, titles
from .algorithms import ALGORITHMS, Algorithm, Partition
from .clusters import MAX_ADRIFT, Clusters
from .cohesion import cohesion, medoids_of, silhouette
from .similarity import EXACT_LIMIT, SAMPLE_SIZE, SIMILARITIES, Space, space

MAX_K = 1_000
_SUGGESTED_KS, _SUGGESTED_RESOLUTIONS = range(5, 21), (1.0, 1.5, 2.0, 3.0, 4.0)
_MAX_SHARE = 0.25
_CELLS_AT_ONCE = 1 << 24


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


@takes(ClusterSettings)
def cluster(rules: Rules, settings: ClusterSettings) -> Clusters:
    """Cluster exactly the rules given."""
    algorithm = ALGORITHMS[settings.algorithm]
    by_transactions = algorithm.takes_k and rules.has_transactions
    similarity = settings.similarity or ("transactions" if by_transactions else "items")
    if not len(rules):
        none = np.empty(0, np.int64)
        columns = (none, none, none.astype(bool), none, none)
        return Clusters(rules, algorithm.key, similarity, *columns, np.nan, np.empty((0, 0)))

    points = space(rules, similarity)
    partition, notices = _partition(points, algorithm, settings)
    if not points.exact:
        notices.append(
            f"Approximate: {len(points.first_rule):,} distinguishable rules are more than "
            f"{EXACT_LIMIT:,}, so a sample of {SAMPLE_SIZE:,} was clustered and each other rule "
            "joined its nearest medoid."
        )
    report("Describing clusters")
    sums = cohesion(points.matrix, points.weights, partition.cluster)
    medoids = partition.medoids
    if medoids is None:
        medoids = medoids_of(sums, points.weights, partition.cluster)
    of_point, to_medoid, orphans = _assign(points, partition.cluster, medoids)

    # A community is held together by chains of rules, not by nearness to its medoid.
    unrelated = orphans & algorithm.takes_k
    group = np.where(unrelated, -1, of_point)[points.of_rule[rules.distinct.first_rule]]
    related = (rules.distinct.patterns[group == one] for one in range(len(medoids)))
    if rules.has_transactions:
        coverage = merit = np.array([rules.covers.count_any(itemsets) for itemsets in related])
    else:
        coverage, merit = np.zeros_like(medoids), np.bincount(of_point[points.of_rule])
    order = np.lexsort((medoids, -merit))
    number = np.argsort(order)
    sizes = np.bincount(partition.cluster, points.weights)
    tree = partition.tree
    return Clusters(
        rules,
        algorithm.key,
        similarity,
        assignments=number[of_point][points.of_rule],
        to_medoid=to_medoid[points.of_rule],
        unrelated=unrelated[points.of_rule],
        medoids=points.first_rule[points.sample[medoids[order]]],
        coverage=coverage[order],
        silhouette=silhouette(sums, points.weights, partition.cluster)
        if len(order) > 1
        else np.nan,
        mean_similarity=(sums.between / np.outer(sizes, sizes))[np.ix_(order, order)],
        tree=tree and replace(tree, pairs=number[tree.pairs]),
        resolution=partition.resolution,
        exact=points.exact,
        notices=tuple(notices),
    )


def _partition(
    points: Space, algorithm: Algorithm, settings: ClusterSettings
) -> tuple[Partition, list[str]]:
    most, k = len(points.matrix), settings.k
    report("Clustering")
    if not algorithm.takes_k:
        resolutions = [settings.resolution] if settings.resolution else _SUGGESTED_RESOLUTIONS
        unused = "k is not used: communities finds its own number of clusters. Set resolution."
        return _first_balanced(points, algorithm, resolutions), [unused] if k else []
    ks = sorted({min(choice, most) for choice in ([k] if k else _SUGGESTED_KS)})
    if ks[-1] > MAX_K:
        raise LimitError(f"k={k} is more than {MAX_K:,} clusters. Lower k, or filter the rules.")
    lowered = f"k was lowered from {k} to {most}, the number of distinguishable rules."
    return _first_balanced(points, algorithm, ks), [lowered] if k and k > most else []


def _first_balanced(points: Space, algorithm: Algorithm, grains: Sequence[float]) -> Partition:
    """Try each k or resolution until no cluster is too large and few rules are adrift.

    Failing that, take the nearest miss. The silhouette cannot choose: it keeps rising with k.
    """
    if len(grains) == 1:
        return algorithm.split(points, grains[0])
    weights = points.weights
    tried: list[tuple[float, Partition]] = []
    for grain in grains:
        report("Choosing the number of clusters", len(tried) / len(grains))
        partition = algorithm.split(points, grain)
        cluster, medoids = partition.cluster, partition.medoids
        if medoids is None:
            medoids = medoids_of(cohesion(points.matrix, weights, cluster), weights, cluster)
        if algorithm.takes_k:
            is_tied = points.matrix[medoids].any(axis=0)
        else:
            is_tied = points.matrix[medoids[cluster], np.arange(len(cluster))] > 0
        largest, adrift = np.bincount(cluster, weights).max(), weights[~is_tied].sum()
        tried.append((max(largest / _MAX_SHARE, adrift / MAX_ADRIFT) / weights.sum(), partition))
        if tried[-1][0] <= 1:
            break
    return min(tried, key=lambda attempt: attempt[0])[1]


def _assign(
    points: Space, sampled_cluster: np.ndarray, medoids: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each point's cluster, its similarity to that medoid, and whether it is an orphan."""
    count = len(points.first_rule)
    cluster, to_medoid, orphans = np.full(count, -1), np.empty(count), np.empty(count, bool)
    cluster[points.sample] = sampled_cluster
    for part in spans(count, _CELLS_AT_ONCE // len(medoids)):
        near = points.between(points.sample[medoids], np.arange(count)[part])
        cluster[part] = np.where(cluster[part] < 0, near.argmax(axis=0), cluster[part])
        to_medoid[part] = near[cluster[part], np.arange(near.shape[1])]
        orphans[part] = ~near.any(axis=0)
    return cluster, to_medoid, orphans
