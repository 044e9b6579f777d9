"""Who may use the server: anyone on this computer, or on a network whoever has the token."""

import hashlib
import hmac
import ipaddress
import os
import secrets
import socket
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import psutil
from flask import Flask, Response, current_app, make_response, redirect, request
from flask.typing import ResponseReturnValue

from ...core import SettingError
from ..storage.files import locked, write_durably
from .mounting import guest_secret

_MAX_REQUEST_BYTES = 2**22  # uploads raise it for themselves
_SHORTEST_TOKEN = 16
_LOGIN_LASTS = timedelta(days=30)
_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "font-src 'self' data:; frame-ancestors 'none'; base-uri 'none'; form-action 'self'"
)
_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP")


@dataclass(frozen=True)
class Access:
    """Without a token only this computer gets in."""

    token: str | None = None
    url: str = ""  # where users reach the server, if that is through a proxy or by another name

    @classmethod
    def by_token(cls, folder: Path, url: str = "") -> "Access":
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

    def greeting(self, host: str, port: int) -> str:
        """The start-up message of a server that listens at this address."""
        host = socket.gethostname() if host in ("0.0.0.0", "::") else host
        own = f"http://{f'[{host}]' if ':' in host else host}:{port}/"
        query = f"?{urlencode({'token': self.token})}" if self.token else ""
        return f"Rule Atlas is at {self.url or own}{query}" + f" by way of {own}" * bool(self.url)


def listening_address() -> tuple[str, int]:
    """Where this gunicorn worker listens. On a Unix socket, or with --preload, it cannot tell."""
    sockets = psutil.Process().net_connections("tcp")
    found = (
        (s.laddr.ip, s.laddr.port) for s in sockets if s.laddr and s.status == psutil.CONN_LISTEN
    )
    return next(found, ("HOST", 8000))


def _kept_token(folder: Path) -> str:
    with locked(folder):  # several web processes may start at once
        if not (file := folder / "token").exists():
            write_durably(file, secrets.token_urlsafe().encode())
        return file.read_text().strip()


def is_loopback(host: str | None) -> bool:
    address = _ip_address(host)
    return address.is_loopback if address else host == "localhost"


def _ip_address(host: str | None) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host or "")
    except ValueError:
        return None


def current_access() -> Access:
    return current_app.extensions[__name__]


def plain(text: str, status: int) -> Response:
    return Response(text + "\n", status, mimetype="text/plain")


def guard(server: Flask, access: Access, script_hashes: Callable[[], Sequence[str]]) -> None:
    """Other sites never get in, nor get called. A guest's link is checked in `callers`."""
    server.config["MAX_CONTENT_LENGTH"] = _MAX_REQUEST_BYTES
    server.extensions[__name__] = access

    @server.before_request
    def admit() -> ResponseReturnValue | None:
        if request.path == "/healthz":
            return plain("ok", 200)
        if _is_cross_site(access.url):
            return plain("Requests from other sites are refused.", 403)
        if not access.token:
            return _admit_local()
        if not _is_own_name(_host_name(), access.url):
            hint = "To use it, start the server with RULEATLAS_URL set to this address."
            return plain(f"This server does not know itself by that name. {hint}", 403)
        return _admit_with(access.token, access.url) if guest_secret() is None else None

    @server.after_request
    def restrict(response: Response) -> Response:
        policy = f"{_POLICY}; script-src 'self' {' '.join(script_hashes())}"
        response.headers.setdefault("Content-Security-Policy", policy)
        response.headers.setdefault("Cache-Control", "private, no-cache")
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Referrer-Policy"] = "same-origin"  # an address may hold a guest's secret
        return response


def _is_cross_site(url: str) -> bool:
    """Another site may link here, and do nothing else."""
    origin, headers = request.origin, request.headers
    if origin and origin.partition("://")[2] not in (request.host, urlsplit(url).netloc or None):
        return True
    is_link = request.method == "GET" and headers.get("Sec-Fetch-Dest") == "document"
    return headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and not is_link


def _host_name() -> str | None:
    """Any site can point a name of its own at this server, so the name is checked."""
    return urlsplit(f"//{request.host}").hostname


def _is_own_name(name: str | None, url: str) -> bool:
    own = {"localhost", socket.gethostname().lower(), urlsplit(url).hostname}
    return name is not None and (name in own or _ip_address(name) is not None)


def _admit_local() -> ResponseReturnValue | None:
    # No browser speaks HTTP/1.0, but a bare nginx proxy_pass does, and adds no header.
    is_relayed = request.environ.get("SERVER_PROTOCOL") == "HTTP/1.0"
    if is_relayed or any(name in request.headers for name in _PROXY_HEADERS):
        return plain("To serve through a proxy, start the server with --url.", 403)
    if is_loopback(request.remote_addr) and is_loopback(_host_name()):
        return None
    return plain("This server answers only on localhost. Start it with --host to share it.", 403)


def _admit_with(token: str, url: str) -> ResponseReturnValue | None:
    # Browsers share cookies between ports, so each token has a cookie of its own.
    proof = hashlib.sha256(token.encode()).hexdigest()
    name, value = f"ruleatlas-{proof[:8]}", proof[8:]
    if hmac.compare_digest(request.args.get("token", "").encode(), token.encode()):
        response = make_response(redirect("./"))
        # With no path, the cookie is for the folder that the browser sees, whatever the prefix.
        is_tls = request.is_secure or url.startswith("https:")
        response.set_cookie(
            name, value, _LOGIN_LASTS, path=None, secure=is_tls, httponly=True, samesite="Lax"
        )
        return response
    if hmac.compare_digest(request.cookies.get(name, "").encode(), value.encode()):
        return None
    return plain("Open the link that the server printed when it started.", 401)
