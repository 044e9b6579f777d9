"""Everything that is shown about the measures, in a result that stays small for any rules."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..clustering.clusters import Clusters
from ..compiled.kernels import in_threads
from ..data.formulas.catalogue import PAPER
from ..data.rules import Rules
from ..ground.errors import SettingError
from ..ground.signatures import takes
from .best import Top, choose, contenders
from .correlation import Correlation, correlate_scores
from .distribution import Distribution, describe
from .scores import Scores, Tally
from .settings import ClusterStudySettings, CorrelationSettings, StudySettings

SAMPLE_SIZE = 2000


@dataclass(frozen=True, eq=False)
class Sample:
    """Rules for scatter plots: each measure's finite extremes, and others drawn at random."""

    rows: np.ndarray  # ascending
    values: dict[str, np.ndarray]


@dataclass(frozen=True, eq=False)
class BestRules:
    """The rules that any of some measures chose: by votes, then by their mean rank on those."""

    measures: tuple[str, ...]
    union: np.ndarray
    chosen: np.ndarray  # a row per rule of the union and a column per measure

    @property
    def votes(self) -> np.ndarray:
        return self.chosen.sum(axis=1)

    @property
    def intersection(self) -> np.ndarray:
        return self.union[self.chosen.all(axis=1)]


@dataclass(frozen=True, eq=False)
class Study:
    """Rules are named by their rows in the rules that were studied."""

    correlation: Correlation
    distributions: dict[str, Distribution]
    top: int
    tops: dict[str, Top]
    top_rows: np.ndarray  # every rule in `tops`, ascending
    top_ranks: dict[str, np.ndarray]  # their ranks among all rules; nan where undefined
    sample: Sample

    @property
    def notices(self) -> tuple[str, ...]:
        return self.correlation.notices

    def best(self, measures: Iterable[str]) -> BestRules:
        keys = tuple(dict.fromkeys(measures))
        chosen = np.zeros((len(self.top_rows), len(keys)), bool)
        for column, key in enumerate(keys):
            chosen[np.searchsorted(self.top_rows, self.tops[key].rows), column] = True
        votes = chosen.sum(axis=1)
        ranks = np.nan_to_num(self.ranks(self.top_rows, keys), nan=self.correlation.rule_count)
        order = np.lexsort([ranks.sum(axis=1), -votes])[: np.count_nonzero(votes)]
        return BestRules(keys, self.top_rows[order], chosen[order])

    def ranks(self, rows: np.ndarray, measures: Iterable[str]) -> np.ndarray:
        """A row per rule and a column per measure. Only rules of `top_rows` are ranked."""
        if not np.isin(rows, self.top_rows).all():
            raise KeyError("Only the rules that some measure chose have ranks.")
        columns = [self.top_ranks[key] for key in measures]
        table = np.reshape(columns, (len(columns), len(self.top_rows))).T
        return table[np.searchsorted(self.top_rows, rows)]


@takes(StudySettings)
def study(rules: Rules, settings: StudySettings) -> Study:
    """The correlations, distributions and best rules of the paper's 34 measures."""
    scores = Scores.of(rules.counts())
    correlation = correlate_scores(scores, CorrelationSettings(settings.method))

    def find_top(values: np.ndarray) -> Top:
        # Every table has a rule, so the best rules lie within as many of the best tables.
        rows = np.flatnonzero(contenders(values, settings.top)[scores.of_rule])
        return choose(rules, rows, values[scores.of_rule[rows]], settings.top)

    tops = list(in_threads(find_top, list(scores.values), "Finding the best rules"))
    top_rows = np.unique(np.concatenate([top.rows for top in tops]))

    def summarise(values: np.ndarray) -> tuple[Distribution, np.ndarray]:
        tally = Tally.of(values, scores.weights)
        return describe(tally, len(rules)), tally.ranks(scores.of_rule[top_rows])

    summaries = in_threads(summarise, list(scores.values), "Describing each measure")
    distributions, ranks = zip(*summaries, strict=True)
    return Study(
        correlation=correlation,
        distributions=dict(zip(PAPER, distributions, strict=True)),
        top=settings.top,
        tops=dict(zip(PAPER, tops, strict=True)),
        top_rows=top_rows,
        top_ranks=dict(zip(PAPER, ranks, strict=True)),
        sample=_sample(scores, distributions),
    )


@takes(ClusterStudySettings)
def study_cluster(clusters: Clusters, settings: ClusterStudySettings) -> Study:
    if settings.within > len(clusters):
        raise SettingError(
            f"There is no cluster {settings.within}: these settings give {len(clusters)}."
        )
    return study(clusters.members(settings.within - 1), settings.method, settings.top)


def _sample(scores: Scores, distributions: Iterable[Distribution]) -> Sample:
    rule_count = len(scores.of_rule)
    if rule_count <= SAMPLE_SIZE:
        rows = np.arange(rule_count)
    else:
        rule_of_table = np.empty(len(scores.weights), np.intp)
        rule_of_table[scores.of_rule] = np.arange(rule_count)
        extreme_tables = [
            np.argmax(values == end)
            for values, distribution in zip(scores.values, distributions, strict=True)
            if distribution.finite
            for end in (distribution.minimum, distribution.maximum)
        ]
        extremes = np.unique(rule_of_table[extreme_tables])
        drawn = np.random.default_rng(0).choice(rule_count, SAMPLE_SIZE - len(extremes), False)
        rows = np.union1d(extremes, drawn)
    values = scores.values.take(scores.of_rule[rows], axis=1)
    return Sample(rows, dict(zip(PAPER, values, strict=True)))
