"""Every measure of the rule, with its rank."""

from typing import Any

from dash import html

from ...core import Rules
from ...core.data.formulas.catalogue import MEASURES
from ...core.pipeline.findings import RANKS
from ...core.saving.identity import rows_of, rule_key
from ..analysis import Analysis
from ..rule_facts import measure_text
from ..widgets import table


def all_measures(analysis: Analysis, rules: Rules, opened: Rules) -> list[Any]:
    rule = opened[0]
    standing = analysis.fetch(RANKS, antecedent=rule.antecedent, consequent=rule.consequent)
    ranked = len(rules) + (not rows_of(rules, [rule_key(rule)]))  # it may not have been mined
    rows = (
        [
            [measure.label, html.P(measure.help, className="note")],
            measure_text(key, standing.values[key]),
            f"{standing.ranks[key]:,}" if standing.ranks[key] else "–",
        ]
        for key, measure in MEASURES.items()
    )
    return [
        html.P(
            "Rank 1 is the best of the rules before any filter. Ties share it.", className="note"
        ),
        table(["Measure", "Value", f"Rank of {ranked:,}"], rows, "statistics"),
    ]
