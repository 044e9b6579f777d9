"""Clusters at a glance: topic, label, size and value, in a chosen order."""

from typing import TYPE_CHECKING, Any

from ..clustering.clusters import Clusters
from ..clustering.labels import Labels
from ..clustering.worth import Worth, ranked, worth
from ..taxonomy.topics import topics

if TYPE_CHECKING:
    import pandas as pd


def overview(clusters: Clusters, labels: Labels, rank_by: str = "transactions") -> "pd.DataFrame":
    """One row per cluster, indexed by its number, ranked by transactions, value or rules."""
    import pandas as pd

    values = worth(clusters) if clusters.rules.data.amounts else None
    frame = pd.DataFrame(_columns(clusters, labels, values)).rename_axis("cluster")
    return frame.loc[ranked(clusters, rank_by, values)]


def described(clusters: Clusters, labels: Labels, values: Worth | None) -> list[dict[str, Any]]:
    """Each cluster's facts. The transactions and the value are there only where known."""
    columns = _columns(clusters, labels, values)
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _columns(clusters: Clusters, labels: Labels, values: Worth | None) -> dict[str, list[Any]]:
    columns: dict[str, Any] = {
        "topic": list(topics(clusters, labels)),
        "label": [label.items for label in labels],
        "size": clusters.sizes.tolist(),
    }
    if clusters.rules.has_transactions:
        columns["transactions"] = clusters.coverage.tolist()
    if values:
        columns["value"] = values.values.tolist()
    return columns
