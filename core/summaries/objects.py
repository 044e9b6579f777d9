"""What a reader is told of the rules of a table of objects, of an object cluster or of a pair."""

from dataclasses import dataclass

import numpy as np

from ..data.rules import Rule, Rules, WholeTable
from ..objects.clusters import ObjectClusters
from ..objects.leading_rules import selection_effects

SELECTION_EFFECT = (
    "In the whole table, chance or a shorter rule could explain it. "
    "It may only reflect how the members were picked."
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
    figures: tuple[RuleFigures, ...]  # in the population and, if that is a part, in the table
    is_selection_effect: bool


def rule_rows(
    rules: Rules, rows: np.ndarray, found: ObjectClusters | None, numbers: tuple[int, ...]
) -> list[ObjectRuleRow]:
    """Some rules of the object clusters in `numbers`. Saved rules may have lost their objects."""
    among = (rules, rules.whole_table) if rules.whole_table else (rules,)
    effects = np.sort(rows)[selection_effects(rules.take(rows), found, numbers)] if found else ()
    return [
        ObjectRuleRow(rules[row], tuple(RuleFigures.of(one, row) for one in among), row in effects)
        for row in rows.tolist()
    ]


def selection_verdict(rule: Rules, found: ObjectClusters, numbers: tuple[int, ...]) -> str | None:
    """What stands in place of one rule's odds of luck, if those among the members mean nothing."""
    if not selection_effects(rule, found, numbers)[0]:
        return None
    return (
        "The members were picked by what this rule predicts, which can make it true by itself. "
        f"Among all {len(found.described):,} objects, chance or a shorter rule could explain it."
    )
