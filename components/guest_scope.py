"""Gives each request the store that its caller may use, and closes to guests what is not open."""

from dataclasses import replace
from typing import cast

from dash import Dash
from flask import g, redirect, request
from flask.typing import ResponseReturnValue
from werkzeug.local import LocalProxy

from ..core import AtlasError
from ..service.access.guard import plain
from ..service.access.guests import CLOSED, GuestStore, is_open_to_guests
from ..service.access.mounting import guest_secret
from ..service.storage.saved import SavedAnalysis
from ..service.store import Store
from .analysis import Analysis
from .pages import PAGES
from .reopening import saved_view

_ANY_PAGE = "/<path:path>"
_CALLBACKS, _CALLBACK_LIST = "/_dash-update-component", "/_dash-dependencies"
# Dash's own routes, which hold the program and no data.
_FRAME = {
    "/",
    _ANY_PAGE,
    "/assets/<path:filename>",
    "/_dash-component-suites/<string:package_name>/<path:fingerprinted_path>",
    "/_dash-layout",
    "/_favicon.ico",
}
_UNAVAILABLE = "The saved work on this server cannot be read. Tell the person who sent the link."
_GONE = "This link was withdrawn, or is not complete. Ask the person who sent it for a new one."


def guest_pages(shared: SavedAnalysis) -> list[str]:
    """The pages that a read-only link opens. Objects is one only if the link was made there."""
    made_on = shared.address.partition("?")[0]
    return [key for key, page in PAGES.items() if page.for_guests or key == made_on == "objects"]


def scoped_store(app: Dash, store: Store) -> Store:
    """A stand-in that is, during each request, the whole store or a guest's part of it."""

    @app.server.before_request
    def scope() -> ResponseReturnValue | None:
        route = str(request.url_rule)
        if route == _ANY_PAGE and request.path.count("/") > 1:
            return plain("There is no such page.", 404)  # its relative addresses would lead astray
        if (secret := guest_secret()) is None:
            g.store = store
            return None
        try:
            saved = store.library.links.analysis(secret)
        except AtlasError:
            return plain(_UNAVAILABLE, 503)
        if saved is None:
            return plain(_GONE, 404)
        view = saved_view(saved)
        if view.page not in guest_pages(saved):
            view = view.on("clusters")
        opened = Analysis(store, view)
        shared = replace(saved, address=view.link())
        g.store = GuestStore(store, shared, opened.options_for(opened.rules_step))
        if route in ("/", _ANY_PAGE) and "dataset" not in request.args:
            return redirect(f"./{view.link()}")
        if route == _CALLBACK_LIST:  # so that a guest's browser never calls the closed ones
            listed = app.dependencies().json
            return [
                c for c in listed if c["clientside_function"] or _is_open_callback(app, c["output"])
            ]
        return None if route in _FRAME or _is_open(app, route) else plain(CLOSED, 403)

    return cast(Store, LocalProxy(lambda: g.store))


def _is_open(app: Dash, route: str) -> bool:
    if route != _CALLBACKS:
        return is_open_to_guests(app.server.view_functions.get(request.endpoint))
    match request.get_json(silent=True):
        case {"output": str(output)}:
            return _is_open_callback(app, output)
    return False


def _is_open_callback(app: Dash, output: str) -> bool:
    return is_open_to_guests(app.callback_map.get(output, {}).get("callback"))
