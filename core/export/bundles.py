"""Themes as a list of bundles: a row for each, with the items that go together."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..clustering.clusters import Clusters
from ..clustering.labels import Labels
from ..clustering.worth import Worth, worth
from ..taxonomy.topics import topics
from .files import FileName, write
from .rules import labels_for
from .table import Table


def write_bundles(clusters: Clusters, path: FileName, labels: Labels | None = None) -> None:
    """Write a row per cluster as .csv, .xlsx or .parquet."""
    labels = labels_for(clusters, labels)
    values = worth(clusters) if clusters.rules.data.amounts else None
    write(bundle_table(clusters, labels, values), path)


def bundle_table(
    clusters: Clusters,
    labels: Labels,
    values: Worth | None,
    names: Sequence[str] = (),
    notes: Sequence[str] = (),
) -> Table:
    rules, numbers = clusters.rules, range(len(clusters))
    texts = {"name": names, "topic": list(topics(clusters, labels))}
    columns: dict[str, Sequence[Any]] = {
        "cluster": [one + 1 for one in numbers],
        **{title: cells for title, cells in texts.items() if any(cells)},
        "label": [label.leading for label in labels],
        "items": [bundle(clusters, one) for one in numbers],
        "rules": clusters.related_sizes.tolist(),
    }
    if rules.has_transactions:
        columns["transactions"] = clusters.coverage.tolist()
        columns["share"] = (clusters.coverage / rules.n).tolist()
    if values:
        columns["value"] = values.values.tolist()
    columns["typical_rule"] = [str(rules[medoid]) for medoid in clusters.medoids]
    return Table.of("Bundles", columns | ({"note": notes} if any(notes) else {}))


def bundle(clusters: Clusters, cluster: int) -> tuple[str, ...]:
    """Every item in a cluster's rules, those in the most rules first."""
    rules = clusters.rules
    held = rules.itemsets[rules.itemset[clusters.groups == cluster]]
    items, uses = np.unique(held[held >= 0], return_counts=True)
    return rules.data.names(items[np.argsort(-uses, kind="stable")])
