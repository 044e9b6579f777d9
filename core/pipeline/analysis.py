"""From rules, wherever they came from, to clusters and measures."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ..clustering.algorithms import ALGORITHMS
from ..clustering.clusters import Clusters
from ..clustering.comparison import CompareSettings, compare
from ..clustering.labels import LabelSettings
from ..clustering.partitioning import ClusterSettings, partition
from ..data.rules import Rules
from ..ground.settings import setting, titles
from ..ground.signatures import takes
from ..measures.correlation import correlate
from ..measures.settings import ClusterStudySettings, CorrelationSettings, StudySettings
from ..measures.study import study, study_cluster
from ..saving.clusters import restore_clusters, restore_selection
from ..selection.funnel import SelectionSettings, select
from ..tables.outcome import OutcomeSettings
from ..tables.profiles import profiles
from ..theme_search.search import find_themes
from . import imported, objects, saved
from .mining import MINE
from .step import Fork, Step


class Grouping(NamedTuple):
    """An algorithm that groups the data first, and lets the rules follow."""

    label: str
    group: Callable[[Rules, "GroupingSettings"], Clusters]


GROUPINGS: dict[str, Grouping] = {
    "themes": Grouping(
        "Themes of items", lambda rules, given: find_themes(rules, given.k, given.earlier_themes)
    ),
    "profiles": Grouping(
        "Profiles of rows", lambda rules, given: profiles(rules, given.k, given.outcome)
    ),
}
ALGORITHM_NAMES = {key: one.label for key, one in GROUPINGS.items()} | titles(ALGORITHMS.values())


@dataclass(frozen=True)
class GroupingSettings(OutcomeSettings, ClusterSettings):
    algorithm: str = setting(
        str,
        "pam",
        "Algorithm",
        "How rules are grouped. Themes groups the items of baskets, and profiles the rows of a "
        "table; the rules follow. Communities finds its own number of clusters.",
        choices=ALGORITHM_NAMES,
    )
    earlier_themes: str | None = setting(
        Path,
        None,
        "Earlier themes",
        "What `cluster --json` printed for an earlier export. The themes then start from those, "
        "and keep their numbers and places.",
        of_dataset=True,
    )


def takes_k(algorithm: str) -> bool:
    return algorithm in GROUPINGS or ALGORITHMS[algorithm].takes_k


@takes(GroupingSettings)
def cluster(rules: Rules, settings: GroupingSettings) -> Clusters:
    """Cluster exactly the rules given.

    Parameters
    ----------
    rules : Rules
        The result of `mine`, `select` or `read_rules`.

    Returns
    -------
    Clusters
        Each rule's cluster. Its `label` method names the clusters.

    Examples
    --------
    >>> from ruleatlas.core import mine, read
    >>> cluster(mine(read([["tea", "milk"], ["nails", "saw"]] * 5)), k=2)
    <Clusters: 2 of 4 rules, by pam>
    """
    if settings.algorithm in GROUPINGS:
        return GROUPINGS[settings.algorithm].group(rules, settings)
    return partition(rules, settings)


RULES = Fork(MINE, saved.RULE_SOURCES | objects.RULE_SOURCES | imported.RULE_SOURCES)
SELECT = Step("select", RULES, SelectionSettings, select, restore=restore_selection)
CLUSTER = Step(
    "cluster", SELECT, GroupingSettings, cluster, lambda got: got.choices, restore_clusters
)
LABEL = Step("label", CLUSTER, LabelSettings, Clusters.label, lambda got: {"labels": got.method})
COMPARE = Step("compare", SELECT, CompareSettings, compare)
CORRELATE = Step("correlate", SELECT, CorrelationSettings, correlate)
STUDY = Step("study", SELECT, StudySettings, study)
STUDY_MINED = Step("study-mined", RULES, StudySettings, study)
STUDY_CLUSTER = Step("study-cluster", CLUSTER, ClusterStudySettings, study_cluster)

LAST_STEPS = (LABEL, COMPARE, CORRELATE, STUDY, STUDY_MINED, STUDY_CLUSTER)
