"""Draws the page that the address names."""

from functools import partial
from typing import Any

from dash import ClientsideFunction, Dash, Input, html
from flask import Response
from plotly.io.json import to_json_plotly

from ..service.access.guests import CLOSED, open_to_guests
from ..service.store import Store
from . import rule_panel
from .analysis import Analysis
from .exhibits import offering
from .guest_scope import guest_pages
from .narrowing import narrowing
from .navigation import navigation
from .page_words import for_page
from .pages import PAGES, Page
from .pages.data.question import after_question
from .reopening import stored_notices
from .request_fields import request_field
from .status import or_status
from .view import View
from .widgets import button_link, empty_state, notices


def register(app: Dash, store: Store) -> None:
    app.clientside_callback(ClientsideFunction("atlas", "refresh"), Input("refresh", "data"))

    @app.server.post("/drawing")
    @open_to_guests
    def draw() -> Response:
        """navigation.js puts this on the screen, and asks again while a job is at work."""
        address = request_field("address", str)
        view, faults = View.parse(address).usable()
        analysis = Analysis(store, view)
        ignored = (
            [f"Ignored: {for_page(text)} ", html.A("Dismiss", href=view.link())] for text in faults
        )
        page = [
            notices(ignored, kind="fault"),
            stored_notices(analysis),
            html.Div(draw_page(analysis)),
        ]
        drawing = {
            "address": address,
            "navigation": navigation(analysis),
            "page": page,
            "isWorking": analysis.is_waiting,
        }
        return Response(to_json_plotly(drawing), mimetype="application/json")


def draw_page(analysis: Analysis) -> Any:
    view = analysis.view
    page = PAGES.get(view.page)
    if (shared := analysis.store.shared) and view.page not in guest_pages(shared):
        return empty_state("Not shared", CLOSED, button_link("Open the analysis", shared.address))
    if page is None:
        return empty_state(
            "There is no such page", "", button_link("Go to Data", view.on("data").link())
        )
    if page.needs_data and not view["dataset"]:
        hint = "Upload a file or pick a sample, and this page fills in."
        return empty_state("No data yet", hint, button_link("Choose data", "data"))
    draw = partial(_results, analysis, page)
    return after_question(analysis, draw) if page.needs_data else draw()


def _results(analysis: Analysis, page: Page) -> list[Any]:
    view = analysis.view
    with offering(analysis):
        content = html.Div(or_status(analysis, page.draw), className="stack")
        strip = narrowing(analysis, page.shows) if page.shows else None
        return [strip, content, None if view["saving"] else rule_panel.draw(analysis)]
