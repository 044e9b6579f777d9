"""Which measures agree on a set of rules (Huynh, Guillet and Briand 2005)."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..compiled.kernels import in_threads
from ..data.formulas.catalogue import MEASURES, PAPER
from ..data.rules import Rules
from ..ground.hooks import Plotted
from ..ground.memo import remembered
from ..ground.progress import report
from ..ground.signatures import takes
from .pearson import pairwise
from .scores import Scores, Tally
from .settings import CorrelationSettings

_Z_95 = 1.96
_FEWEST_RULES = 4  # with fewer, even r = 1 is within 1.96/√p of 0
_AS_CENTRAL = 0.001  # mean correlations this close tie for representative


@dataclass(frozen=True)
class Pair:
    first: str
    second: str
    r: float
    used: int  # the number of rules behind r


@dataclass(frozen=True)
class MeasureCluster:
    measures: tuple[str, ...]  # alphabetical
    representative: str
    weakest: Pair | None  # None for a measure that stands alone
    constant: bool


@dataclass(frozen=True, eq=False, repr=False)
class Correlation(Plotted):
    """The correlation of every pair of measures, and its reading at one threshold.

    Attributes
    ----------
    keys, r : tuple of str, array
        The measures, and the correlation of each with each. `pair` looks one up.
    clusters : tuple of MeasureCluster
        The families, largest first, each with its `measures` and its `representative`.
    threshold : float
        The correlation that links two measures. `at` gives the families at another.

    Examples
    --------
    >>> correlation = correlate(mine(read("assets/samples/mushroom.csv.gz"), min_support=0.4))
    >>> len(correlation.at(0.99).clusters) > len(correlation.clusters)
    True
    """

    keys: tuple[str, ...]
    r: np.ndarray  # nan where too few rules or a constant measure leave it undefined
    used: np.ndarray  # the number of rules behind each r
    finite: np.ndarray  # the number of rules on which each measure is finite
    constant: tuple[str, ...]  # the measures with no two different values to correlate
    order: tuple[str, ...]  # for a heat map: at any threshold, each cluster is one run of it
    rule_count: int
    method: str
    threshold: float
    notices: tuple[str, ...]

    def __repr__(self) -> str:
        return f"<Correlation: {len(self.keys)} measures in {len(self.clusters)} families>"

    @remembered
    def at(self, threshold: float) -> "Correlation":
        """The same correlations, grouped at another threshold."""
        return replace(self, threshold=CorrelationSettings(threshold=threshold).threshold)

    def pair(self, first: str, second: str) -> Pair:
        return self._pair(self.keys.index(first), self.keys.index(second))

    @property
    def representatives(self) -> list[str]:
        """A measure for each cluster whose values vary, or else lift."""
        return [family.representative for family in self.clusters if not family.constant] or [
            "lift"
        ]

    @cached_property
    def strongly_positive(self) -> tuple[Pair, ...]:
        """The edges of the graph."""
        return self._pairs(_beyond_chance(self.r, self.used) >= self.threshold)

    @cached_property
    def strongly_negative(self) -> tuple[Pair, ...]:
        return self._pairs(_beyond_chance(self.r, self.used) <= -self.threshold)

    @cached_property
    def uncorrelated(self) -> tuple[Pair, ...]:
        return self._pairs(_beyond_chance(self.r, self.used) == 0)

    @cached_property
    def clusters(self) -> tuple[MeasureCluster, ...]:
        """The graph's connected components, largest first."""
        import networkx as nx

        graph: nx.Graph[str] = nx.Graph()
        graph.add_nodes_from(self.keys)
        graph.add_edges_from((pair.first, pair.second) for pair in self.strongly_positive)
        components = [tuple(sorted(members)) for members in nx.connected_components(graph)]
        return tuple(map(self._cluster, sorted(components, key=lambda keys: (-len(keys), keys))))

    def _cluster(self, measures: tuple[str, ...]) -> MeasureCluster:
        if len(measures) == 1:
            return MeasureCluster(measures, measures[0], None, measures[0] in self.constant)
        members = np.array([self.keys.index(key) for key in measures])
        r = self.r[np.ix_(members, members)]
        np.fill_diagonal(r, np.nan)
        weakest = self._pair(*members[list(divmod(np.nanargmin(r), len(r)))])
        finite = self.finite[members]
        mean_r = np.where(finite == finite.max(), np.nanmean(r, axis=1), -np.inf)
        representative = measures[np.argmax(mean_r >= mean_r.max() - _AS_CENTRAL)]
        return MeasureCluster(measures, representative, weakest, constant=False)

    def _pair(self, row: int, column: int) -> Pair:
        r, used = self.r.item(row, column), self.used.item(row, column)
        return Pair(self.keys[row], self.keys[column], r, used)

    def _pairs(self, chosen: np.ndarray) -> tuple[Pair, ...]:
        return tuple(self._pair(*cell) for cell in np.argwhere(np.triu(chosen, 1)).tolist())


@takes(CorrelationSettings)
def correlate(rules: Rules, settings: CorrelationSettings) -> Correlation:
    """Correlate the paper's 34 measures over the rules, and group those that agree into families.

    Parameters
    ----------
    rules : Rules
        The rules on which the measures are compared.

    Returns
    -------
    Correlation
        Every pair's correlation, and the families as `clusters`.

    Examples
    --------
    >>> rules = mine(read("assets/samples/mushroom.csv.gz"), min_support=0.4)
    >>> correlate(rules).pair("yule_q", "yule_y").r > 0.9
    True
    """
    return correlate_scores(Scores.of(rules.counts()), settings)


def correlate_scores(scores: Scores, settings: CorrelationSettings) -> Correlation:
    values = _average_ranks(scores) if settings.method == "spearman" else scores.values
    report("Correlating measures")
    r, used, varies = pairwise(values, scores.weights)
    rule_count = len(scores.of_rule)
    constant = tuple(key for at, key in enumerate(PAPER) if rule_count and not varies[at, at])
    return Correlation(
        keys=PAPER,
        r=r,
        used=used,
        finite=np.array([scores.weights @ np.isfinite(row) for row in scores.values]),
        constant=constant,
        order=tuple(PAPER[at] for at in _leaf_order(_beyond_chance(r, used))),
        rule_count=rule_count,
        method=settings.method,
        threshold=settings.threshold,
        notices=_notices(rule_count, constant, np.diagonal(used), settings.method),
    )


def _average_ranks(scores: Scores) -> np.ndarray:
    ranks = np.empty_like(scores.values)

    def rank(at: int) -> None:
        ranks[at] = Tally.of(scores.values[at], scores.weights).average_ranks()

    list(in_threads(rank, range(len(ranks)), "Ranking rules"))
    return ranks


def _beyond_chance(r: np.ndarray, used: np.ndarray) -> np.ndarray:
    """r, or 0 where so few rules would often give as much between unrelated measures."""
    return np.where(abs(r) * np.sqrt(used) <= _Z_95, 0, r)


def _leaf_order(r: np.ndarray) -> list[int]:
    """Cutting a single-linkage tree gives connected components, so none is ever split."""
    from scipy.cluster.hierarchy import leaves_list, linkage

    distances = 1 - np.nan_to_num(r[np.triu_indices(len(r), 1)], nan=-1)
    return leaves_list(linkage(distances, "single", optimal_ordering=True)).tolist()


def _notices(
    rule_count: int, constant: tuple[str, ...], usable: np.ndarray, method: str
) -> tuple[str, ...]:
    if rule_count < _FEWEST_RULES:
        return (
            f"Telling agreement from chance takes at least {_FEWEST_RULES} rules, "
            f"not {rule_count}, so every measure stands alone. "
            "Lower the thresholds or loosen the filters.",
        )
    notices = []
    if partial := int((usable < rule_count).sum()):
        lacking = "undefined" if method == "spearman" else "infinite or undefined"
        notices.append(
            f"Some rules are {lacking} on {partial} of the {len(PAPER)} measures. "
            "Each pair of measures is compared on the rules that are left to both."
        )
    if constant:
        names = ", ".join(MEASURES[key].label for key in constant)
        notices.append(f"A measure that does not vary on these rules stands alone: {names}.")
    return tuple(notices)
