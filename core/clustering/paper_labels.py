"""The four labelling methods of Carvalho, Biondi, Santos and Rezende (2012)."""

import numpy as np

from .cohesion import ROUNDING, summed_rows
from .members import Draft, Members
from .similarity import space

_TIE = 1e-9
_FINALISTS = 256  # where the similarity matrix holds only a sample
_APPROXIMATE = "Approximate: medoid labels were sought among each cluster's most frequent rules."


def by_medoid(members: Members, _size: int) -> list[Draft]:
    """LM-M: the items of the rule with the highest summed J-RT to its cluster's rules."""
    similarity = "transactions" if members.rules.has_transactions else "items"
    covers, labels = space(members.rules, similarity), []
    for own in members.by_cluster:
        points, weights = (
            covers.of_rule[members.distinct.first_rule[own]],
            members.distinct.weights[own].astype(float),
        )
        if covers.exact:
            # The float32 matrix narrows the field; float64 sums then settle it.
            rough = summed_rows(covers.matrix, points, weights)[points]
            finalists = np.flatnonzero(rough >= rough.max() - ROUNDING * weights.sum())
        else:
            counts = members.rules.n_ab[members.distinct.first_rule[own]]
            finalists = np.sort(np.argsort(-counts, kind="stable")[:_FINALISTS])
        rivals, of_finalist = np.unique(points[finalists], return_inverse=True)
        if len(rivals) > 1:
            others, of_member = np.unique(points, return_inverse=True)
            sums = (covers.between(rivals, others) @ np.bincount(of_member, weights))[of_finalist]
            finalists = finalists[sums >= sums.max() - _TIE]
        labels.append(members.from_itemset(own[finalists[0]]))
    return labels if covers.exact else [label._replace(notice=_APPROXIMATE) for label in labels]


def by_transactions(members: Members, _size: int) -> list[Draft]:
    """LM-T: the items of the rule that the most transactions hold."""
    counts = members.rules.n_ab[members.distinct.first_rule]
    return [members.from_itemset(own[counts[own].argmax()]) for own in members.by_cluster]


def by_patterns(members: Members, _size: int) -> list[Draft]:
    """LM-S (Sahar): the items of the a ⇒ c pairs that the most rules of the cluster contain."""
    rules, width = members.rules, len(members.rules.used_items)
    left = members.column[rules.itemsets[rules.antecedent]]
    keys = []
    for right in members.column[rules.itemsets[rules.consequent]].T:
        rule, at = np.nonzero((left >= 0) & (right >= 0)[:, None])
        keys.append((members.assignments[rule] * width + left[rule, at]) * width + right[rule])
    pairs, counts = np.unique(np.concatenate(keys), return_counts=True)
    starts = np.searchsorted(pairs, np.arange(1, members.k) * width * width)
    labels = []
    for own, own_counts in zip(np.split(pairs, starts), np.split(counts, starts), strict=True):
        top = own[own_counts == own_counts.max()]
        sides = rules.used_items[np.column_stack([top // width % width, top % width])]
        patterns = tuple((a, c, int(own_counts.max())) for a, c in sides.tolist())
        labels.append(Draft(np.unique(sides), patterns=patterns))
    return labels


def by_frequency(members: Members, size: int) -> list[Draft]:
    """LM-PU (Popescul and Ungar): the items that are both frequent here and rare elsewhere."""
    return top_scoring(members, size, members.frequency > 0)


def top_scoring(members: Members, size: int, eligible: np.ndarray) -> list[Draft]:
    """The eligible items of highest f²/F, in f of the cluster's rules and F of all."""
    scores = members.frequency**2 / members.frequency.sum(axis=0)
    labels = []
    for own_scores, own_eligible in zip(scores, eligible, strict=True):
        items = np.flatnonzero(own_eligible)
        best = items[np.argsort(-own_scores[items], kind="stable")[:size]]
        labels.append(Draft(members.rules.used_items[np.sort(best)]))
    return labels
