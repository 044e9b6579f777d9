"""Builds the app. Nothing is global, so several can live in one process."""

from pathlib import Path

from dash import Dash

from .. import assets
from ..service.access import guard
from ..service.store import Store
from ..service.upload import register_upload
from . import controls, figures, notes, router, rule_panel, rule_table, shell, status
from .download import register_download
from .pages import PAGES


def create_app(store: Store, token: str | None = None) -> Dash:
    """Without a token the app answers only on this computer."""
    app = Dash(
        __name__,
        title="Rule Atlas",
        update_title="",
        assets_folder=str(Path(assets.__file__).parent),
        index_string=shell.INDEX,
        compress=True,
        suppress_callback_exceptions=True,
    )
    app.layout = shell.layout()
    for part in (router, rule_table, rule_panel, notes, status):
        part.register(app, store)
    for page in PAGES.values():
        if page.register:
            page.register(app, store)
    for browser_part in (controls, figures):
        browser_part.register(app)
    register_upload(app.server, store)
    register_download(app.server, store)
    guard(app.server, token, app.csp_hashes())
    store.pool.revive()
    return app
