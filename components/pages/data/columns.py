"""A file's first rows, with a picker for each column's role. roles.js acts on a pick."""

import json
from typing import Any

from dash import html

from ....core import Transactions
from ....core.data.transactions import Account
from ....core.reading import ROLES
from ....core.reading.corrections import chosen_role, pickable_roles, with_role
from ....core.summaries.reading import column_outcomes
from ...view import View
from ...widgets import table

_LABELS = {
    "key": "Basket key",
    "time": "Date",
    "clock": "Time of day",
    "code": "Stock code",
    "count": "Count of rows",
    "attribute": "Detail",
    "unused": "Not used",
}


def columns_table(view: View, data: Transactions) -> html.Div:
    account, outcomes = data.account, column_outcomes(data)
    heads = [
        html.Div([_picker(view, account, name), html.B(name), html.Span(outcomes.get(name, ""))])
        for name in account.first_cells
    ]
    hidden = len(account.columns) - len(heads)
    more = f"And {hidden:,} more columns. To leave one out, name it under Ignored columns below."
    rows = zip(*account.first_cells.values(), strict=True)
    return html.Div(
        [table(heads, rows, "raw columns"), html.P(more if hidden else None, className="note")]
    )


def _picker(view: View, account: Account, column: str) -> html.Select:
    chosen = chosen_role(account, column)
    is_named = bool(view["item_columns"])
    options = [
        html.Option(
            _LABELS.get(role, role.capitalize()),
            value="" if role == chosen else json.dumps(with_role(account, column, role, is_named)),
        )
        for role in dict.fromkeys([chosen, *pickable_roles(account)])
    ]
    looks: dict[str, Any] = {"aria-label": f"Role of {column}", "data-role": chosen}
    # A new key makes a new element, which then shows its first option.
    return html.Select(options, title=ROLES[account.columns[column]], key=chosen, **looks)
