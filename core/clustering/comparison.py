"""The paper's experiment: every algorithm, similarity, k and labelling method."""

from dataclasses import dataclass
from itertools import groupby, product
from statistics import fmean
from typing import Any

import numpy as np

from ..data.rules import Rules
from ..ground.hooks import Plotted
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
_MOST_CREDITED = 0.25  # a label says little of more rules than this share, however well it fits
_PRICE = 0.01  # the score that a cluster must add to be worth reading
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
    largest_share: float  # of the rules, in the largest cluster
    score: float  # identification by rules, without unrelated ones and beyond `_MOST_CREDITED`


@dataclass(frozen=True, repr=False)
class Comparison(Plotted):
    """The figures of every algorithm, similarity, k and labelling method.

    Attributes
    ----------
    rows : tuple of Trial
        Each has its settings, the paper's figures, `largest_share` and a `score` by rules.
    choice : Trial or None
        The highest score, less one point for each cluster.

    Examples
    --------
    >>> compare(mine(read([["tea", "milk"], ["nails", "saw"]] * 5))).choice.k
    2
    """

    rows: tuple[Trial, ...]
    notices: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"<Comparison: {len(self.rows)} configurations>"

    @property
    def best_by_k(self) -> list[Trial]:
        """The trial of highest score for each k, in rising order of k."""
        ranked = sorted(self.rows, key=lambda trial: (trial.k, -trial.score))
        return [next(trials) for _, trials in groupby(ranked, lambda trial: trial.k)]

    @property
    def choice(self) -> Trial | None:
        return max(self.best_by_k, key=lambda one: one.score - _PRICE * one.k, default=None)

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
    """Cluster the rules at k = 5, 10, …, 50 and score each way of labelling them.

    Parameters
    ----------
    rules : Rules
        The result of `mine`, `select` or `read_rules`.

    Returns
    -------
    Comparison
        A row for each configuration, their `means`, and one overall `choice`.

    Examples
    --------
    >>> comparison = compare(mine(read([["tea", "milk"], ["nails", "saw"]] * 5)))
    >>> comparison.means("algorithm")["pam"]["precision"]
    1.0
    """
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
    shares = clusters.sizes / len(rules)
    credited = np.minimum(shares, max(_MOST_CREDITED, 1 / k))
    for method in METHODS:
        scored = Scored.of(members, method, LabelSettings().label_size)
        by_rules = {"largest_share": shares.max(), "score": credited @ scored.identifications}
        figures = scored.figures | {name: float(value) for name, value in by_rules.items()}
        rows.append(Trial(algorithm, similarity, k, method, **figures))
        notices += scored.notices
    return Comparison(tuple(rows), notices)
