"""The four labelling methods of Carvalho, Biondi, Santos and Rezende (2012)."""

import numpy as np

from ..compiled.kernels import kernel, spans
from ..data.itemsets import group_equal, renumbering, row_order
from ..data.rules import Rules
from ..ground.memo import remembered
from .cluster_rules import ChosenLabel, ClusterRules
from .cohesion import ROUNDING, cluster_sums
from .matrix import Matrix
from .similarity import space

_TIE = 1e-9
_FINALISTS = 256  # compared at a time, and in all where the matrix holds only a sample
_APPROXIMATE = "Approximate: medoid labels were sought among each cluster's most frequent rules."


def by_medoid(members: ClusterRules, _size: int) -> list[ChosenLabel]:
    """LM-M: the items of the rule with the highest summed J-RT to its cluster's rules.

    Rules that came without their transactions go by J-RI.
    """
    rules, first_rule = members.rules, members.distinct.first_rule
    covers = space(rules, "transactions" if rules.has_transactions else "items")
    # An entry is a point in a cluster; clusters made by items can share a cover.
    of_itemset, first = group_equal(covers.of_rule[first_rule] * members.k + members.cluster)
    point, cluster = covers.of_rule[first_rule[first]], members.cluster[first]
    weights = np.bincount(of_itemset, members.distinct.weights)
    if covers.exact:
        # The float32 matrix narrows the field; float64 sums then settle it.
        rough = _own_sums(covers.matrix, point, weights, cluster)
        promising = members.is_top(rough[of_itemset], ROUNDING * members.sizes)
    else:
        promising = _most_frequent(members)
    finalists, scores = np.unique(of_itemset[promising]), np.zeros(len(first))
    scores[finalists] = 1
    for contested in np.flatnonzero(np.bincount(cluster[finalists]) > 1):
        own, rivals = cluster == contested, finalists[cluster[finalists] == contested]
        for few in (rivals[span] for span in spans(len(rivals), _FINALISTS)):
            parts = covers.between_in_parts(point[few], point[own])
            scores[few] = sum(near @ weights[own][part] for part, near in parts)
    labels = members.drafts_from(members.best(scores[of_itemset], _TIE))
    return labels if covers.exact else [label._replace(notice=_APPROXIMATE) for label in labels]


def _own_sums(
    matrix: Matrix, point: np.ndarray, weights: np.ndarray, cluster: np.ndarray
) -> np.ndarray:
    """Each entry's summed similarity to those of its cluster."""
    sums = np.empty(len(point))
    for part, table in cluster_sums(matrix, point, weights, cluster):
        here = (part.start <= cluster) & (cluster < part.stop)
        sums[here] = table[cluster[here] - part.start, point[here]]
    return sums


def _most_frequent(members: ClusterRules) -> np.ndarray:
    """The `_FINALISTS` distinct itemsets of each cluster that the most transactions hold."""
    order = np.lexsort((-members.rules.n_ab[members.distinct.first_rule], members.cluster))
    starts = np.searchsorted(members.cluster[order], members.cluster[order])
    return order[np.arange(len(order)) - starts < _FINALISTS]


def by_transactions(members: ClusterRules, _size: int) -> list[ChosenLabel]:
    """LM-T: the items of the rule that the most transactions hold."""
    return members.drafts_from(members.best(members.rules.n_ab[members.distinct.first_rule]))


def by_patterns(members: ClusterRules, _size: int) -> list[ChosenLabel]:
    """LM-S (Sahar): the items of the a ⇒ c pairs that the most rules of the cluster contain."""
    rules = members.rules
    rule, left, right, starts = _by_right_item(rules)
    rows = members.k + 1  # the last is for the rules that are left out
    cluster = members.assignments.take(rule).astype(np.int64, copy=False)
    cluster[cluster < 0] = members.k
    counts, top = np.zeros(left.shape, np.int32), np.ones(rows, np.int32)
    scratch = np.zeros((rows, len(rules.used_items) + 1), np.int32)
    _count_pairs(left, starts, cluster, scratch, counts, top)
    entry, at = np.divmod(np.flatnonzero(counts > 0), left.shape[1])
    is_top = (counts[entry, at] == top[cluster[entry]]) & (cluster[entry] < members.k)
    entry, at = entry[is_top], at[is_top]
    lefts = rules.used_items[left[entry, at]]
    pairs = (cluster[entry], lefts, right[np.searchsorted(starts, entry, "right") - 1])
    patterns: list[list[tuple[int, int, int]]] = [[] for _ in range(members.k)]
    for own, a, c in sorted(np.column_stack(pairs).tolist()):
        patterns[own].append((a, c, int(top[own])))
    items = (sorted({item for pattern in own for item in pattern[:2]}) for own in patterns)
    return [
        ChosenLabel(np.array(i), patterns=tuple(own))
        for i, own in zip(items, patterns, strict=True)
    ]


@remembered
def _by_right_item(rules: Rules) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Rules and their left sides, in a run per item on the right; each run's item and start.

    The left items are numbered by their place among the used ones.
    """
    sides, side = np.unique(rules.consequent, return_inverse=True)
    right = rules.itemsets[sides]
    right = right[:, (right >= 0).any(axis=0)][side]
    rule, items = np.nonzero(right >= 0)[0], right[right >= 0]
    rule, counts = rule[row_order(items[:, None])], np.bincount(items)
    starts = np.concatenate([[0], np.cumsum(counts[counts > 0])])
    left = rules.itemsets.take(rules.antecedent[rule], axis=0)
    left = renumbering(rules.used_items, len(rules.data.items))[left[:, (left >= 0).any(axis=0)]]
    return rule, np.ascontiguousarray(left), np.flatnonzero(counts), starts


@kernel
def _count_pairs(
    left: np.ndarray,
    starts: np.ndarray,
    cluster: np.ndarray,
    scratch: np.ndarray,
    counts: np.ndarray,
    top: np.ndarray,
) -> None:
    """Find each cluster's `top` count of a pair.

    A pair that leads so far gets its count written to `counts`, where `left` first has it.
    """
    for run in range(len(starts) - 1):
        entries = range(np.uint64(starts[run]), np.uint64(starts[run + 1]))
        for entry in entries:
            own = np.uint64(cluster[entry])
            for at in range(left.shape[1]):
                scratch[own, np.uint32(left[entry, at] + 1)] += 1
        for entry in entries:
            own = np.uint64(cluster[entry])
            scratch[own, 0] = 0  # the padding
            for at in range(left.shape[1]):
                item = np.uint32(left[entry, at] + 1)
                count, scratch[own, item] = scratch[own, item], 0
                if count >= top[own]:
                    counts[entry, at] = top[own] = count


def by_frequency(members: ClusterRules, size: int) -> list[ChosenLabel]:
    """LM-PU (Popescul and Ungar): the items that are both frequent here and rare elsewhere."""
    return top_scoring(members, size, members.frequency > 0)


def top_scoring(members: ClusterRules, size: int, eligible: np.ndarray) -> list[ChosenLabel]:
    """The eligible items of highest f²/F, in f of the cluster's rules and F of all."""
    scores = members.frequency**2 / members.frequency.sum(axis=0).clip(1) * eligible
    chosen = np.zeros_like(eligible)
    np.put_along_axis(chosen, np.argsort(-scores, kind="stable")[:, :size], True, axis=1)
    return [ChosenLabel(members.rules.used_items[own]) for own in chosen & eligible]
