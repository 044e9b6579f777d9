"""Builds the app. Nothing is global, so several can live in one process."""

from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from dash import Dash
from flask import Flask

from .. import assets
from ..service.access.guard import guard
from ..service.access.mounting import mounted
from ..service.access.token import Access
from ..service.access.upload import register_upload
from ..service.store import Store
from . import controls, figures, notes, router, rule_table, shell, status
from .download import register_download
from .guest_scope import scoped_store
from .pages import PAGES


def create_app(whole_store: Store, access: Access | None = None) -> Dash:
    """By default the token is the data folder's."""
    access = access or Access.by_token(whole_store.folder.path)
    app = Dash(
        __name__,
        server=False,
        title="Rule Atlas",
        update_title="",
        assets_folder=str(Path(assets.__file__).parent),
        index_string=shell.INDEX,
        compress=True,
        suppress_callback_exceptions=True,
    )
    server = Flask(__name__, static_folder=None)
    app.init_app(server, requests_pathname_prefix="./")  # relative, so that any prefix works
    vars(server)["wsgi_app"] = mounted(server.wsgi_app, urlsplit(access.url).path)
    guard(server, access, cache(app.csp_hashes))
    store = scoped_store(app, whole_store)
    app.layout = shell.layout()
    for part in (router, rule_table, notes, status):
        part.register(app, store)
    for page in PAGES.values():
        if page.register:
            page.register(app, store)
    for browser_part in (controls, figures):
        browser_part.register(app)
    register_upload(app.server, store)
    register_download(app.server, store)
    whole_store.pool.revive()
    return app
