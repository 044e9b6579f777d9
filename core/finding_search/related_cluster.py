"""The cluster that a finding belongs to, though findings are not among the clustered rules."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..clustering.clusters import Clusters
from ..data.itemsets import lengths
from ..data.lookup import item_codes
from ..data.rules import Rule
from ..data.transactions import Transactions
from ..ground.memo import remembered
from ..ground.phrases import counted
from ..statistics.chance import ERROR_RATE, moments, upper_tail
from .finding import Finding

_LEAST_SHARE = 0.1  # of a finding's transactions, for a cluster to be called near
_MOST_MEETINGS = 1 << 34  # of a rule and a transaction; a page cannot wait for more


class Neighbour(NamedTuple):
    cluster: int
    words: str  # what to say before its name


def containing_cluster(clusters: Clusters, finding: Finding | Rule) -> int | None:
    """The cluster of the rules most like it in their items, among those with its rarest item."""
    rules = clusters.rules
    codes = item_codes(rules.data, finding.antecedent + finding.consequent)
    items, groups = rules.distinct.items, clusters.groups[rules.distinct.first_rule]
    shared = np.isin(items, codes).sum(axis=1)
    is_akin = (items == rarest_item(rules.data, finding)).any(axis=1) & (groups >= 0)
    likeness = shared / (lengths(items) + len(codes) - shared) * is_akin
    if not likeness.any():
        return None
    return int(np.bincount(groups[likeness == likeness.max()]).argmax())


def nearest_cluster(clusters: Clusters, finding: Finding) -> Neighbour | None:
    """The cluster that covers the finding's transactions most clearly beyond chance, if any does.

    Large baskets are in many clusters, so chance is reckoned within each basket size.
    """
    rules, data = clusters.rules, clusters.rules.data
    if not len(clusters) or len(rules.distinct.patterns) * len(data) > _MOST_MEETINGS:
        return None
    codes = item_codes(data, finding.antecedent + finding.consequent)
    own = np.flatnonzero(data.holding(np.array(codes)))
    sizes, of_size = np.unique(data.own_sizes[own], return_counts=True)
    by_size = np.column_stack([_covered_of_size(clusters, size) for size in sizes.tolist()])
    shared = _covered(clusters, own)
    chance = moments(np.bincount(data.own_sizes)[sizes], of_size, by_size)
    p_value = np.where(shared >= _LEAST_SHARE * len(own), upper_tail(shared, *chance), 1)
    best = np.lexsort((chance.expected - shared, p_value))[0]
    if p_value[best] * len(clusters) > ERROR_RATE:
        return None
    share = f"{shared[best]:,} of these {counted(len(own), finding.noun)}"
    return Neighbour(int(best), f"In no cluster. The nearest covers {share}: ")


@remembered
def _covered_of_size(clusters: Clusters, size: int) -> np.ndarray:
    return _covered(clusters, np.flatnonzero(clusters.rules.data.own_sizes == size))


def _covered(clusters: Clusters, transactions: np.ndarray) -> np.ndarray:
    """How many of these transactions each cluster covers."""
    rules, once = clusters.rules, np.ones(len(transactions), np.int8)
    covers = replace(rules.covers, transactions=transactions, copies=once)
    group = clusters.groups[rules.distinct.first_rule] + 1  # after the unrelated rules
    return covers.count_any_by_group(rules.distinct.patterns, group, len(clusters) + 1)[1:]


def rarest_item(data: Transactions, finding: Finding | Rule) -> int:
    codes = item_codes(data, finding.antecedent + finding.consequent)
    return codes[data.item_counts[codes].argmin()]
