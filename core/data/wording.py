"""Data in words. A table has rows, and its items read "contract is month-to-month"."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from ..ground.memo import remembered
from .conditions import Condition
from .itemsets import JOINER
from .transactions import Transactions

# A title ends in what it identifies: `user_session` is a session, and `customer_order_id` is none.
_KEY_OF_A_GROUP = re.compile(
    r"(session|visit|user|customer|member|household|patient|student)s?"
    r"(?:[\W_]|unique|id|idx|index|uuid|no|nr|num|number|code|key|ref|name)*$"
)


def layout_noun(layout: str) -> str:
    """What one transaction is called while its file is still being read."""
    return "row" if layout == "table" else "basket"


def summary_of(headlines: Sequence[str], size: str) -> str:
    """A reading in one line, with its size after its layout."""
    return "; ".join([headlines[0], size, *headlines[1:]])


def noun_for(data: Transactions) -> str:
    """What one transaction is called: a row, a basket, or what the lines are grouped by."""
    if data.is_tabular:
        return "row"
    keys: Sequence[str] = data.account.settings.get("key_columns") or ()
    is_grouped = data.layout == "long" and len(keys) == 1
    group = _KEY_OF_A_GROUP.search(keys[0][-200:].casefold()) if is_grouped else None
    return group[1] if group else "basket"


def item_words(data: Transactions, item: str) -> str:
    """An item for a title, caption or sentence. A basket's item keeps its name."""
    if condition := item_conditions(data).get(item):
        return str(condition)
    return item.replace("=", " is ", 1) if data.layout == "table" else item


def items_words(data: Transactions, items: Iterable[str]) -> tuple[str, ...]:
    """`item_words` of each item."""
    return tuple(item_words(data, item) for item in items)


def rule_words(data: Transactions, rule: Sequence[Any]) -> str:
    """A rule, or its two sides, on one line: "odor is none & cap is flat ⇒ class is edible"."""
    return " ⇒ ".join(JOINER.join(items_words(data, side)) for side in rule[:2])


@remembered
def item_conditions(data: Transactions) -> dict[str, Condition]:
    """The condition behind each item that was made of a table's column."""
    return {
        item: condition
        for column in data.columns
        for item, condition in zip(column.items, column.conditions, strict=True)
        if item
    }
