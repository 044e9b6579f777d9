"""The part of the Data page where a table's numeric columns are cut into ranges."""

import json
from typing import Any

from dash import dcc, html

from ....core import Transactions
from ....core.data.columns import TableColumn
from ....core.ground.phrases import counted
from ....core.reading.numbers import EACH, given_cuts, ranges_text
from ....core.summaries.ranges import RangesSummary, summarise_ranges
from ...analysis import Analysis
from ...widgets import panel

_SHOWN, _MOST, _MOST_RANGES = 12, 72, 12


def ranges_panel(analysis: Analysis, data: Transactions) -> html.Section | None:
    """Columns that are cut come first, in the file's order."""
    numeric = [column for column in data.columns if len(column.numbers) > 1]
    numeric.sort(key=lambda column: column.cuts is None and not _is_given(analysis, column))
    if not numeric:
        return None
    editors = [_editor(analysis, column) for column in numeric[:_MOST]]
    note = (
        f"Type where the ranges begin, or “{EACH}” to keep every number apart, "
        "and press Enter. Themes and rules use these ranges; drivers choose their own cuts."
    )
    if len(numeric) > _MOST:
        note += " For the columns that are not shown, set Cuts under “Correct the reading”."
    more = [
        html.Summary(counted(len(editors) - _SHOWN, "more column")),
        html.Div(editors[_SHOWN:], className="ranges"),
    ]
    is_edited = any(_is_given(analysis, column) for column in numeric[_SHOWN:])
    return panel(
        "Ranges",
        note,
        html.Div(editors[:_SHOWN], className="ranges"),
        html.Details(more, open=is_edited) if len(editors) > _SHOWN else None,
    )


def _is_given(analysis: Analysis, column: TableColumn) -> bool:
    return column.name.casefold() in map(str.casefold, given_cuts(analysis.view["ranges"]))


def _editor(analysis: Analysis, column: TableColumn) -> html.Div:
    """ranges.js puts what is typed into the `ranges` setting, beside the other columns' cuts."""
    view, summary = analysis.view, summarise_ranges(column)
    given = given_cuts(view["ranges"]).items()
    others = [ranges_text(*one) for one in given if one[0].casefold() != column.name.casefold()]
    field = dcc.Input(
        value=summary.cuts,
        type="text",
        disabled=analysis.store.read_only,
        id={"cuts": column.name, "drawn": summary.cuts},
    )
    reset = None
    if _is_given(analysis, column) and not analysis.store.read_only:
        reset = html.A("Reset", href=view.keeping(ranges=others or None))
    about: dict[str, Any] = {
        "data-cuts": json.dumps({"column": column.name, "others": others, "drawn": summary.cuts})
    }
    counts = [
        html.Li([name, html.Span(f"{rows:,}", className="note")])
        for name, rows in summary.ranges[:_MOST_RANGES]
    ]
    return html.Div(
        [
            html.H3([column.name, reset]),
            _histogram(summary),
            html.Label([html.Span(f"Cuts of {column.name}", className="unseen"), field], **about),
            html.Ul(counts),
        ]
    )


def _histogram(summary: RangesSummary) -> html.Div:
    bars = [html.Span(style={"height": f"{height:.1%}"}) for height in summary.bars]
    marks = [html.I(style={"left": f"{place:.1%}"}) for place in summary.marks]
    label: dict[str, Any] = {"aria-label": f"Histogram of {summary.column}"}
    ends = html.Div([html.Span(end) for end in summary.ends], className="ends note")
    return html.Div([html.Div(bars + marks, className="histogram", role="img", **label), ends])
