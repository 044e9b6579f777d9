"""The Segments page: two countries or stores, newer data against earlier, and the seasons."""

from typing import Any

from dash import html

from ....core.change_detection.change_search import has_newer_part
from ....core.segment_comparison.splits import splits
from ...analysis import Analysis
from ...controls import control
from ...status import or_status
from ...view import DECLARED
from ...widgets import heading
from ..statements import without_transactions
from . import changes, comparison, seasons

_PARTS = {"segments": comparison.draw, "changes": changes.draw, "seasons": seasons.draw}


def draw(analysis: Analysis) -> list[Any]:
    return [heading("Segments"), html.Div(or_status(analysis, _chosen_part), className="stack")]


def _chosen_part(analysis: Analysis) -> Any:
    if missing := without_transactions(analysis, "Comparing segments"):
        return missing
    data = analysis.data
    applies = {"segments": splits(data), "changes": has_newer_part(data), "seasons": data.times}
    choices = {key: text for key, text in (DECLARED["show"].choices or {}).items() if applies[key]}
    shown = analysis.view["show"]
    shown = shown if shown in choices else next(iter(choices), "segments")
    tabs = control("show", shown, choices=choices, segmented=True, also={"listed": None})
    return [
        tabs if len(choices) > 1 else None,
        html.Div(or_status(analysis, _PARTS[shown]), className="stack"),
    ]
