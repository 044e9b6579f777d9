"""Saving the current view under a name."""

from dash import html

from ...analysis import Analysis
from ...view import View
from ...widgets import icon, panel
from .forms import form


def save_button(analysis: Analysis) -> html.A:
    href = View("library", analysis.view.query).link(saving=analysis.view.page)
    return html.A([icon("library"), "Save or share"], href=href, className="button quiet save")


def draw(analysis: Analysis) -> html.Section | None:
    view = analysis.view
    if not (view["saving"] and view["dataset"]):
        return None
    address = View(view["saving"], view.query).link(saving=None, manage=None)
    name = f"{analysis.store.datasets.get(view['dataset']).name}: {view['saving']}"
    return panel(
        "Save this view",
        "It keeps the page, its settings and its rules. Once it is saved, you can share it.",
        form("save", address, "Save", "Name", name, kind="primary"),
        html.A("Back without saving", href=address, className="note"),
    )
