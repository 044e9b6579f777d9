"""Who may use the server: anyone on this computer, or on a network whoever has the token."""

import hmac
import ipaddress
from collections.abc import Sequence
from urllib.parse import urlsplit

from flask import Flask, Response, make_response, redirect, request
from flask.typing import ResponseReturnValue

_COOKIE = "ruleatlas-token"
_MAX_REQUEST_BYTES = 2**22  # uploads raise it for themselves
_TEXT = {"Content-Type": "text/plain; charset=utf-8"}


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def guard(server: Flask, token: str | None, script_hashes: Sequence[str]) -> None:
    """Without a token only this computer gets in. Other sites never do, nor get called."""
    server.config["MAX_CONTENT_LENGTH"] = _MAX_REQUEST_BYTES
    policy = (
        f"default-src 'self'; script-src 'self' {' '.join(script_hashes)}; "
        "style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; font-src 'self' data:; "
        "frame-ancestors 'none'"
    )

    @server.before_request
    def admit() -> ResponseReturnValue | None:
        if request.path == "/healthz":
            return "ok\n", 200, _TEXT
        origin = request.headers.get("Origin")
        if origin and origin.partition("://")[2] != request.host:
            return "Requests from other sites are refused.\n", 403, _TEXT
        return _admit_with(token) if token else _admit_local()

    @server.after_request
    def restrict(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = policy
        response.headers["X-Content-Type-Options"] = "nosniff"
        return response


def _admit_local() -> ResponseReturnValue | None:
    # The Host header is checked too, since any site can point its own name at 127.0.0.1.
    if is_loopback(request.remote_addr) and is_loopback(urlsplit(request.host_url).hostname):
        return None
    return "This server answers only on localhost. Start it with --host to share it.\n", 403, _TEXT


def _admit_with(token: str) -> ResponseReturnValue | None:
    def is_right(given: str) -> bool:
        return hmac.compare_digest(given.encode(), token.encode())

    if is_right(request.args.get("token", "")):
        response = make_response(redirect("./"))
        response.set_cookie(_COOKIE, token, httponly=True, samesite="Lax")
        return response
    if is_right(request.cookies.get(_COOKIE, "")):
        return None
    return "Open the link that the server printed when it started.\n", 401, _TEXT
