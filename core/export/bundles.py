"""Themes as a list of bundles: a row for each, with the items that go together."""

import numpy as np

from ..clustering.clusters import Clusters
from ..clustering.labels import Labels
from .files import FileName, write
from .table import Table


def write_bundles(clusters: Clusters, path: FileName, labels: Labels | None = None) -> None:
    """Write a row per cluster as .csv, .xlsx or .parquet."""
    write(bundle_table(clusters, clusters.label() if labels is None else labels), path)


def bundle_table(clusters: Clusters, labels: Labels) -> Table:
    rules, numbers = clusters.rules, range(len(clusters))
    columns = {
        "cluster": [one + 1 for one in numbers],
        "label": [label.leading for label in labels],
        "items": [bundle(clusters, one) for one in numbers],
        "rules": clusters.related_sizes.tolist(),
    }
    if rules.has_transactions:
        columns["transactions"] = clusters.coverage.tolist()
        columns["share"] = (clusters.coverage / rules.n).tolist()
    columns["typical_rule"] = [str(rules[medoid]) for medoid in clusters.medoids]
    return Table.of("Bundles", columns)


def bundle(clusters: Clusters, cluster: int) -> tuple[str, ...]:
    """Every item in a cluster's rules, those in the most rules first."""
    rules = clusters.rules
    held = rules.itemsets[rules.itemset[clusters.groups == cluster]]
    items, uses = np.unique(held[held >= 0], return_counts=True)
    return rules.data.names(items[np.argsort(-uses, kind="stable")])
