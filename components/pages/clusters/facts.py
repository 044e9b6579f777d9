"""What the parts of the Clusters page know about each cluster."""

from collections import Counter

import numpy as np

from ....core import Clusters, Labels
from ....core.clustering.worth import Worth, merits, ranked, rankings
from ....core.pipeline.topics import WORTH
from ....core.taxonomy.topics import spoken, titles, topics
from ...analysis import Analysis
from ...notes import ClusterRemark, cluster_remarks, rule_remarks


class Facts:
    """Cluster -1 is the unrelated rules."""

    def __init__(self, analysis: Analysis, clusters: Clusters, labels: Labels) -> None:
        self.analysis, self.view, self.clusters, self.labels = (
            analysis,
            analysis.view,
            clusters,
            labels,
        )
        self.worth: Worth | None = analysis.fetch(WORTH) if clusters.rules.data.amounts else None
        self.topics = topics(clusters, labels)
        self.level = next(
            (level for level in self.topics.levels if level.name == self.view["topic_level"]), None
        )
        self.remarks = cluster_remarks(analysis, clusters)
        self.stars = Counter(
            int(clusters.groups[row])
            for row, remark in rule_remarks(analysis, clusters.rules).items()
            if remark.is_starred
        )

        self.rankings = rankings(clusters)
        wanted = self.view["rank_by"]
        self.rank_by = wanted if wanted in self.rankings else self.rankings[0]
        self.order = ranked(clusters, self.rank_by, self.worth) + [-1] * bool(self.size(-1))
        merit = np.maximum(merits(clusters, self.rank_by, self.worth), 0)
        self.lengths = merit / (merit.max() or 1)

    def size(self, cluster: int) -> int:
        sizes = self.clusters.related_sizes
        return int(sizes[cluster] if cluster >= 0 else len(self.clusters.rules) - sizes.sum())

    def remark(self, cluster: int) -> ClusterRemark:
        return self.remarks.get(cluster, ClusterRemark())

    def topic(self, cluster: int) -> str:
        return spoken(self.level.labels[cluster]) if self.level else self.topics[cluster]

    def title(self, cluster: int) -> str:
        if cluster < 0:
            return "Unrelated"
        given = self.topic(cluster) if self.level else titles(self.clusters, self.labels)[cluster]
        return self.remark(cluster).name or given
