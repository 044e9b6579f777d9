"""The token that every user but a guest needs, and the links that carry it."""

import html
import os
import secrets
import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from urllib.parse import urlencode, urlsplit

import psutil

from ...core import SettingError
from ..storage.files import locked, write_durably

_SHORTEST_TOKEN = 16


@dataclass(frozen=True)
class Access:
    """How users reach a server and get in."""

    token: str
    url: str = ""  # where users reach the server, if that is through a proxy or by another name

    @classmethod
    def by_token(cls, folder: Path, url: str = "") -> Self:
        """The token is $RULEATLAS_TOKEN, or else made once and kept in the data folder."""
        if url and not (url.startswith(("http://", "https://")) and urlsplit(url).hostname):
            raise SettingError(
                f"The address must look like https://example.org/atlas, not {url!r}."
            )
        token = os.environ.get("RULEATLAS_TOKEN") or _kept_token(folder)
        if len(token) < _SHORTEST_TOKEN:
            raise SettingError(
                f"The token must have at least {_SHORTEST_TOKEN} characters. Set a longer "
                f"RULEATLAS_TOKEN, or unset it and delete {folder / 'token'} to get a new one."
            )
        return cls(token, url and url.rstrip("/") + "/")

    def link(self, host: str, port: int, address: str = "") -> str:
        """The link that signs a browser in, and opens a view such as `rules?dataset=grocery`."""
        joiner = "&" if "?" in address else "?"
        return f"{self.url or _root(host, port)}{address}{joiner}{urlencode({'token': self.token})}"

    def greeting(self, host: str, port: int) -> str:
        """The start-up message of a server that listens at this address."""
        text = f"Rule Atlas is at {self.link(host, port)}"
        return f"{text} by way of {_root(host, port)}" if self.url else text


def _root(host: str, port: int) -> str:
    host = socket.gethostname() if host in ("0.0.0.0", "::") else host
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/"


def _kept_token(folder: Path) -> str:
    file = folder / "token"
    with locked(folder):  # several web processes may start at once
        if not (token := file.exists() and file.read_text(errors="ignore").strip()):
            token = secrets.token_urlsafe()
            with suppress(OSError):  # on a full disk, it lasts as long as this server
                write_durably(file, token.encode())
        return token


def listening_address() -> tuple[str, int]:
    """Where this gunicorn worker listens. On a Unix socket, or with --preload, it cannot tell."""
    sockets = psutil.Process().net_connections("tcp")
    found = (
        (s.laddr.ip, s.laddr.port) for s in sockets if s.laddr and s.status == psutil.CONN_LISTEN
    )
    return next(found, ("HOST", 8000))


def open_in_browser(link: str, private_folder: Path) -> None:
    """Open a link on the desktop, if there is one.

    Other accounts can read a command line, so the browser is given a file that leads to the link.
    """
    has_desktop = any(map(os.environ.get, ("BROWSER", "DISPLAY", "WAYLAND_DISPLAY")))
    if not (has_desktop or sys.platform == "darwin"):
        return
    file, target = private_folder / "open.html", html.escape(link)
    page = f'<meta http-equiv="refresh" content="0;url={target}"><a href="{target}">Rule Atlas</a>'
    with suppress(OSError), locked(private_folder):  # on a full disk, the printed link remains
        write_durably(file, page.encode())
        threading.Thread(target=webbrowser.open, args=[file.as_uri()], daemon=True).start()
