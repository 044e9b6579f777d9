"""Clusters as a table: a row for each, with the items that go together."""

from collections.abc import Sequence
from typing import Any

from ..clustering.clusters import Clusters
from ..clustering.labels import Labels
from ..clustering.worth import Worth
from ..summaries.clusters import summarise
from .files import FileName, write
from .rules import labels_for
from .table import Table

_ALWAYS = ("cluster", "title", "label", "items", "rules", "typical_rule")
_OWN_FIGURES = ("line_share", "own_value")


def write_bundles(clusters: Clusters, path: FileName, labels: Labels | None = None) -> None:
    """Write a row per cluster, with its title, items and figures.

    Parameters
    ----------
    clusters : Clusters
        The result of `cluster`, or the first part of that of `themes`.
    path : str or Path
        It ends in .csv, .xlsx or .parquet.
    labels : Labels, optional
        By default those of `clusters.label()`.

    Returns
    -------
    None

    Examples
    --------
    >>> import tempfile
    >>> from ruleatlas.core import cluster, mine, read
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write_bundles(cluster(mine(read([["tea", "milk"]] * 5))), f"{folder}/clusters.csv")
    """
    write(bundle_table(clusters, labels_for(clusters, labels), None), path)


def bundle_table(
    clusters: Clusters,
    labels: Labels,
    values: Worth | None,
    names: Sequence[str] = (),
    notes: Sequence[str] = (),
) -> Table:
    summary = summarise(clusters, labels, values)
    columns: dict[str, Sequence[Any]] = {
        "cluster": [one.number for one in summary],
        "name": names,
        "title": [one.title for one in summary],
        "topic": [one.category for one in summary],
        "label": [one.label.leading for one in summary],
        "items": [one.items for one in summary],
        "rules": [one.size for one in summary],
        "transactions": [one.transactions for one in summary],
        "share": [one.share for one in summary],
        **{name: [one.details.get(name) for one in summary] for name in _OWN_FIGURES},
        "value": [one.value for one in summary],
        "typical_rule": [str(one.typical_rule or "") for one in summary],
        "note": notes,
    }
    known = {
        title: cells
        for title, cells in columns.items()
        if title in _ALWAYS or any(cell not in (None, "") for cell in cells)
    }
    return Table.of(f"{clusters.noun}s".capitalize(), known)
