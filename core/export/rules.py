"""Rules as a table or a file."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from ..clustering.clusters import Clusters
from ..clustering.labels import Labels
from ..data.formulas.catalogue import USUAL, checked
from ..data.rules import Rules
from ..ground.errors import InputError
from ..selection.ordering import ordered
from ..taxonomy.topics import topics
from .files import RULE_FORMATS, FileName, format_of, save, table_blocks
from .pmml import pmml_blocks
from .table import Column, Table

Columns = Mapping[str, Column]


def write_rules(
    source: Rules | Clusters,
    path: FileName,
    measures: Iterable[str] = USUAL,
    labels: Labels | None = None,
) -> None:
    """Write rules to a file for other programs.

    Parameters
    ----------
    source : Rules or Clusters
        Clusters add each rule's cluster and its label.
    path : path
        Its ending chooses the format: .csv, .xlsx, .parquet or .pmml.
    measures : names of measures, optional
        The columns that follow the counts.
    labels : Labels, optional
        The clusters' labels, if not the default ones.

    Returns
    -------
    None
        An earlier file of that name is replaced only once the new one is whole.

    Examples
    --------
    >>> from tempfile import mkdtemp
    >>> from ruleatlas.core import mine, read
    >>> write_rules(mine(read([["tea", "jam"]])), path := mkdtemp() + "/rules.csv", ["lift"])
    >>> open(path).read().split()[:2]
    ['antecedent,consequent,n,n_a,n_b,n_ab,lift', '"jam","tea",1,1,1,1,1']
    """
    ending = format_of(path, RULE_FORMATS)
    if isinstance(source, Rules):
        return save(rule_blocks(source, ending, measures, {}), path)
    if not isinstance(source, Clusters):
        raise InputError(f"Give the result of mine or cluster, not {type(source).__name__}.")
    columns = cluster_columns(source, labels_for(source, labels))
    save(rule_blocks(source.rules, ending, measures, columns), path)


def labels_for(clusters: Clusters, given: Labels | None) -> Labels:
    if not isinstance(clusters, Clusters):
        raise InputError(f"Give the result of cluster, not {type(clusters).__name__}.")
    if given is None:
        return clusters.label()
    if not (isinstance(given, Labels) and _belong(given, clusters)):
        raise InputError("These are not these clusters' labels. Get them with clusters.label.")
    return given


def _belong(labels: Labels, clusters: Clusters) -> bool:
    """Each label names a rule of its own cluster, if that has any."""
    groups = clusters.groups
    return len(labels) == len(clusters) and all(
        not size if label.rule is None else label.rule < len(groups) and groups[label.rule] == one
        for one, (label, size) in enumerate(zip(labels, clusters.sizes, strict=True))
    )


def rule_blocks(
    rules: Rules, ending: str, measures: Iterable[str], more: Columns, sort: str | None = None
) -> Iterator[bytes]:
    """PMML has no place for chosen measures, more columns or an order."""
    if ending == "pmml":
        return pmml_blocks(rules)
    table = rule_table(rules, measures, more)
    return table_blocks(table.in_order(ordered(rules, sort)) if sort else table, ending)


def rule_table(rules: Rules, measures: Iterable[str], more: Columns) -> Table:
    def side(rows: np.ndarray) -> Column:
        return Column(lambda part: rules.itemsets[rows[part]], rules.data.items)

    counts = {
        "n": np.broadcast_to(rules.n, len(rules)),
        "n_a": rules.n_a,
        "n_b": rules.n_b,
        "n_ab": rules.n_ab,
    }
    keys = map(checked, [measures] if isinstance(measures, str) else measures)
    columns = {
        "antecedent": side(rules.antecedent),
        "consequent": side(rules.consequent),
        **{name: Column(values.__getitem__) for name, values in counts.items()},
        **{key: Column(partial(rules.measure, key)) for key in keys if key != "count"},  # n_ab
        **more,
    }
    return Table("Rules", len(rules), columns)


def cluster_columns(
    clusters: Clusters, labels: Labels, names: Sequence[str] = ()
) -> dict[str, Column]:
    """Clusters are numbered from 1, as on the page. Unrelated rules have 0 and no label."""
    numbers = clusters.groups + 1

    def by_rule(cells: Sequence[Any]) -> Column:
        column = Column.of(cells)
        codes = column.read(slice(None))
        return Column(lambda part: codes[numbers[part]], column.names)

    texts = {"topic": list(topics(clusters, labels)), "name": names}
    return {
        "cluster": Column(numbers.__getitem__),
        "label": by_rule([(), *(label.leading for label in labels)]),
        **{title: by_rule(["", *cells]) for title, cells in texts.items() if any(cells)},
    }
