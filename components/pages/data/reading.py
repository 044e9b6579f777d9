"""The part of the Data page that shows how a file was read, and lets the user correct it."""

from itertools import zip_longest
from typing import Any

from dash import html

from ....core import Transactions
from ....core.data.transactions import Account
from ....core.pipeline import READ
from ....core.reading import ROLES
from ...controls import control
from ...view import View
from ...widgets import button_link, notices, panel, table

_ROWS, _CELLS, _MOST_TAGS = 6, 12, 60


def reading_panel(view: View, data: Transactions | None) -> html.Section:
    """The controls are there even if reading failed, since a setting may be the remedy."""
    account = Account() if data is None else data.account
    alternatives = [
        ["Also plausible: ", html.A(other.description, href=view.without().link(**other.settings))]
        for other in account.alternatives
    ]
    return panel(
        "How the file was read",
        account.summary,
        notices(alternatives, kind="warning"),
        html.Div([] if data is None else _preview(data), className="halves"),
        html.P(_roles(account), className="note roles"),
        notices(() if data is None else data.notices),
        html.Details(
            [html.Summary("Correct the reading"), *_controls(view, account, data)],
            open=view.has(READ),
        ),
    )


def _roles(account: Account) -> list[Any]:
    parts = []
    for role, names in account.columns_by_role(_CELLS).items():
        parts += [html.B(f"{role.capitalize()}: ", title=ROLES[role]), f"{names}. "]
    return parts


def _preview(data: Transactions) -> list[Any]:
    rows = [row[:_CELLS] for row in data.account.first_rows[:_ROWS]]
    padded = list(zip(*zip_longest(*rows, fillvalue=""), strict=True))
    baskets = ([", ".join(data.transaction(index)[:40])] for index in range(min(len(data), _ROWS)))
    return [
        html.Div([html.H3("The first rows"), table([], padded, "raw")]),
        html.Div([html.H3("The first transactions"), table([], baskets, "raw")]),
    ]


def _controls(view: View, account: Account, data: Transactions | None) -> list[Any]:
    columns = list(account.columns)[:500]
    suggestions = {
        "sheet": account.sheets,
        "drop_items": data.commonest(500) if data else (),
        **{name: columns for name in READ.settings.declared() if "_column" in name},
    }
    detected = dict(account.settings)
    if len(detected.get("item_columns", ())) > _MOST_TAGS:
        del detected["item_columns"]  # too many to edit one by one; ignore_columns takes some out
    in_effect = READ.arguments({**detected, **view.options})
    fields = [
        control(name, value, suggestions=suggestions.get(name, ()))
        for name, value in sorted(in_effect.items(), key=lambda entry: _place(entry[0]))
    ]
    reset = button_link("Detect everything again", view.without(READ).link(), quiet=True)
    return [html.Div(fields, className="fields"), reset if view.has(READ) else None]


def _place(name: str) -> int:
    """Single values come first, then lists, then switches."""
    return {tuple: 1, bool: 2}.get(READ.settings.declared()[name].kind, 0)
