"""The command that starts the dashboard."""

import gc
import os
import socket
import tempfile
from pathlib import Path
from typing import Any

import click

from ..core import SettingError
from ..service.jobs.settings import JobSettings, refuse_windows


@click.command
@click.option(
    "--host",
    default="127.0.0.1",
    envvar="RULEATLAS_HOST",
    help="Where to listen. 0.0.0.0 opens the server to the network.",
)
@click.option(
    "--port",
    default=8050,
    envvar="RULEATLAS_PORT",
    type=click.IntRange(0, 65535),
    help="0 picks a free one.",
)
@click.option(
    "--url",
    default="",
    envvar="RULEATLAS_URL",
    help="Where users reach the server through a proxy, such as https://example.org/atlas.",
)
@click.option(
    "--workers",
    default=1,
    envvar="RULEATLAS_WEB_WORKERS",
    type=click.IntRange(1),
    help="How many processes answer requests.",
)
@click.option(
    "--data-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where uploads and results are kept. Default: $RULEATLAS_DATA_DIR, or ~/.ruleatlas.",
)
@click.option(
    "--scheduler",
    metavar="ADDRESS",
    help="Run jobs on this Dask cluster. Default: $RULEATLAS_SCHEDULER.",
)
@click.option(
    "--browser/--no-browser",
    default=True,
    envvar="RULEATLAS_BROWSER",
    help="Open the printed link, where there is a desktop.",
)
def serve(
    host: str,
    port: int,
    url: str,
    workers: int,
    data_dir: Path | None,
    scheduler: str | None,
    browser: bool,
) -> None:
    """Start the dashboard, and print the link that signs you in."""
    refuse_windows()
    # Imported here so that the other commands start without Dash.
    from gunicorn.app.base import BaseApplication

    from ..components import create_app
    from ..service.access.token import Access, open_in_browser
    from ..service.storage.folder import default_folder
    from ..service.store import Store

    listener = _listen(host, port)
    port = listener.getsockname()[1]
    store = Store(data_dir or default_folder(), JobSettings.from_environment(scheduler=scheduler))
    access = Access.by_token(store.folder.path, url)
    _find_temporary_folder(store.folder.work)

    def announce(worker: Any) -> None:
        if worker.age == 1:
            click.echo(f"{access.greeting(host, port)} (Ctrl-C stops it)")
            if browser:
                open_in_browser(access.link(host, port), store.folder.work)

    config = {
        "bind": f"fd://{listener.detach()}",
        "workers": workers,
        "threads": 16,
        "limit_request_line": 0,  # the address holds the view, which may name many items
        "loglevel": "warning",
        "graceful_timeout": 2,
        "control_socket_disable": True,
        "post_worker_init": announce,
    }

    class Server(BaseApplication):
        def load_config(self) -> None:
            for key, value in config.items():
                self.cfg.set(key, value)

        def load(self) -> Any:
            app = create_app(store, access)
            gc.freeze()  # searching the libraries' objects for garbage would stall every page
            return app.server

    Server().run()


def _find_temporary_folder(work: Path) -> None:
    """gunicorn needs one to start, and a read-only or full root has none that Python accepts."""
    try:
        tempfile.gettempdir()
    except FileNotFoundError:
        os.environ["TMPDIR"] = tempfile.tempdir = str(work)


def _listen(host: str, port: int) -> socket.socket:
    """Bind before gunicorn does, which would retry a busy port and then not say what to do."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except OSError as error:
        raise SettingError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Choose another --port or --host."
        ) from None
