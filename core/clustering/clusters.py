"""A clustering of rules, and what a reader should know about it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..data.rules import Rules
from ..ground.memo import remembered
from ..ground.signatures import takes
from .cluster_rules import ClusterRules
from .labels import Labels, LabelSettings, label_members
from .linkage import Dendrogram

WEAK_SILHOUETTE = 0.15
SWALLOWING_SHARE = 0.5
MAX_FAR_SHARE = 0.1  # the share of rules that may have nothing in common with a medoid


@dataclass(frozen=True, eq=False, repr=False)
class Clusters:
    """Clusters are numbered from 0, the one that covers the most transactions first."""

    rules: Rules
    algorithm: str
    similarity: str
    assignments: np.ndarray  # each rule's cluster
    to_medoid: np.ndarray  # each rule's similarity to its cluster's medoid
    unrelated: np.ndarray  # orphans: in a cluster, though they share nothing with any medoid
    medoids: np.ndarray  # each cluster's most central rule
    coverage: np.ndarray  # the transactions that hold one of a cluster's rules; 0 if unknown
    silhouette: float  # the mean over rules; nan with fewer than two clusters
    mean_similarity: np.ndarray  # between the rules of each two clusters
    tree: Dendrogram | None = None  # how linkage would go on to merge the clusters
    resolution: float | None = None  # of communities
    exact: bool = True  # False where a sample was clustered and the other rules were assigned
    notices: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.medoids)

    def __repr__(self) -> str:
        return f"<Clusters: {len(self)} of {len(self.rules):,} rules, by {self.algorithm}>"

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.assignments, minlength=len(self))

    @cached_property
    def groups(self) -> np.ndarray:
        """`assignments` as a reader should see them, with the unrelated rules apart as -1."""
        return np.where(self.unrelated, -1, self.assignments)

    @cached_property
    def related_sizes(self) -> np.ndarray:
        return np.bincount(self.assignments[~self.unrelated], minlength=len(self))

    @property
    def cost(self) -> float:
        """The sum of the rules' distances to their medoids."""
        return float(len(self.rules) - self.to_medoid.sum())

    @property
    def far_from_medoid(self) -> int:
        """How many rules share nothing with the medoid of their own cluster."""
        return int(np.count_nonzero(self.to_medoid == 0))

    @remembered
    def members(self, cluster: int) -> Rules:
        """A cluster's rules, without the unrelated ones."""
        return self.rules.take(self.groups == cluster)

    @takes(LabelSettings)
    def label(self, settings: LabelSettings) -> Labels:
        """Name each cluster by a few items. By default the method is the one the paper advises."""
        return label_members(self._members, settings)

    @cached_property
    def _members(self) -> ClusterRules:
        return ClusterRules(self.rules, self.assignments)

    def cautions(self) -> Iterator[str]:
        """Say where the clusters deserve less trust than their labels suggest."""
        # A rule alone in its cluster scores 0, which says nothing against the others.
        if self.silhouette * len(self.rules) < WEAK_SILHOUETTE * self.sizes[self.sizes > 1].sum():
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
