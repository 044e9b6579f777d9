"""The paper's experiment: every algorithm, similarity, k and labelling method."""

from dataclasses import dataclass
from itertools import product
from statistics import fmean
from typing import Any

from ..data.rules import Rules
from ..ground.remote_tasks import spread
from ..ground.settings import Settings, setting, titles
from ..ground.signatures import takes
from .algorithms import ALGORITHMS
from .cluster_rules import ClusterRules
from .labels import METHODS, LabelSettings, Scored
from .partitioning import cluster
from .similarity import SIMILARITIES, space

KS = range(5, 51, 5)
FIGURES = ("precision", "repetition_frequency", "identification")
FACTORS: dict[str, dict[str, Any]] = {
    "labels": METHODS,
    "algorithm": ALGORITHMS,
    "similarity": SIMILARITIES,
}
_ITEMS_ONLY = "These rules came without transactions, so only items are compared."


@dataclass(frozen=True)
class CompareSettings(Settings):
    algorithms: tuple[str, ...] = setting(
        tuple,
        ("pam", "average"),
        "Algorithms to compare",
        "The paper compares pam and average.",
        choices=titles(algorithm for algorithm in ALGORITHMS.values() if algorithm.takes_k),
    )


@dataclass(frozen=True)
class Trial:
    algorithm: str
    similarity: str
    k: int
    labels: str
    precision: float
    repetition_frequency: float
    identification: float


@dataclass(frozen=True)
class Comparison:
    rows: tuple[Trial, ...]
    notices: tuple[str, ...] = ()

    def means(self, factor: str) -> dict[str, dict[str, float]]:
        """The mean figures of each labelling method, algorithm or similarity.

        Algorithms and similarities are averaged over the paper's four methods, as in its tables.
        """
        groups: dict[str, list[Trial]] = {}
        for row in self.rows:
            if factor == "labels" or METHODS[row.labels].code:
                groups.setdefault(getattr(row, factor), []).append(row)
        return {
            value: {figure: fmean(getattr(row, figure) for row in rows) for figure in FIGURES}
            for value, rows in groups.items()
        }


@takes(CompareSettings)
def compare(rules: Rules, settings: CompareSettings) -> Comparison:
    """Cluster the rules at k = 5, 10, …, 50 and score each way of labelling them."""
    if not len(rules):
        return Comparison(())
    similarities = list(SIMILARITIES) if rules.has_transactions else ["items"]
    notices, runs = [] if rules.has_transactions else [_ITEMS_ONLY], []
    for algorithm, similarity in product(dict.fromkeys(settings.algorithms), similarities):
        most = len(space(rules, similarity).sample)
        runs += [(algorithm, similarity, k) for k in sorted({min(k, most) for k in KS})]
        if most < KS[-1]:
            notices.append(
                f"By {similarity}, k stops at {most}, the number of distinguishable rules."
            )
    parts = list(spread(_try_labels, rules, runs, "Comparing configurations"))
    notices += [notice for part in parts for notice in part.notices]
    rows = tuple(row for part in parts for row in part.rows)
    return Comparison(rows, tuple(dict.fromkeys(notices)))


def _try_labels(rules: Rules, run: tuple[str, str, int]) -> Comparison:
    algorithm, similarity, k = run
    clusters = cluster(rules, similarity=similarity, algorithm=algorithm, k=k)
    members, rows, notices = ClusterRules(rules, clusters.assignments), [], clusters.notices
    for method in METHODS:
        scored = Scored.of(members, method, LabelSettings().label_size)
        rows.append(Trial(algorithm, similarity, k, method, **scored.figures))
        notices += scored.notices
    return Comparison(tuple(rows), notices)
