"""What a reader is told of object clusters and of their rules."""

from dataclasses import dataclass

import numpy as np

from ..data.conditions import all_of
from ..data.rules import Rule, Rules, WholeTable
from ..data.wording import items_words
from ..finding_search.finding import percent
from ..ground.phrases import counted, listed
from ..objects.clusters import ObjectCluster, ObjectClusters
from ..objects.leading_rules import selection_effects
from .profiles import Share

SELECTION_EFFECT = (
    "In the whole table, chance or a shorter rule could explain it. "
    "It may only reflect how the members were picked."
)


@dataclass(frozen=True)
class ObjectClusterSummary:
    number: int
    title: str  # the star's conditions
    size: str
    partly_met: tuple[Share, ...]  # the conditions that some members miss
    traits: tuple[Share, ...]
    satellites: str


def summarise_object_cluster(found: ObjectClusters, number: int) -> ObjectClusterSummary:
    cluster, count = found.numbered(number), len(found.described)
    agreeing = zip(cluster.conditions, cluster.agreeing, strict=True)
    partly_met = [
        (str(one), met / cluster.size, None) for one, met in agreeing if met < cluster.size
    ]
    traits = [
        (str(one.condition), one.count / cluster.size, one.table_count / count)
        for one in cluster.traits
    ]
    size = f"{counted(cluster.size, 'object')} ({percent(cluster.size / count)})"
    return ObjectClusterSummary(
        number, all_of(cluster.conditions), size, (*partly_met,), (*traits,), _satellites(cluster)
    )


def _satellites(cluster: ObjectCluster) -> str:
    text = f"Just like the star: {counted(cluster.star.count, 'member')}."
    if not cluster.satellites:
        return text
    return (
        f"{text} A little different: {cluster.size - cluster.star.count:,}, in "
        f"{counted(cluster.satellite_count, 'satellite')}. In the largest, "
        f"{all_of(cluster.differences(cluster.satellites[0]))} instead."
    )


@dataclass(frozen=True)
class RuleFigures:
    """A rule among some objects."""

    holds_for: str  # such as "41 of 60"
    confidence: float
    lift: float

    @classmethod
    def of(cls, counts: Rules | WholeTable, row: int) -> "RuleFigures":
        n_a, n_b, n_ab = (int(column[row]) for column in (counts.n_a, counts.n_b, counts.n_ab))
        return cls(f"{n_ab:,} of {n_a:,}", n_ab / n_a, n_ab * counts.n / (n_a * n_b))


@dataclass(frozen=True)
class ObjectRuleRow:
    rule: Rule
    when: str
    then: str
    figures: tuple[RuleFigures, ...]  # in the population and, if that is a part, in the table
    is_selection_effect: bool


def rule_rows(
    rules: Rules, rows: np.ndarray, found: ObjectClusters | None, numbers: tuple[int, ...]
) -> list[ObjectRuleRow]:
    """Some rules of the object clusters in `numbers`. Saved rules may have lost their objects."""
    among = (rules, rules.whole_table) if rules.whole_table else (rules,)
    effects = np.sort(rows)[selection_effects(rules.take(rows), found, numbers)] if found else ()

    def summary(row: int) -> ObjectRuleRow:
        rule, figures = rules[row], tuple(RuleFigures.of(one, row) for one in among)
        when, then = (listed(items_words(rules.data, side)) for side in rule[:2])
        return ObjectRuleRow(rule, when, then, figures, row in effects)

    return list(map(summary, rows.tolist()))


def selection_verdict(rule: Rules, found: ObjectClusters, numbers: tuple[int, ...]) -> str | None:
    """What stands in place of one rule's odds of luck, if those among the members mean nothing."""
    if not selection_effects(rule, found, numbers)[0]:
        return None
    return (
        "The members were picked by what this rule predicts, which can make it true by itself. "
        f"Among all {len(found.described):,} objects, chance or a shorter rule could explain it."
    )
