"""The part of the Data page that shows how a file was read, and lets the user correct it."""

from contextlib import suppress
from itertools import zip_longest
from typing import Any

from dash import html

from ....core import AtlasError, Transactions
from ....core.data.transactions import Account
from ....core.data.wording import noun_for
from ....core.pipeline import READ
from ....core.summaries.reading import reading_summary
from ...analysis import Analysis
from ...controls import control, file_control
from ...view import View
from ...widgets import button_link, notices, panel, table
from .columns import columns_table
from .question import answers

_ROWS, _CELLS, _ITEMS = 6, 12, 40
_ELSEWHERE = ("item_names", "ranges", "rules_only")  # settings with controls of their own
_OF_LAYOUT = dict.fromkeys(["key_columns", "item_columns", "quantity_column"])
_RESETS = {"layout": _OF_LAYOUT, "pivot": _OF_LAYOUT | {"layout": None}}


def question_panel(view: View, data: Transactions | None) -> html.Div | None:
    if data is None or not (question := data.account.question):
        return None
    title = html.Div(
        [
            html.H2("Which reading of this file is right?"),
            html.P(f"Both fit. {question.cause} This page shows the first.", className="note"),
        ]
    )
    return html.Div([title, answers(view, question)], className="question")


def reading_panel(analysis: Analysis, data: Transactions | None) -> html.Section:
    """The controls are there even if reading failed, since a setting may be the remedy."""
    view, account = analysis.view, Account() if data is None else data.account
    parts = [] if data is None else _result(view, data)
    settings = html.Details(
        [html.Summary("Correct the reading"), *_controls(analysis, account, data)],
        open=data is None,
    )
    reset = view.without().keeping(**dict.fromkeys(READ.settings.declared()))
    is_corrected = not view.options.keys().isdisjoint(READ.settings.declared())
    again = button_link("Detect everything again", reset, quiet=True) if is_corrected else None
    parts += [settings, html.P(again)]
    summary = "" if data is None else reading_summary(data)
    return panel("How the file was read", summary, html.Div(parts, className="reading"))


def _result(view: View, data: Transactions) -> list[Any]:
    account = data.account
    asked = [answer.settings for answer in account.question.answers] if account.question else []
    others = [
        html.Li(html.A(other.description, href=view.without().keeping(**other.settings)))
        for other in account.alternatives
        if other.settings not in asked
    ]
    firsts = ([", ".join(data.transaction(at)[:_ITEMS])] for at in range(min(len(data), _ROWS)))
    return [
        columns_table(view, data) if account.first_cells else None,
        html.H3(f"The items of the first {noun_for(data)}s"),
        table([], firsts, "raw"),
        notices(data.notices[bool(asked) :]),
        html.H3("Other ways to read it") if others else None,
        html.Ul(others, className="other-readings"),
    ]


def _controls(analysis: Analysis, account: Account, data: Transactions | None) -> list[Any]:
    view, declared = analysis.view, READ.settings.declared()
    suggestions = {
        "sheet": account.sheets,
        "drop_items": data.commonest(500) if data else (),
        "ignore_columns": list(account.columns)[:500],
    }
    picked = [name for name in declared if "_column" in name and name != "ignore_columns"]
    in_effect = READ.arguments({**account.settings, **view.options})
    fields = [
        control(name, value, suggestions=suggestions.get(name, ()), also=_RESETS.get(name))
        for name, value in sorted(in_effect.items(), key=lambda entry: _place(entry[0]))
        if name not in _ELSEWHERE and not (name in picked and account.first_cells)
    ]
    rows = [row[:_CELLS] for row in account.first_rows[:_ROWS]]
    padded = list(zip(*zip_longest(*rows, fillvalue=""), strict=True))
    top = [html.H3("The top of the file"), table([], padded, "raw")] if rows else []
    return [html.Div(fields, className="fields"), _names_file(analysis), *top]


def _names_file(analysis: Analysis) -> html.Div:
    view, name = analysis.view, "the missing file"
    with suppress(AtlasError):
        name = analysis.file_name(view["item_names"])
    without = view.without().link(item_names=None)
    upload = file_control("item_names", view["dataset"], view["item_names"] and name, without)
    hint = html.P("Where the items are ids: a file with a column of ids and one of names.")
    return html.Div([upload, html.Div(hint, className="note")], className="row")


def _place(name: str) -> int:
    """Single values come first, then lists, then switches."""
    return {tuple: 1, bool: 2}.get(READ.settings.declared()[name].kind, 0)
