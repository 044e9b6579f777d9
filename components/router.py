"""Draws the page that the address names."""

from typing import Any

from dash import ClientsideFunction, Dash, Input, Output, html

from ..core import AtlasError
from ..core.pipeline import READ
from ..service.store import Store
from . import rule_panel
from .analysis import Analysis
from .pages import PAGES
from .status import or_status
from .view import View
from .widgets import button_link, empty_state, icon, notices


def register(app: Dash, store: Store) -> None:
    app.clientside_callback(
        ClientsideFunction("atlas", "address"), Output("address", "data"), Input("address", "id")
    )
    app.clientside_callback(ClientsideFunction("atlas", "drawn"), Input("drawing", "data"))

    @app.callback(Output("drawing", "data"), Input("address", "data"), Input("refresh", "data"))
    def draw(address: str | None, _refresh: Any) -> dict[str, Any]:
        """navigation.js puts this on the screen, and asks again while a job is at work."""
        view, faults = View.parse(address or "").usable()
        analysis = Analysis(store, view)
        ignored = ([f"Ignored: {text} ", html.A("Dismiss", href=view.link())] for text in faults)
        page = [notices(ignored, kind="fault"), html.Div(draw_page(analysis))]
        navigation = _navigation(analysis)
        is_working = analysis.is_waiting
        return {"address": address, "navigation": navigation, "page": page, "isWorking": is_working}


def draw_page(analysis: Analysis) -> Any:
    view = analysis.view
    page = PAGES.get(view.page)
    if page is None:
        return empty_state(
            "There is no such page", "", button_link("Go to Data", view.on("data").link())
        )
    if page.needs_data and not view["dataset"]:
        hint = "Upload a file or pick a sample, and this page fills in."
        return empty_state("No data yet", hint, button_link("Choose data", "data"))
    return [html.Div(or_status(analysis, page.draw), className="stack"), rule_panel.draw(analysis)]


def _navigation(analysis: Analysis) -> list[Any]:
    view = analysis.view
    links = [
        html.A(
            [icon(key), page.title],
            href=view.on(key).link(),
            **({"aria-current": "page"} if key == view.page else dict[str, Any]()),
        )
        for key, page in PAGES.items()
    ]
    try:
        dataset, data = analysis.store.datasets.get(view["dataset"]), analysis.peek(READ)
    except AtlasError:
        return [html.Nav(links)]
    parts: list[Any] = [html.B(dataset.name)]
    reading = "" if data is None else data.account.summary
    if data is not None and data.account.alternatives and not (dataset.is_sample or view.has(READ)):
        parts.insert(0, html.B("Read correctly?", className="doubt"))
    parts.append(html.Span(reading))
    return [
        html.Nav(links),
        html.A(parts, href=view.on("data").link(), className="dataset", title=reading),
    ]
