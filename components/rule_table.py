"""A table of rules that the server sorts and pages, so the browser never holds them all."""

from typing import Any

import dash_ag_grid as dag
import numpy as np
from dash import ClientsideFunction, Dash, Input, html

from ..core import AtlasError, Clusters, Rules
from ..core.data.formulas.catalogue import MEASURES
from ..core.data.itemsets import JOINER
from ..core.data.wording import items_words
from ..core.figures.links import rule_change
from ..core.ground.memo import remembered
from ..core.pipeline import CLUSTER, SELECT
from ..core.selection.filters import meeting
from ..core.selection.ordering import ordered
from ..service.access.guests import open_to_guests
from ..service.store import Store, Unfinished
from .analysis import Analysis
from .display.evidence import PANEL
from .request_fields import request_field
from .rule_facts import measure_text
from .view import View

_PAGE, _BLOCK, _ROW_HEIGHT = 10, 100, 40
_PASSING = ("sort", "shown", *PANEL)  # a change of these keeps the table and its place


def rule_table(analysis: Analysis) -> html.Div:
    """The view's rules, or those of its open cluster."""
    view, count = analysis.view, _count(analysis)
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
            "width": 52 + 7 * min(max(len(MEASURES[key].label), 5), 16),
            "wrapHeaderText": True,
            "sortingOrder": ["asc", "desc"][:: 1 if MEASURES[key].lower_is_better else -1],
        }
        for key in shown_measures(view)
    ]
    for column in columns:
        column["sort"] = {column["field"]: "asc", "-" + column["field"]: "desc"}.get(view["sort"])
    grid = dag.AgGrid(
        id="rule-table",
        getRowId="params.data.opens",  # findings.js follows it
        rowModelType="infinite",
        columnDefs=columns,
        defaultColDef={"sortingOrder": ["asc", "desc"], "suppressMovable": True},
        dashGridOptions={
            "pagination": count > _PAGE,
            "paginationPageSize": _PAGE,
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
            "height": _ROW_HEIGHT * (min(max(count, 1), _PAGE) + 1) + (52 if count > _PAGE else 4)
        },
    )
    rules = view.link(**dict.fromkeys(_PASSING), columns=shown_measures(view))
    for_script: dict[str, Any] = {"data-rules": rules, "data-sort": view["sort"]}
    return html.Div(grid, id="table-rules", **for_script)  # table.js feeds it


def formatted(rules: Rules, key: str, rows: np.ndarray) -> list[str]:
    return [measure_text(key, value) for value in rules.measure(key, rows).tolist()]


def shown_measures(view: View) -> list[str]:
    """The chosen columns, and the one that is sorted by."""
    keys = dict.fromkeys([*view["columns"], view["sort"].removeprefix("-")])
    return [key for key in keys if key in MEASURES]


def _count(analysis: Analysis) -> int:
    """Without sorting where that can be done, so that the page shows before its rows do."""
    view = analysis.view
    if view.page != "clusters":
        return len(analysis.fetch(SELECT))
    if view["table_where"]:
        return len(_rows(analysis))
    return int(np.count_nonzero(analysis.fetch(CLUSTER).groups == view["cluster"] - 1))


def _rows(analysis: Analysis) -> np.ndarray:
    view, rules = analysis.view, analysis.fetch(SELECT)
    if view.page != "clusters" or view["cluster"] is None:
        return ordered(rules, view["sort"])
    members = _members(analysis.fetch(CLUSTER), view["cluster"] - 1, view["sort"])
    return meeting(rules, members, view["table_where"])


@remembered
def _members(clusters: Clusters, cluster: int, sort: str) -> np.ndarray:
    rows = ordered(clusters.rules, sort)
    return rows[(clusters.groups == cluster)[rows]]


def _block(analysis: Analysis, start: int) -> dict[str, Any]:
    rules, everything = analysis.fetch(SELECT), _rows(analysis)
    rows = everything[start : start + _BLOCK]
    columns = {key: formatted(rules, key, rows) for key in shown_measures(analysis.view)}
    spelled = rules.spelled(rows)
    for side in ("antecedent", "consequent"):
        columns[side] = [
            JOINER.join(items_words(rules.data, getattr(rule, side))) for rule in spelled
        ]
    columns["opens"] = list(map(rule_change, spelled))
    cells = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    return {"rows": cells, "count": len(everything)}


def register(app: Dash, store: Store) -> None:
    app.clientside_callback(
        ClientsideFunction("table", "ready"), Input("rule-table", "getRowsRequest")
    )

    @app.server.post("/rows")
    @open_to_guests
    def send_rows() -> dict[str, Any]:
        view = View.parse(
            View.parse(request_field("address", str)).link(sort=request_field("sort", str))
        )
        try:
            return _block(Analysis(store, view.usable()[0]), request_field("start", int))
        except (AtlasError, Unfinished):
            return {}  # the page can say what happened
