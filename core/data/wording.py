"""Items in words. A table has rows, and its items read "contract is month-to-month"."""

from collections.abc import Iterable

from ..ground.memo import remembered
from .conditions import Condition
from .transactions import Transactions


def item_words(data: Transactions, item: str) -> str:
    """An item for a title, caption or sentence. A basket's item keeps its name."""
    if condition := item_conditions(data).get(item):
        return str(condition)
    return item.replace("=", " is ", 1) if data.layout == "table" else item


def items_words(data: Transactions, items: Iterable[str]) -> tuple[str, ...]:
    """`item_words` of each item."""
    return tuple(item_words(data, item) for item in items)


@remembered
def item_conditions(data: Transactions) -> dict[str, Condition]:
    """The condition behind each item that was made of a table's column."""
    return {
        item: condition
        for column in data.columns
        for item, condition in zip(column.items, column.conditions, strict=True)
        if item
    }
