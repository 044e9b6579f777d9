"""A dashboard inside a notebook's or a script's own process."""

import secrets
import threading
from pathlib import Path
from typing import Any

from werkzeug.serving import WSGIRequestHandler, make_server

from ..service.access.token import Access, open_in_browser
from ..service.jobs.settings import refuse_windows
from ..service.store import Store
from .factory import create_app

_HOST = "127.0.0.1"


class _Quiet(WSGIRequestHandler):
    def log_request(self, *_arguments: Any) -> None:
        """A line for each request would fill the notebook."""


class BackgroundServer:
    """Serves a data folder on a free loopback port, until `close` or the end of the process."""

    def __init__(self, folder: Path) -> None:
        refuse_windows()
        self.store = Store(folder)
        # A notebook saves the printed link, so the token must not outlive this server.
        self._access = Access(secrets.token_urlsafe())
        app = create_app(self.store, self._access).server
        self._server = make_server(_HOST, 0, app, threaded=True, request_handler=_Quiet)
        self._thread = threading.Thread(target=self._server.serve_forever, daemon=True)
        self._thread.start()

    def link(self, address: str = "") -> str:
        """The link that signs a browser in, and opens a view such as `rules?dataset=grocery`."""
        return self._access.link(_HOST, self._server.port, address)

    def open(self, address: str = "") -> None:
        """Show a view in the desktop's browser, if there is one."""
        open_in_browser(self.link(address), self.store.folder.work)

    def wait(self) -> None:
        """Keep a script from ending, until Ctrl-C or `close`."""
        self._thread.join()

    def close(self) -> None:
        self._server.shutdown()
        self.store.pool.close()
