"""The Compare page: the paper's experiment on these rules."""

from collections.abc import Callable
from typing import Any

from dash import html

from ...core import Comparison
from ...core.clustering.comparison import FACTORS, FIGURES, Trial
from ...core.figures.comparison import precision_by_repetition
from ...core.ground.phrases import counted
from ...core.pipeline import COMPARE, SELECT
from ...core.summaries.comparison import SCORE_MEANING, advice
from ..analysis import Analysis
from ..controls import control
from ..figures import graph
from ..scope import no_rules, scope_bar, warnings
from ..status import or_status
from ..view import DECLARED
from ..widgets import FIGURE_NAMES, heading, panel, table

_FIGURE_NAMES = [FIGURE_NAMES[figure] for figure in FIGURES]
_FACTOR_NAMES = {factor: DECLARED[factor].label for factor in FACTORS}


def draw(analysis: Analysis) -> list[Any]:
    results = or_status(analysis, _results)
    algorithms = control("algorithms", COMPARE.arguments(analysis.options)["algorithms"])
    return [
        html.Div([heading("Compare methods"), scope_bar(analysis)], className="title-row"),
        html.Div(algorithms, className="halves"),
        html.Div(results, className="stack"),
    ]


def _results(analysis: Analysis) -> Any:
    comparison: Comparison = analysis.fetch(COMPARE)
    rules = analysis.fetch(SELECT)
    if not comparison.rows:
        return no_rules(analysis, rules)

    def link(trial: Trial) -> str:
        settings = {name: getattr(trial, name) for name in (*FACTORS, "k")}
        return analysis.view.on("clusters").link(**settings)

    scatter = graph("trials", precision_by_repetition(comparison, link), "P against RF")
    return [
        warnings(rules, *comparison.notices),
        panel(
            "The best for each number of clusters",
            f"{advice(comparison)} {SCORE_MEANING}",
            _best(comparison, link),
        ),
        html.Div(
            [
                panel(
                    f"All {len(comparison.rows)} configurations",
                    "Up and to the right is better. Click a point to see its clusters.",
                    scatter,
                ),
                panel(
                    "Means",
                    "Over all numbers of clusters. Algorithms and similarities are averaged over "
                    "the paper's four labelling methods.",
                    *(_means(comparison, factor) for factor in FACTORS),
                ),
            ],
            className="halves",
        ),
    ]


def _name(factor: str, key: str) -> str:
    entry = FACTORS[factor][key]
    return f"{entry.label} ({code})" if (code := getattr(entry, "code", "")) else entry.label


def _means(comparison: Comparison, factor: str) -> html.Div:
    means = comparison.means(factor)
    best = {figure: max(row[figure] for row in means.values()) for figure in FIGURES}
    rows = (
        [
            _name(factor, key),
            *((html.B if row[f] == best[f] else html.Span)(f"{row[f]:.1%}") for f in FIGURES),
        ]
        for key, row in means.items()
    )
    return table([_FACTOR_NAMES[factor], *_FIGURE_NAMES], rows, "numbers")


def _best(comparison: Comparison, link: Callable[[Trial], str]) -> html.Div:
    def row(trial: Trial) -> list[Any]:
        anchor = html.A(f"Show {counted(trial.k, 'cluster')}", href=link(trial))
        is_choice = trial == comparison.choice
        return [
            [anchor, html.Span(" ★ best overall", className="open")] if is_choice else anchor,
            f"{trial.score:.0%}",
            *(FACTORS[factor][getattr(trial, factor)].label for factor in FACTORS),
            *(f"{getattr(trial, name):.0%}" for name in ("largest_share", *FIGURES)),
        ]

    headings = ["Apply", "Score", *_FACTOR_NAMES.values(), "Largest cluster", *_FIGURE_NAMES]
    return table(headings, map(row, comparison.best_by_k), "linked wide")
