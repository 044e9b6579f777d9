"""The part of the Data page that says which of a table's columns were set aside."""

from typing import Any

from dash import html

from ....core.data.set_aside import IDLE, RESTATING
from ....core.pipeline import SCREEN
from ...analysis import Analysis
from ...status import or_status
from ...widgets import button_link, notices, panel

_MOST_SHOWN = 40


def restating_panel(analysis: Analysis) -> html.Div:
    """Empty where nothing was set aside."""
    return html.Div(or_status(analysis, _panel), className="stack if-filled")


def _panel(analysis: Analysis) -> html.Section | None:
    view, found = analysis.view, analysis.fetch(SCREEN, screen=True).screening
    sentences = [one.sentence for one in found if one.reason in (*RESTATING, IDLE)]
    if len(sentences) > _MOST_SHOWN:
        sentences[_MOST_SHOWN:] = [f"And {len(sentences) - _MOST_SHOWN:,} more."]
    switch: Any = None
    if view["keep_restating"]:
        sentences.append("Columns that restate each other are kept, as you chose.")
        switch = button_link("Set them aside", view.keeping(keep_restating=None), quiet=True)
    elif any(one.reason in RESTATING for one in found):
        link = view.keeping(keep_restating="true")
        switch = button_link("Keep the restating columns", link, quiet=True)
    if not sentences:
        return None
    return panel(
        "Columns that add nothing",
        "They would fill themes and findings with the obvious. “All rules” still has them.",
        notices(sentences),
        None if analysis.store.read_only else html.Div(switch, className="row undo"),
    )
