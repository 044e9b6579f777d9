"""What a report is written from: a run, and what the analyst wrote about its results."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from ...core import Clusters, Labels, Rules, Seasons, Transactions
from ...core.change_detection.change import Changes
from ...core.change_detection.change_search import has_newer_part
from ...core.clustering.worth import Worth
from ...core.data.wording import noun_for
from ...core.finding_search.search import Findings
from ...core.pipeline import CLUSTER, LABEL, Run
from ...core.pipeline.changes import CHANGES, PLACES, SEASONS
from ...core.pipeline.findings import FINDINGS
from ...core.pipeline.report import ReportSettings
from ...core.pipeline.topics import WORTH
from ...core.saving.identity import Sides
from ...core.segment_comparison.places import Places
from ...core.summaries.clusters import ClusteringSummary, summarise
from ...core.tables.drivers import Drivers
from ..notes import ClusterRemark, RuleRemark

_MOST_CLUSTERS = 12
_ENDINGS = re.compile(r"(?<=.)(?:\.[A-Za-z]\w{0,7})+$")


def source_title(run: Run) -> str:
    """The source's name without a file's endings."""
    return _ENDINGS.sub("", run.name).replace("_", " ")


def usual_title(run: Run) -> str:
    subject = source_title(run)
    outcome = run.given.get("outcome")
    question = f"what drives {outcome.partition('=')[0]}" if outcome else "what goes together"
    return f"{subject[:1].upper()}{subject[1:]}: {question}"


class Exhibit(NamedTuple):
    """Something that the analyst added, as its page has it now."""

    kind: str
    title: str
    text: str
    picture: Any  # plain HTML components, a plotly figure, or None
    line: str  # the analyst's
    narrowed_by: tuple[str, ...] = ()  # beyond what narrows the whole report
    is_missing: bool = False


@dataclass(frozen=True, eq=False)
class Report:
    """The same for the dashboard and the command. Results are fetched when first needed."""

    run: Run
    settings: ReportSettings
    cluster_remarks: Mapping[int, ClusterRemark] = field(default_factory=dict)
    rule_remarks: Mapping[Sides, RuleRemark] = field(default_factory=dict)
    exhibits: Sequence[Exhibit] = ()

    @property
    def heading(self) -> str:
        return self.settings.title or usual_title(self.run)

    @cached_property
    def source(self) -> Rules:
        """The rules before any filter."""
        return self.run.fetch(self.run.rules_step)

    @cached_property
    def clusters(self) -> Clusters:
        return self.run.fetch(CLUSTER)

    @cached_property
    def labels(self) -> Labels:
        return self.run.fetch(LABEL)

    @cached_property
    def worth(self) -> Worth | None:
        return self.run.fetch(WORTH) if self.data.amounts else None

    @cached_property
    def findings(self) -> Findings | None:
        return self.run.fetch(FINDINGS) if self.source.has_transactions else None

    @property
    def drivers(self) -> Drivers | None:
        return None if self.findings is None else self.findings.drivers

    @cached_property
    def seasons(self) -> Seasons | None:
        return self.run.fetch(SEASONS) if self.data.times else None

    @cached_property
    def changes(self) -> Changes | None:
        if not (has_newer_part(self.data, self.settings.earlier_files) or self.settings.since):
            return None
        return self.run.fetch(CHANGES, earlier_files=self.settings.earlier_files)

    @cached_property
    def places(self) -> Places | None:
        return self.run.fetch(PLACES) if self.data.places else None

    @cached_property
    def summary(self) -> ClusteringSummary:
        return summarise(self.clusters, self.labels, self.worth)

    @property
    def data(self) -> Transactions:
        return self.source.data

    @property
    def noun(self) -> str:
        return noun_for(self.data)

    @property
    def group(self) -> str:
        return self.clusters.noun

    @property
    def leeway(self) -> str:
        """Follows a section's lead, since with a tolerance “rows with a and b” is not literal."""
        text = f" A {self.noun} counts here even if it misses a little of a rule's left side."
        return text if self.source.tolerance else ""

    @cached_property
    def order(self) -> list[int]:
        wanted, rankings = self.settings.rank_by, self.summary.rankings
        return [
            one.index for one in self.summary.ranked(wanted if wanted in rankings else rankings[0])
        ]

    @cached_property
    def shown(self) -> list[int]:
        """Those with a card: any that the analyst wrote about, and with details the leading."""
        leading = self.order[:_MOST_CLUSTERS] if self.settings.with_details else []
        return [one for one in self.order if one in leading or one in self.cluster_remarks]

    @cached_property
    def rest(self) -> list[int]:
        return [one for one in self.order if one not in self.shown]

    def remark(self, cluster: int) -> ClusterRemark:
        return self.cluster_remarks.get(cluster, ClusterRemark())

    def title(self, cluster: int) -> str:
        return self.remark(cluster).name or self.summary[cluster].title

    @cached_property
    def titles(self) -> list[str]:
        return list(map(self.title, range(len(self.clusters))))
