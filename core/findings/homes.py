"""The cluster that a finding belongs to, though findings are not among the clustered rules."""

import numpy as np

from ..clustering.clusters import Clusters
from ..itemsets import lengths
from ..lookup import item_codes
from ..rules import Rule
from ..transactions import Transactions
from .finding import Finding


def home_cluster(clusters: Clusters, finding: Finding | Rule) -> int | None:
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


def rarest_item(data: Transactions, finding: Finding | Rule) -> int:
    codes = item_codes(data, finding.antecedent + finding.consequent)
    return codes[data.item_counts[codes].argmin()]
