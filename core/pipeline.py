"""The steps from a file to labelled clusters, and the defaults that make them give themes.

Each step is a pure function of the step before it and of its own settings, so the command line
runs them in a row and the dashboard caches each one.
"""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from .clustering.clusters import Clusters
from .clustering.comparison import CompareSettings, compare
from .clustering.labels import Labels, LabelSettings
from .clustering.partitioning import ClusterSettings, cluster
from .errors import SettingError
from .measures.correlation import correlate
from .measures.settings import ClusterStudySettings, CorrelationSettings, StudySettings
from .measures.study import study, study_cluster
from .mining.miner import mine
from .mining.settings import MiningSettings
from .reading import ReadSettings, read
from .selection.funnel import SelectionSettings, select
from .settings import Setting, Settings
from .transactions import Transactions

Options = Mapping[str, Any]  # setting name → value, for any number of steps


@dataclass(frozen=True)
class Step:
    name: str
    source: "Step | None"
    settings: type[Settings]
    function: Callable[..., Any]

    @property
    def chain(self) -> "tuple[Step, ...]":
        """The steps that lead here, and this one."""
        return (*self.source.chain, self) if self.source else (self,)

    def arguments(self, options: Options) -> dict[str, Any]:
        """This step's settings, checked, with defaults for those not among the options."""
        return asdict(
            self.settings(**{name: options.get(name) for name in self.settings.declared()})
        )

    def run(self, source: Any, options: Options) -> Any:
        return self.function(source, **self.arguments(options))

    def run_chain(self, data: Transactions, options: Options) -> list[Any]:
        """The result of each step in `chain`, starting with the data that was read."""
        results = [data]
        for step in self.chain[1:]:
            results.append(step.run(results[-1], options))
        return results


READ = Step("read", None, ReadSettings, read)
MINE = Step("mine", READ, MiningSettings, mine)
SELECT = Step("select", MINE, SelectionSettings, select)
CLUSTER = Step("cluster", SELECT, ClusterSettings, cluster)
LABEL = Step("label", CLUSTER, LabelSettings, Clusters.label)
COMPARE = Step("compare", SELECT, CompareSettings, compare)
CORRELATE = Step("correlate", SELECT, CorrelationSettings, correlate)
STUDY = Step("study", SELECT, StudySettings, study)
STUDY_MINED = Step("study-mined", MINE, StudySettings, study)
STUDY_CLUSTER = Step("study-cluster", CLUSTER, ClusterStudySettings, study_cluster)

STEPS = {
    step.name: step
    for last in (LABEL, COMPARE, CORRELATE, STUDY, STUDY_MINED, STUDY_CLUSTER)
    for step in last.chain
}
SETTINGS: dict[str, Setting] = {
    name: declared for step in STEPS.values() for name, declared in step.settings.declared().items()
}


def with_theme_defaults(options: Options, data: Transactions) -> dict[str, Any]:
    """Themes are the ordinary steps with other defaults: sound, varied rules, named apart.

    On tables most rules share an item, so communities are loose there and PAM does better.
    """
    by_medoids = data.is_tabular or options.get("k") is not None
    return {
        "sound": True,
        "merge_mirrors": True,
        "variety": True,
        "algorithm": "pam" if by_medoids else "communities",
        "labels": "distinctive",
        **options,
    }


class Themes(NamedTuple):
    clusters: Clusters
    labels: Labels


def themes(data: Transactions, **options: Any) -> Themes:
    """Labelled clusters of the rules that beat chance. It takes the settings of every step."""
    steps = LABEL.chain[1:]
    if unknown := set(options).difference(*(step.settings.declared() for step in steps)):
        raise SettingError(f"themes has no setting {', '.join(sorted(unknown))}.")
    *_, clusters, labels = LABEL.run_chain(data, with_theme_defaults(options, data))
    return Themes(clusters, labels)
