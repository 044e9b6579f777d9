"""From rules, wherever they came from, to clusters and measures."""

from ..clustering.clusters import Clusters
from ..clustering.comparison import CompareSettings, compare
from ..clustering.labels import LabelSettings
from ..clustering.partitioning import ClusterSettings, cluster
from ..measures.correlation import correlate
from ..measures.settings import ClusterStudySettings, CorrelationSettings, StudySettings
from ..measures.study import study, study_cluster
from ..selection.funnel import SelectionSettings, select
from . import imported, objects, saved
from .mining import MINE
from .step import Fork, Options, Step


def _cluster_choices(clusters: Clusters) -> Options:
    grain = (
        {"resolution": clusters.resolution} if clusters.resolution else {"k": len(clusters) or None}
    )
    return {"algorithm": clusters.algorithm, "similarity": clusters.similarity, **grain}


RULES = Fork(MINE, saved.RULE_SOURCES | objects.RULE_SOURCES | imported.RULE_SOURCES)
SELECT = Step("select", RULES, SelectionSettings, select)
CLUSTER = Step("cluster", SELECT, ClusterSettings, cluster, _cluster_choices)
LABEL = Step("label", CLUSTER, LabelSettings, Clusters.label, lambda got: {"labels": got.method})
COMPARE = Step("compare", SELECT, CompareSettings, compare)
CORRELATE = Step("correlate", SELECT, CorrelationSettings, correlate)
STUDY = Step("study", SELECT, StudySettings, study)
STUDY_MINED = Step("study-mined", RULES, StudySettings, study)
STUDY_CLUSTER = Step("study-cluster", CLUSTER, ClusterStudySettings, study_cluster)

LAST_STEPS = (LABEL, COMPARE, CORRELATE, STUDY, STUDY_MINED, STUDY_CLUSTER)
