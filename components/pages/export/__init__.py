"""The Export page: the report, the tables, and the way to get the same again."""

from typing import Any

from dash import html

from ....core import Rules
from ....core.pipeline import CLUSTER, LABEL, SELECT
from ....core.pipeline.topics import WORTH
from ...analysis import Analysis
from ...scope import no_rules, scope_bar
from ...status import or_status
from ...widgets import heading
from .composing import report_panel
from .files import bundles_panel, rules_panel
from .recipes import recipes_panel


def draw(analysis: Analysis) -> list[Any]:
    panels = or_status(analysis, _panels)
    return [
        html.Div([heading("Export"), scope_bar(analysis)], className="title-row"),
        html.Div(panels, className="stack"),
    ]


def _panels(analysis: Analysis) -> list[Any]:
    rules: Rules = analysis.fetch(SELECT)
    unready = or_status(analysis, _fetch_clusters)
    is_ready = unready is None
    tables = [
        bundles_panel(analysis) if is_ready and len(analysis.fetch(CLUSTER)) else None,
        rules_panel(analysis, is_ready) if len(rules) else no_rules(analysis, rules),
    ]
    return [
        report_panel(analysis) if is_ready else unready,
        html.Div(tables, className="halves"),
        None if analysis.store.read_only else or_status(analysis, recipes_panel),
        html.P("For a picture of any figure, point at it and choose PNG or SVG.", className="note"),
    ]


def _fetch_clusters(analysis: Analysis) -> None:
    analysis.fetch(LABEL)
    if analysis.data.amounts:
        analysis.fetch(WORTH)
