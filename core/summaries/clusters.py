"""What a reader is told of clusters. Page, report, command and export only format these."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ..clustering.clusters import Clusters
from ..clustering.labels import Label, Labels
from ..clustering.worth import RANKINGS, Worth, worth
from ..data.rules import Rule
from ..ground.errors import SettingError
from ..ground.memo import remembered
from ..ground.notices import Caution, NothingBeatsChance, of_type
from ..taxonomy.topics import titles, topics
from ..theme_search.themes import ItemThemes

if TYPE_CHECKING:
    import pandas as pd

_WEAK_PAIRS = "No single rule beats chance. These themes rest on many weak pairs taken together."


@dataclass(frozen=True)
class ClusterSummary:
    """One cluster. Every figure is of the rules shown, so without the unrelated ones."""

    index: int  # from 0; readers see `number`
    title: str
    category: str  # the categories that cover its label, or the words that its items share
    label: Label
    items: tuple[str, ...]  # all of them, the leading ones first
    size: int  # its rules
    rule: Rule | None  # the one that its label stands for
    typical_rule: Rule | None
    transactions: int | None  # None for rules that came without them
    share: float | None  # of all transactions
    value: float | None  # the whole amounts of the transactions that hold one of its rules
    details: dict[str, Any]  # what only its algorithm knows

    @property
    def number(self) -> int:
        return self.index + 1

    def fields(self) -> dict[str, Any]:
        """Plain values under their public names. A figure that is unknown is left out."""
        figures = {"transactions": self.transactions, "value": self.value}
        return {
            "title": self.title,
            "topic": self.category,
            "label": self.label.items,
            "size": self.size,
            **{name: figure for name, figure in figures.items() if figure is not None},
            "items": self.items,
            **self.details,
        }


@dataclass(frozen=True)
class ClusteringSummary:
    """All the clusters, by their index."""

    noun: str  # "cluster", "theme" or "profile"
    clusters: tuple[ClusterSummary, ...]
    unrelated: int  # the rules that are in none
    warnings: tuple[str, ...]
    worth: Worth | None
    rankings: tuple[str, ...]  # those of `RANKINGS` that the data allows

    def __len__(self) -> int:
        return len(self.clusters)

    def __getitem__(self, index: int) -> ClusterSummary:
        return self.clusters[index]

    def __iter__(self) -> Iterator[ClusterSummary]:
        return iter(self.clusters)

    def merits(self, by: str) -> list[float]:
        """What each cluster is ranked by. Without transactions, size stands in for them."""
        if by not in RANKINGS:
            raise SettingError(f"rank_by must be one of {', '.join(RANKINGS)}, not {by!r}.")
        if by == "value":
            if self.worth is None:
                raise SettingError(Worth.MISSING)
            return [one.details.get("own_value", one.value) or 0.0 for one in self]
        return [one.size if by == "rules" else one.transactions or one.size for one in self]

    def ranked(self, by: str) -> list[ClusterSummary]:
        """The clusters, the highest first."""
        return [self[one] for one in np.argsort(np.negative(self.merits(by)), kind="stable")]


def summarise(clusters: Clusters, labels: Labels, values: Worth | None = None) -> ClusteringSummary:
    """`values` spares adding up the amounts, where a step has done so already."""
    return _summarised(clusters, labels, values or _worth_if_known(clusters))


@remembered
def _worth_if_known(clusters: Clusters) -> Worth | None:
    return worth(clusters) if clusters.rules.data.amounts else None


@remembered
def _summarised(clusters: Clusters, labels: Labels, values: Worth | None) -> ClusteringSummary:
    rules, names, categories = clusters.rules, titles(clusters, labels), topics(clusters, labels)

    def of_cluster(one: int, label: Label) -> ClusterSummary:
        covered = int(clusters.coverage[one]) if rules.has_transactions else None
        return ClusterSummary(
            index=one,
            title=names[one],
            category=categories[one],
            label=label,
            items=rules.data.names(clusters.item_codes(one)),
            size=int(clusters.sizes[one]),
            rule=None if label.rule is None else rules[label.rule],
            typical_rule=rules[clusters.medoids[one]] if clusters.medoids[one] >= 0 else None,
            transactions=covered,
            share=None if covered is None else covered / rules.n,
            value=float(values.values[one]) if values else None,
            details=clusters.details(one),
        )

    doubts = (*_rule_cautions(clusters), *clusters.notices, *labels.notices)
    allowed = {"transactions": rules.has_transactions, "value": values, "rules": True}
    return ClusteringSummary(
        noun=clusters.noun,
        clusters=tuple(of_cluster(*entry) for entry in enumerate(labels)),
        unrelated=int(clusters.unrelated.sum()),
        warnings=tuple(dict.fromkeys([*doubts, *clusters.cautions()])),
        worth=values,
        rankings=tuple(key for key in RANKINGS if allowed[key]),
    )


def _rule_cautions(clusters: Clusters) -> list[str]:
    """Themes are tested as wholes, so they can hold where none of their rules does."""
    cautions = of_type(clusters.rules.notices, Caution)
    if not (isinstance(clusters, ItemThemes) and len(clusters)):
        return cautions
    return [_WEAK_PAIRS if isinstance(one, NothingBeatsChance) else one for one in cautions]


def overview(clusters: Clusters, labels: Labels, rank_by: str = "transactions") -> "pd.DataFrame":
    """A table of the clusters, with the figures that the dashboard shows.

    Parameters
    ----------
    clusters : Clusters
        The result of `cluster`, or the first part of that of `themes`.
    labels : Labels
        Their labels.
    rank_by : {"transactions", "value", "rules"}
        The order of the rows.

    Returns
    -------
    pandas.DataFrame
        One row per cluster, indexed by its number from 0: `title`, `topic`, `label`, `size`,
        `items` and, where known, `transactions` and `value`. Themes add their own figures.

    Examples
    --------
    >>> from ruleatlas.core import cluster, mine, read
    >>> clusters = cluster(mine(read([["tea", "milk"]] * 5)), k=1)
    >>> overview(clusters, clusters.label()).loc[0, "title"]
    'milk and tea'
    """
    import pandas as pd

    rows = {one.index: one.fields() for one in summarise(clusters, labels).ranked(rank_by)}
    columns = None if rows else ["title", "topic", "label", "size", "transactions", "items"]
    return pd.DataFrame(list(rows.values()), list(rows), columns).rename_axis("cluster")
