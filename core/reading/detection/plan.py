"""The decision on a table: its layout and the part that each column plays."""

from dataclasses import dataclass, field

from ..building.keys import Key
from .table import Column

# A column's role → its meaning on the page.
ROLES = {
    "key": "Identifies the transaction",
    "item": "Each cell is an item",
    "list": "Each cell lists items",
    "flag": "Its title is an item",
    "value": "Gives column=value items",
    "range": "Gives column=range items",
    "quantity": "Tells returns from sales",
    "amount": "Gives each transaction's value",
    "time": "Tells when each transaction happened",
    "customer": "Tells who made each transaction",
    "place": "Tells where each transaction happened",
    "code": "Gives each item's stock code",
    "category": "Groups the items",
    "attribute": "Stays with its transaction",
    "unused": "Not used",
}


@dataclass
class Plan:
    layout: str
    items: list[Column]
    keys: list[Column] = field(default_factory=list)
    grouping: Key | None = None  # by the keys, in the long layout
    quantity: Column | None = None
    lists: dict[Column, str] = field(default_factory=dict)  # item column → its separator
    flags: set[Column] = field(default_factory=set)
