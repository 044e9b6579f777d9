"""A control that reaches every item. A long list is searched on the server (findings.js)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from dash import Dash, html

from ...core import AtlasError, Transactions
from ...core.data.wording import item_words
from ...service.access.guests import open_to_guests
from ...service.store import Store, Unfinished
from ..analysis import Analysis
from ..controls import control
from ..request_fields import request_field
from ..view import View

_MOST_SENT, _MOST_SHOWN = 5_000, 100


def item_picker(analysis: Analysis, name: str, value: Any, least: int = 1, **looks: Any) -> Any:
    """It opens on the items that are in `least` transactions, commonest first."""
    try:
        data = analysis.data
    except (AtlasError, Unfinished):
        return None  # the rest of the page says why
    enough = np.count_nonzero(data.item_counts >= least) if len(data) else len(data.items)
    offered: Sequence[Any] = data.commonest(min(int(enough), _MOST_SENT))
    if not offered:
        return None
    looks |= {"placeholder": "Type to search"}
    if isinstance(value, str):
        offered = tuple(dict.fromkeys(filter(None, [*offered, value])))
        looks |= {
            "searchable": True,
            "limit": _MOST_SHOWN,
            "clearButtonProps": {"aria-label": "Clear"},
        }
        if data.layout == "table" and enough <= _MOST_SENT:
            offered = [{"value": item, "label": item_words(data, item)} for item in offered]
    picker = control(name, value or type(value)(), suggestions=offered, **looks)
    searched: dict[str, Any] = {"data-item-search": name} if enough > _MOST_SENT else {}
    return html.Div(picker, className="item-picker", **searched)


def matching_items(data: Transactions, text: str) -> list[str]:
    """The very item that was typed, and then the commonest that contain the text."""
    wanted, names = text.strip().casefold(), data.commonest(len(data.items))
    matches = [name for name in names if wanted in name.casefold()]
    return sorted(matches, key=lambda name: name.casefold() != wanted)[:_MOST_SHOWN]


def register(app: Dash, store: Store) -> None:
    @app.server.post("/item-search")
    @open_to_guests
    def search_items() -> dict[str, list[str]]:
        view, _ = View.parse(request_field("address", str)).usable()
        try:
            return {"items": matching_items(Analysis(store, view).data, request_field("text", str))}
        except (AtlasError, Unfinished):
            return {"items": []}
