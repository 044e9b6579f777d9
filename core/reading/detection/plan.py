"""One reading of a table: its layout, the part that each column plays, and its score."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...ground.phrases import quoted
from .keys import Key
from .order_lines import OrderLines
from .table import Column

_MOST_NAMED = 64  # columns, in settings that may go into an address

# A column's role → its meaning on the page.
ROLES = {
    "key": "Identifies the basket",
    "item": "Each cell is an item",
    "list": "Each cell lists items",
    "flag": "Its title is an item",
    "value": "Gives column=value items",
    "range": "Gives column=range items",
    "quantity": "Tells returns from sales",
    "count": "Tells for how many equal rows each stands",
    "amount": "Gives each basket's value",
    "time": "Tells when each basket happened",
    "clock": "Adds the time of day to the date",
    "customer": "Tells who made each basket",
    "place": "Tells where each basket happened",
    "code": "Gives each item's stock code",
    "category": "Groups the items",
    "attribute": "Stays with its basket or row",
    "unused": "Not used",
}


@dataclass
class Plan:
    layout: str
    items: list[Column]
    keys: list[Column] = field(default_factory=list)
    scores: dict[str, float] = field(default_factory=dict)  # what a signal says → its points
    lines: OrderLines | None = None  # in the long layout
    roles: dict[str, Column] = field(default_factory=dict)  # those that one column plays
    lists: dict[Column, str] = field(default_factory=dict)  # item column → its separator
    flags: set[Column] = field(default_factory=set)
    amount_is_per: str = "line"  # or "unit" or "order"

    @property
    def score(self) -> float:
        return round(sum(self.scores.values()), 3)

    @property
    def grouping(self) -> Key | None:
        return self.lines.lines.key if self.lines else None

    @property
    def size(self) -> int:
        """The number of transactions."""
        return self.grouping.count if self.grouping else len(self.items[0].rows)

    def per_transaction(self, column: Column) -> np.ndarray:
        """Each transaction's code in a column; none at all if it changes from line to line."""
        codes = self.grouping.value_of(column) if self.grouping else column.codes
        return np.empty(0, np.int32) if codes is None else codes

    @property
    def description(self) -> str:
        items = quoted(column.name for column in self.items)
        text = {
            "long": f"Rows with the same “{Key(self.keys).label}” are one basket, of {items}",
            "basket": f"Each row is a basket, of {items}",
            "onehot": "Each row is a basket, and each column is an item",
            "table": "Each row is a record, and each column is an attribute",
        }[self.layout]
        count = self.roles.get("count")
        return f"{text}; “{count.name}” says how many such rows there are" if count else text

    def settings_against(self, other: "Plan") -> dict[str, Any]:
        """The settings that choose this reading, and rule out another."""
        settings: dict[str, Any] = {"layout": self.layout}
        if self.layout == "long":
            settings["key_columns"] = tuple(column.name for column in self.keys)
        if self.layout in ("long", "basket") and len(self.items) <= _MOST_NAMED:
            settings["item_columns"] = tuple(column.name for column in self.items)
        if count := self.roles.get("count"):
            settings["count_column"] = count.name
        elif "count" in other.roles:
            settings["count_column"] = "none"
        return settings

    def restates(self, other: "Plan") -> bool:
        """Whether this has another's baskets, but for a longer key or codes in place of names."""
        if (self.layout, self.roles.get("count")) != (other.layout, other.roles.get("count")):
            return False
        mine, theirs = ([c for c in plan.items if c.distinct] for plan in (self, other))
        if mine == theirs:
            slack = 0.02 * self.size if len(self.keys) > len(other.keys) else 0
            return abs(self.size - other.size) <= slack
        is_alike = self.lines and self.size == other.size
        fewest = min(column.distinct for column in self.items + other.items)
        return bool(is_alike) and Key(self.items + other.items).count <= 1.2 * fewest
