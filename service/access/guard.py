"""Who may use the server: whoever has the token, and guests under their links."""

import ipaddress
import socket
from collections.abc import Callable, Sequence
from urllib.parse import urlsplit

from flask import Flask, Response, current_app, request

from .mounting import guest_secret
from .sign_in import sign_in
from .token import Access

_MAX_REQUEST_BYTES = 2**22  # uploads raise it for themselves
_BY_PROXY = "Behind a proxy, start the server with --url or RULEATLAS_URL set to this address."
_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "font-src 'self' data:; frame-ancestors 'none'; base-uri 'none'; form-action 'self'"
)


def current_access() -> Access:
    return current_app.extensions[__name__]


def is_only_local() -> bool:
    """Whether the links that this request makes would work only on the server's own computer."""
    root = current_access().url or request.url_root
    return urlsplit(root).hostname in ("localhost", "127.0.0.1", "::1")


def plain(text: str, status: int) -> Response:
    return Response(text + "\n", status, mimetype="text/plain")


def guard(server: Flask, access: Access, script_hashes: Callable[[], Sequence[str]]) -> None:
    """Other sites never get in, nor get called. A guest's link is checked in `guest_scope`."""
    server.config["MAX_CONTENT_LENGTH"] = _MAX_REQUEST_BYTES
    server.extensions[__name__] = access

    @server.before_request
    def admit() -> Response | None:
        if request.path == "/healthz":
            return plain("ok", 200)
        if _is_cross_site(access.url):
            return plain(f"Requests from other sites are refused. {_BY_PROXY}", 403)
        if not _is_own_name(access.url):
            return plain(f"This server does not know itself by that name. {_BY_PROXY}", 403)
        return sign_in(access) if guest_secret() is None else None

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


def _is_own_name(url: str) -> bool:
    """Any site can point a name of its own at this server, so the name is checked."""
    if (name := urlsplit(f"//{request.host}").hostname) is None:
        return False
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return name in ("localhost", socket.gethostname().lower(), urlsplit(url).hostname)
    return True
