"""The route that gives a view's rules as CSV."""

from contextlib import suppress

from flask import Flask, Response, request

from ..core import AtlasError
from ..core.export import csv_blocks
from ..core.pipeline import SELECT
from ..service.store import Store, Unfinished
from .analysis import Analysis
from .view import View

PAGE = "rules.csv"


def register_download(server: Flask, store: Store) -> None:
    @server.get(f"/{PAGE}")
    def download() -> Response:
        view = View.parse(f"?{request.query_string.decode(errors='replace')}")
        with suppress(AtlasError, Unfinished):
            # A link on any site can lead here, so it starts no mining.
            if (rules := Analysis(store, view).peek(SELECT)) is not None:
                headers = {"Content-Disposition": "attachment"}
                return Response(csv_blocks(rules, view["columns"]), 200, headers, "text/csv")
        text = "These rules are not ready. Open them on the Rules page."
        return Response(text, 404, mimetype="text/plain")
