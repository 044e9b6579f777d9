"""A clustering of rules, and what a reader should know about it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from ..data.itemsets import renumbering
from ..data.rules import Rules
from ..ground.hooks import Plotted
from ..ground.memo import remembered
from ..ground.signatures import takes
from .cluster_rules import ClusterRules
from .labels import Label, Labels, LabelSettings, Scored, label_members
from .linkage import Dendrogram

WEAK_SILHOUETTE = 0.15
SWALLOWING_SHARE = 0.5
MAX_FAR_SHARE = 0.1  # the share of rules that may have nothing in common with a medoid


@dataclass(frozen=True, eq=False, repr=False)
class Clusters(Plotted):
    """Groups of rules, numbered from 0, the one that covers the most transactions first.

    Attributes
    ----------
    rules : Rules
        All the rules that were clustered.
    assignments : numpy.ndarray
        Each rule's cluster. As in the paper, an unrelated rule has one too.
    groups : numpy.ndarray
        The same as a reader sees it: an unrelated rule has -1.
    sizes : numpy.ndarray
        Each cluster's number of rules, without the unrelated ones.
    medoids : numpy.ndarray
        The row of each cluster's most typical rule, or -1 for a theme without rules.
    coverage : numpy.ndarray
        The number of transactions that hold one of a cluster's rules; 0 if unknown.
    silhouette : float
        How well the clusters are separated, from -1 to 1; nan where it does not apply.
    exact : bool
        False where a sample was clustered and the other rules were assigned.

    Examples
    --------
    >>> from ruleatlas.core import cluster, mine, read
    >>> cluster(mine(read([["tea", "milk"], ["nails", "saw"]] * 5)), k=2).sizes.tolist()
    [2, 2]
    """

    # Whether the paper's figures of quality apply, which keep the unrelated rules in clusters.
    follows_paper: ClassVar[bool] = True
    noun: ClassVar[str] = "cluster"

    rules: Rules
    algorithm: str
    similarity: str
    assignments: np.ndarray
    to_medoid: np.ndarray  # each rule's similarity to its cluster's medoid
    unrelated: np.ndarray  # a mask of the rules that share nothing with any medoid
    medoids: np.ndarray
    coverage: np.ndarray
    silhouette: float
    mean_similarity: np.ndarray  # between the rules of each two clusters
    tree: Dendrogram | None = None  # how linkage would go on to merge the clusters
    resolution: float | None = None  # of communities
    exact: bool = True
    notices: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.medoids)

    def __repr__(self) -> str:
        return f"<Clusters: {len(self)} of {len(self.rules):,} rules, by {self.algorithm}>"

    @cached_property
    def groups(self) -> np.ndarray:
        return np.where(self.unrelated, -1, self.assignments)

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.assignments[~self.unrelated], minlength=len(self))

    @property
    def cost(self) -> float:
        """The sum of the rules' distances to their medoids."""
        return float(len(self.rules) - self.to_medoid.sum())

    @property
    def far_from_medoid(self) -> int:
        """How many rules share nothing with the medoid of their own cluster."""
        return int(np.count_nonzero(self.to_medoid == 0))

    @property
    def choices(self) -> dict[str, Any]:
        """The settings that give these clusters again."""
        grain = {"resolution": self.resolution} if self.resolution else {"k": len(self) or None}
        return {"algorithm": self.algorithm, "similarity": self.similarity, **grain}

    @property
    def own_titles(self) -> tuple[str, ...]:
        """The titles that the algorithm gave. Without any, titles are made from the labels."""
        return ()

    @remembered
    def members(self, cluster: int) -> Rules:
        """A cluster's rules, without the unrelated ones."""
        return self.rules.take(self.groups == cluster)

    def item_codes(self, cluster: int) -> np.ndarray:
        """The items of a cluster, the leading ones first: here, those in most of its rules."""
        uses = self.item_uses(cluster)
        items = np.flatnonzero(uses)
        return items[np.argsort(-uses[items], kind="stable")]

    def item_uses(self, cluster: int) -> np.ndarray:
        """For each item of the data, how many of a cluster's rules hold it."""
        uses = np.zeros(len(self.rules.data.items), np.int64)
        if self.sizes[cluster]:
            row = np.count_nonzero(self.sizes[:cluster])
            uses[self.rules.used_items] = self._shown.frequency[row]
        return uses

    def holding_rules(self, cluster: int) -> np.ndarray:
        """A mask of the transactions that hold all items of one of a cluster's rules."""
        distinct = self.rules.distinct
        is_own = self.groups[distinct.first_rule] == cluster
        return self.rules.covers.holding_any(distinct.patterns[is_own])

    def covered(self, cluster: int) -> np.ndarray:
        """A mask of the transactions that `coverage` counts."""
        return self.holding_rules(cluster)

    def details(self, cluster: int) -> dict[str, Any]:
        """What else the algorithm knows of a cluster, as plain values for JSON and frames."""
        return {}

    @takes(LabelSettings)
    def label(self, settings: LabelSettings) -> Labels:
        """Name each cluster by a few items of its rules.

        Parameters
        ----------

        Returns
        -------
        Labels
            One label per cluster, and figures of their quality.

        Examples
        --------
        >>> from ruleatlas.core import cluster, mine, read
        >>> cluster(mine(read([["tea", "milk"]] * 5)), k=1).label("medoid")[0].items
        ('milk', 'tea')
        """
        labels = label_members(self._shown, settings)
        if self.follows_paper and self.unrelated.any():
            whole = Scored.of(self._whole, labels.method, settings.label_size)
            figures: dict[str, Any] = whole.figures | {"weighted_identification": whole.by_rules}
            labels = replace(labels, **figures)
        of_rules = iter(labels)
        each = (
            next(of_rules) if size else self._label_by_items(one, settings.label_size)
            for one, size in enumerate(self.sizes)
        )
        return replace(labels, labels=tuple(each))

    def _label_by_items(self, cluster: int, size: int) -> Label:
        leading = self.rules.data.names(self.item_codes(cluster)[:size])
        return Label(tuple(sorted(leading)), leading, np.nan, np.nan, None)

    @cached_property
    def _shown(self) -> ClusterRules:
        """The clusters that have rules, without the unrelated ones."""
        number = renumbering(np.flatnonzero(self.sizes), len(self))
        return ClusterRules(self.rules, number[self.groups].astype(np.int64))

    @cached_property
    def _whole(self) -> ClusterRules:
        return ClusterRules(self.rules, self.assignments)

    def cautions(self) -> Iterator[str]:
        """Say where the clusters deserve less trust than their labels suggest."""
        # A rule alone in its cluster scores 0, which says nothing against the others.
        assigned = np.bincount(self.assignments)
        if self.silhouette * len(self.rules) < WEAK_SILHOUETTE * assigned[assigned > 1].sum():
            yield (
                f"These clusters are weak (silhouette {self.silhouette:.2f}): many rules are "
                "nearly as close to another cluster as to their own."
            )
        if len(self) > 2 and (share := self.sizes.max() / len(self.rules)) > SWALLOWING_SHARE:
            remedy = "More clusters" if self.algorithm == "pam" else "PAM"
            yield (
                f"Cluster {self.sizes.argmax() + 1} swallows {share:.0%} of the rules. "
                f"{remedy} may split them more evenly."
            )
        if self.resolution is None and self.far_from_medoid > MAX_FAR_SHARE * len(self.rules):
            yield (
                f"{self.far_from_medoid:,} of {len(self.rules):,} rules share no "
                f"{self.similarity} with their medoid, the most typical rule of their cluster."
            )
