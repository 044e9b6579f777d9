"""What the parts of the Clusters page know about each cluster."""

from collections import Counter

import numpy as np
from dash import html

from ....core import Clusters, Labels
from ....core.figures.style import cluster_colour
from ....core.pipeline.topics import WORTH
from ....core.summaries.clusters import summarise
from ....core.taxonomy.topics import spoken, topics
from ....core.theme_search.themes import ItemThemes
from ...analysis import Analysis
from ...notes import ClusterRemark, cluster_remarks, rule_remarks


class Facts:
    """Cluster -1 is the unrelated rules."""

    def __init__(self, analysis: Analysis, clusters: Clusters, labels: Labels) -> None:
        self.analysis, self.view = analysis, analysis.view
        self.clusters, self.labels = clusters, labels
        self.themes = clusters if isinstance(clusters, ItemThemes) else None
        self.worth = analysis.fetch(WORTH) if clusters.rules.data.amounts else None
        self.summary = summarise(clusters, labels, self.worth)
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

        wanted, rankings = self.view["rank_by"], self.summary.rankings
        self.rank_by = wanted if wanted in rankings else rankings[0]
        self.order = [one.index for one in self.summary.ranked(self.rank_by)]
        if self.summary.unrelated:
            self.order.append(-1)
        merits = np.maximum(self.summary.merits(self.rank_by), 0)
        self.lengths = merits / (merits.max(initial=0) or 1)

    def size(self, cluster: int) -> int:
        return self.summary[cluster].size if cluster >= 0 else self.summary.unrelated

    def remark(self, cluster: int) -> ClusterRemark:
        return self.remarks.get(cluster, ClusterRemark())

    def title(self, cluster: int) -> str:
        if cluster < 0:
            return "Unrelated"
        given = spoken(self.level.labels[cluster]) if self.level else self.summary[cluster].title
        return self.remark(cluster).name or given

    def link(self, cluster: int | None, subtheme: int | None = None, item: str = "") -> str:
        """The address that opens something, and closes whatever lies within it."""
        numbers = (None if one is None else one + 1 for one in (cluster, subtheme))
        opened = dict(zip(("cluster", "subtheme"), numbers, strict=True))
        return self.view.link(**opened, map_item=item or None, find=None)

    def bar(self, cluster: int, text: str | html.B, counts: list[str]) -> html.P:
        """A cluster's figures, over a bar of what it is ranked by."""
        length = self.lengths[cluster] if cluster >= 0 else 0
        style = {"--reach": f"{length:.1%}", "--fill": cluster_colour(cluster)}
        size = html.Span(" · ".join(counts), className="size")
        return html.P([text, size], className="reach", style=style)
