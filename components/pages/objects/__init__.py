"""The Objects page: value clusters, object clusters and their rules, in three steps."""

from typing import Any

from dash import Dash, html
from flask import Response, request

from ....core import AtlasError
from ....core.objects.feature_settings import to_toml
from ....core.objects.table import ObjectTable
from ....core.pipeline.objects import OBJECTS, READ_OBJECTS, VALUES
from ....service.store import Store
from ...analysis import Analysis
from ...display.objects import OWN_NAMES, STAGES
from ...view import View
from ...widgets import button_link, empty_state, heading
from . import clusters, features, fields, rules
from .parts import rules_link

_DRAW = {"features": features.draw, "clusters": clusters.draw, "rules": rules.draw}
_FOR_TABLES = "This page is for tables"
_QUESTIONS = {
    "features": "Which values belong together?",
    "clusters": "Which kinds of rows are there?",
    "rules": "What holds within each kind?",
}


def draw(analysis: Analysis) -> list[Any]:
    view = analysis.view
    if view["rules_only"]:
        text = "This file holds rules. Open a table or a nested log to find its kinds of rows."
        return [
            heading("Objects"),
            empty_state(_FOR_TABLES, text, button_link("Choose data", "data")),
        ]
    table: ObjectTable = analysis.fetch(READ_OBJECTS)
    if not table.features:
        return [heading("Objects"), _not_a_table(view, table.layout)]
    lead = "Each row is an object, and each column one of its features."
    links = {stage: view.without().link(stage=stage) for stage in STAGES}
    links["clusters"] = view.without().link(stage="clusters", **dict.fromkeys(OWN_NAMES.values()))
    stage_parts = _DRAW[view["stage"]](analysis, table)
    found = analysis.peek(OBJECTS) if view["stage"] == "clusters" else None
    number = view["object_cluster"] or 1
    if found and number <= len(found.clusters) and not analysis.store.read_only:
        links["rules"] = rules_link(view, [number])
    steps = [
        html.A(
            [html.Span(number, className="badge"), html.B(title), html.Span(_QUESTIONS[stage])],
            href=links[stage],
            className="card",
            **({"aria-current": "step"} if stage == view["stage"] else dict[str, Any]()),
        )
        for number, (stage, title) in enumerate(STAGES.items(), 1)
    ]
    top = html.Div([heading("Objects", lead), *steps], className="object-steps")
    return [top, *stage_parts]


def _not_a_table(view: View, layout: str) -> html.Div:
    holds = "the lines of transactions" if layout == "long" else "baskets of items"
    actions = [
        button_link("See this file's clusters", view.on("clusters").link(population=None)),
        button_link("Try the job log sample", View("objects", {}).link(dataset="joblog"), True),
    ]
    if layout == "long":
        actions.append(button_link("Take each line as an object", view.link(layout="table"), True))
    return empty_state(
        _FOR_TABLES,
        "It finds kinds of rows in a table or a nested log, whose columns are features such as "
        f"age, site or time. This file holds {holds}, so its rules need no such step. If it is a "
        "table after all, change its layout on the Data page.",
        *actions,
    )


def register(app: Dash, store: Store) -> None:
    fields.register(app)

    @app.server.get(f"/{features.SETTINGS_FILE}")
    def feature_settings() -> Response:
        view = View.parse(f"?{request.query_string.decode(errors='replace')}")
        try:
            described = Analysis(store, view).peek(VALUES)
        except AtlasError:
            described = None
        if described is None:
            text = "These settings are not ready. Open them on the Objects page.\n"
            return Response(text, 404, mimetype="text/plain")
        headers = {"Content-Disposition": "attachment"}
        return Response(to_toml(described.settings), 200, headers, "application/toml")
