"""One family of measures, opened: its best rules, its distributions or its scatter matrix."""

from typing import Any

import numpy as np
from dash import html

from ....core import Rules
from ....core.data.formulas.catalogue import MEASURES
from ....core.figures.measure_values import distributions, scatter_matrix
from ....core.ground.phrases import listed
from ....core.measures.correlation import MeasureCluster
from ....core.measures.study import Study
from ...controls import control
from ...figures import graph
from ...view import View
from ...widgets import table
from .best_rules import best_rules

_STATISTICS = ("minimum", "maximum", "mean", "skewness", "kurtosis")


def family_detail(view: View, study: Study, rules: Rules, family: MeasureCluster) -> html.Section:
    name = MEASURES[family.representative].label
    about: list[Any] = [MEASURES[family.representative].help]
    if weakest := family.weakest:
        name += "'s family"
        pair = f"{MEASURES[weakest.first].label} and {MEASURES[weakest.second].label}"
        about = [
            f"{listed([MEASURES[key].label for key in family.measures])}. The least alike are ",
            html.A(pair, href=view.link(pair=[weakest.first, weakest.second])),
            f" (r = {weakest.r:z.2f}).",
        ]
    if view["tab"] == "best":
        body = best_rules(view, study, rules, family.measures)
    else:
        body = {"distributions": _distributions, "matrix": _matrix}[view["tab"]](
            study, family.measures
        )
    tabs = control("tab", view["tab"], segmented=True)
    return html.Section(
        [
            html.Div([html.H2(name), tabs], className="title-row"),
            html.P(about, className="note"),
            *body,
        ],
        className="panel stack",
        id="opened-family",
    )


def _distributions(study: Study, keys: tuple[str, ...]) -> list[Any]:
    def row(key: str) -> list[str]:
        found = study.distributions[key]
        values = (getattr(found, name) for name in _STATISTICS)
        texts = ["–" if np.isnan(value) else f"{value:,.4g}" for value in values]
        return [MEASURES[key].label, *texts, f"{found.infinite:,}", f"{found.undefined:,}"]

    headings = ["Measure", *map(str.capitalize, _STATISTICS), "Infinite", "Undefined"]
    drawn = graph("distributions", distributions(study, keys), "Histogram of each measure")
    return [drawn, table(headings, map(row, keys), "statistics")]


def _matrix(study: Study, keys: tuple[str, ...]) -> list[Any]:
    if len(keys) == 1:
        return [html.P("This measure stands alone. The heat map plots it against any other.")]
    note = (
        f"Each pair on {len(study.sample.rows):,} rules, extremes included, with its correlation "
        "across the diagonal. Click one to enlarge it."
    )
    return [
        html.P(note, className="note"),
        graph("matrix", scatter_matrix(study, keys), "Scatter matrix"),
    ]
