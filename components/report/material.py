"""The results that a report is written from, whether the dashboard or a command made them."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from ...core import Clusters, Labels, Rules, Transactions
from ...core.clustering.worth import Worth, ranked
from ...core.finding_search.finding import noun_for
from ...core.finding_search.search import Findings
from ...core.measures.study import Study
from ...core.pipeline import CLUSTER, LABEL, STUDY, Options, Step
from ...core.pipeline.findings import FINDINGS
from ...core.pipeline.report import ReportSettings
from ...core.pipeline.topics import WORTH
from ...core.taxonomy.topics import Topics, titles, topics
from ..notes import ClusterRemark, RuleRemark

_MOST_CLUSTERS = 12
_ENDINGS = re.compile(r"(?<=.)(?:\.[A-Za-z]\w{0,7})+$")


@dataclass(frozen=True)
class Origin:
    name: str
    file: Path | None  # None for a DataFrame or a list
    file_name: str  # as its owner knows it
    options: Options  # as the user gave them, with a second file by its name
    as_themes: bool
    source: Step  # the one that gave the rules

    @property
    def subject(self) -> str:
        """The name without a file's endings."""
        return _ENDINGS.sub("", self.name).replace("_", " ")

    @property
    def usual_title(self) -> str:
        return f"{self.subject[:1].upper()}{self.subject[1:]}: what goes together"


@dataclass(frozen=True, eq=False)
class Material:
    origin: Origin
    settings: ReportSettings
    source: Rules  # before any filter
    clusters: Clusters
    labels: Labels
    worth: Worth | None
    findings: Findings | None  # None without transactions
    study: Study
    cluster_remarks: Mapping[int, ClusterRemark] = field(default_factory=dict)
    rule_remarks: Mapping[int, RuleRemark] = field(default_factory=dict)  # by row of `source`

    @classmethod
    def gather(
        cls, fetch: Callable[[Step], Any], origin: Origin, settings: ReportSettings
    ) -> "Material":
        source: Rules = fetch(origin.source)
        return cls(
            origin,
            settings,
            source,
            fetch(CLUSTER),
            fetch(LABEL),
            fetch(WORTH) if source.data.amounts else None,
            fetch(FINDINGS) if source.has_transactions else None,
            fetch(STUDY),
        )

    @property
    def data(self) -> Transactions:
        return self.source.data

    @property
    def noun(self) -> str:
        return noun_for(self.data)

    @property
    def group(self) -> str:
        """Only clusters of rules that beat chance are called themes."""
        return "theme" if self.origin.as_themes and self.clusters.rules.beat_chance else "cluster"

    @property
    def leeway(self) -> str:
        """Follows a section's lead, since with a tolerance “rows with a and b” is not literal."""
        text = f" A {self.noun} counts here even if it misses a little of a rule's left side."
        return text if self.source.tolerance else ""

    @cached_property
    def order(self) -> list[int]:
        return ranked(self.clusters, self.settings.rank_by, self.worth)

    @cached_property
    def shown(self) -> list[int]:
        """The leading clusters, and any that the analyst wrote about."""
        order = enumerate(self.order)
        return [
            one for place, one in order if place < _MOST_CLUSTERS or one in self.cluster_remarks
        ]

    @cached_property
    def rest(self) -> list[int]:
        return [one for one in self.order if one not in self.shown]

    def remark(self, cluster: int) -> ClusterRemark:
        return self.cluster_remarks.get(cluster, ClusterRemark())

    @cached_property
    def topics(self) -> Topics:
        return topics(self.clusters, self.labels)

    def title(self, cluster: int) -> str:
        return self.remark(cluster).name or titles(self.clusters, self.labels)[cluster]
