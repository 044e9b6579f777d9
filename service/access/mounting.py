"""The app is served at its root, under a proxy's prefix, and under each read-only link."""

import re
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import request

_SECRET = "ruleatlas.guest_secret"
_GUEST_PATH = re.compile(r"/shared/(?:([^/]*)/(.*)|.*)", re.DOTALL)  # cut short, it has no secret


def guest_path(secret: str) -> str:
    return f"shared/{secret}/view"


def guest_secret() -> str | None:
    """The secret in this request's path, right or wrong. None if it is not a guest's."""
    return request.environ.get(_SECRET)


def mounted(app: WSGIApplication, prefix: str) -> WSGIApplication:
    """Take both beginnings off the path. Pages use relative addresses, so they need neither."""

    def serve(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        path = "/" + environ["PATH_INFO"].removeprefix(prefix).removeprefix("/")
        if guest := _GUEST_PATH.fullmatch(path):
            environ[_SECRET], path = guest[1] or "", f"/{guest[2] or ''}"
        environ["PATH_INFO"] = path
        return app(environ, start_response)

    return serve
