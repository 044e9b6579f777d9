"""A table of rules that the server sorts and pages, so the browser never holds them all."""

import time
from typing import Any

import dash_ag_grid as dag
import numpy as np
from dash import ALL, MATCH, ClientsideFunction, Dash, Input, Output, State, no_update, set_props

from ..core import AtlasError, Rules
from ..core.itemsets import JOINER
from ..core.measures.catalogue import MEASURES, USUAL
from ..core.pipeline import CLUSTER, SELECT
from ..core.selection.ordering import ordered
from ..service.store import Store, Unfinished
from .analysis import Analysis
from .view import View

_BLOCK, _ROW_HEIGHT = 100, 40


def rule_table(view: View, count: int, page_size: int) -> dag.AgGrid:
    """The view's rules, or those of its open cluster."""
    sides = {"antecedent": ("If", 3), "consequent": ("Then", 2)}
    columns: list[dict[str, Any]] = [
        {
            "field": side,
            "headerName": name,
            "tooltipField": side,
            "flex": flex,
            "minWidth": 130,
            "cellClass": "side",
        }
        for side, (name, flex) in sides.items()
    ]
    columns += [
        {
            "field": key,
            "headerName": MEASURES[key].label,
            "headerTooltip": MEASURES[key].help,
            "type": "rightAligned",
            "width": 52 + 7 * max(len(MEASURES[key].label), 5),
            "sortingOrder": ["desc", "asc"],
        }
        for key in USUAL
    ]
    for column in columns:
        column["sort"] = {column["field"]: "asc", "-" + column["field"]: "desc"}.get(view["sort"])
    return dag.AgGrid(
        # The id names the rules, so other rules get a new table and never this one's cached rows.
        id={"rules": view.link(sort=None, shown=None)},
        rowModelType="infinite",
        columnDefs=columns,
        defaultColDef={"sortingOrder": ["asc", "desc"], "suppressMovable": True},
        dashGridOptions={
            "pagination": count > page_size,
            "paginationPageSize": page_size,
            "paginationPageSizeSelector": False,
            "cacheBlockSize": _BLOCK,
            "rowHeight": _ROW_HEIGHT,
            "headerHeight": _ROW_HEIGHT,
            "suppressMultiSort": True,
            "enableCellTextSelection": True,
            "tooltipShowDelay": 400,
        },
        className="rule-table",
        style={
            "height": _ROW_HEIGHT * (min(count, page_size) + 1) + (52 if count > page_size else 4)
        },
    )


def block_of_rows(analysis: Analysis, start: int, stop: int) -> dict[str, Any]:
    view, rules = analysis.view, analysis.fetch(SELECT)
    rows = ordered(rules, view["sort"])
    if view.page == "clusters":
        rows = rows[analysis.fetch(CLUSTER).groups[rows] == view["cluster"] - 1]
    return {"rowData": _cells(rules, rows[start:stop][:_BLOCK]), "rowCount": len(rows)}


def _cells(rules: Rules, rows: np.ndarray) -> list[dict[str, str]]:
    cells = [
        {"antecedent": JOINER.join(rule.antecedent), "consequent": JOINER.join(rule.consequent)}
        for rule in map(rules.__getitem__, rows)
    ]
    for key in USUAL:
        for row, value in zip(cells, rules.measure(key, rows).tolist(), strict=True):
            row[key] = format(value, MEASURES[key].format)
    return cells


def register(app: Dash, store: Store) -> None:
    app.clientside_callback(
        ClientsideFunction("atlas", "sorted"),
        Input({"rules": ALL}, "getRowsRequest"),
        State({"rules": ALL}, "columnDefs"),
    )

    @app.callback(
        Output({"rules": MATCH}, "getRowsResponse"),
        Input({"rules": MATCH}, "getRowsRequest"),
        State({"rules": MATCH}, "id"),
        prevent_initial_call=True,
    )
    def send_rows(request: dict[str, Any] | None, table: dict[str, str]) -> Any:
        if not request:
            return no_update
        sorts = ["-" * (by["sort"] == "desc") + by["colId"] for by in request["sortModel"]]
        view = View.parse(View.parse(table["rules"]).link(sort=sorts))
        try:
            return block_of_rows(Analysis(store, view), request["startRow"], request["endRow"])
        except (AtlasError, Unfinished):
            set_props("refresh", {"data": time.time()})  # the page can say what happened
            return no_update
