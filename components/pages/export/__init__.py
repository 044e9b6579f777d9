"""The Export page: the report, the tables, and the way to get the same again."""

from typing import Any

from dash import html

from ...analysis import Analysis
from ...scope import scope_bar
from ...status import or_status
from ...widgets import heading
from .files import bundles_panel, report_panel, rules_panel
from .recipes import recipes_panel


def draw(analysis: Analysis) -> list[Any]:
    panels = or_status(analysis, _panels)
    return [
        html.Div([heading("Export"), scope_bar(analysis)], className="title-row"),
        html.Div(panels, className="stack"),
    ]


def _panels(analysis: Analysis) -> list[Any]:
    rules, bundles = rules_panel(analysis), bundles_panel(analysis)
    return [
        report_panel(analysis),
        html.Div([bundles, rules], className="halves"),
        None if analysis.store.read_only else recipes_panel(analysis),
        html.P("For a picture of any figure, point at it and choose PNG or SVG.", className="note"),
    ]
