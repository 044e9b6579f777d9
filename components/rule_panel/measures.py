"""Every measure of the rule, with its rank."""

from typing import Any

import numpy as np
from dash import html

from ...core import Rules
from ...core.measures.catalogue import MEASURES
from ...core.pipeline.findings import RANKS
from ..analysis import Analysis
from ..rule_facts import measure_text
from ..widgets import table


def all_measures(analysis: Analysis, rules: Rules, opened: Rules) -> list[Any]:
    rule = opened[0]
    standing = analysis.fetch(RANKS, antecedent=rule.antecedent, consequent=rule.consequent)
    rows = (
        [
            [measure.label, html.P(measure.help, className="note")],
            measure_text(measure.key, value),
            "–" if np.isnan(rank) else f"{rank:,.0f}",
        ]
        for measure, value, rank in zip(
            MEASURES.values(), standing.values.tolist(), standing.ranks, strict=True
        )
    )
    return [
        html.P(
            "Rank 1 is the best of the rules before any filter. Ties share it.", className="note"
        ),
        table(["Measure", "Value", f"Rank of {len(rules):,}"], rows, "statistics"),
    ]
