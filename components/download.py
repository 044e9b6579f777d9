"""The route that gives a view's rules as CSV."""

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
        try:
            blocks = csv_blocks(Analysis(store, view).fetch(SELECT), view["columns"])
        except (AtlasError, Unfinished):
            return Response(
                "These rules are not ready. Open them on the Rules page.",
                404,
                mimetype="text/plain",
            )
        return Response(blocks, mimetype="text/csv", headers={"Content-Disposition": "attachment"})
