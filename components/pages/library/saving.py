"""Saving the current view under a name."""

from dataclasses import replace

from dash import html

from ...analysis import Analysis
from ...widgets import icon, panel
from .forms import form


def save_button(analysis: Analysis) -> html.A:
    href = replace(analysis.view, page="library").link(saving=analysis.view.page)
    return html.A([icon("library"), "Save or share"], href=href, className="button quiet save")


def draw(analysis: Analysis) -> html.Section | None:
    view = analysis.view
    if not (view["saving"] and view["dataset"]):
        return None
    address = replace(view, page=view["saving"]).link(saving=None, manage=None)
    name = analysis.name
    return panel(
        "Save this view",
        "It keeps the page with its settings, rules and clusters. You can then share it.",
        form("save", address, "Save", "Name", name, kind="primary"),
        html.A("Back without saving", href=address, className="note"),
    )
