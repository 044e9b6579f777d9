"""Giving one column another role: the settings that change it and leave the rest as it is."""

from typing import Any

from ..data.transactions import Account
from .settings import SET_BY_NAME

_GIVE_ITEMS = ("item", "list", "flag", "value", "range")


def chosen_role(account: Account, column: str) -> str:
    """A column's role among those that can be picked, or else the one that it was found to have."""
    role = account.columns[column]
    if role in _GIVE_ITEMS:
        return "item"
    is_ignored = column.casefold() in map(str.casefold, account.settings["ignore_columns"])
    return "ignore" if is_ignored and role not in SET_BY_NAME else role


def pickable_roles(account: Account) -> list[str]:
    unfit = "count" if account.settings["layout"] == "long" else "quantity"
    return ["key", "item", *(role for role in SET_BY_NAME if role != unfit), "ignore"]


def with_role(
    account: Account, column: str, role: str, names_items: bool = False
) -> dict[str, Any]:
    """The settings to change, with None for those that are to be detected again.

    `names_items` says that the user has set item_columns, and did not leave them to detection.
    """
    settings, is_long = account.settings, account.settings["layout"] == "long"

    def others(name: str) -> list[str]:
        return [one for one in settings[name] if one.casefold() != column.casefold()]

    keys, items, ignored = map(others, ("key_columns", "item_columns", "ignore_columns"))
    changes: dict[str, Any] = {"layout": settings["layout"]}
    for single in SET_BY_NAME:
        if single == role or str(settings[f"{single}_column"]).casefold() == column.casefold():
            changes[f"{single}_column"] = column if single == role else "none"
    if role == "key":
        keys.append(column)
    elif role == "item":
        items = [column] if is_long else [*items, column]
    elif role == "ignore" or not is_long:
        ignored.append(column)
    if role == "key" and not is_long:  # whether rows share its values is for the cells to show
        changes |= {"layout": None, "quantity_column": None}
    elif is_long and not keys:  # or the key that was just removed would be detected again
        changes |= {"layout": "table", "quantity_column": None}
    # Items stay unnamed where they can, since a table may have thousands of columns.
    is_named = is_long or role == "item" or names_items
    lists = {
        "key_columns": keys,
        "item_columns": items if is_named and changes["layout"] == settings["layout"] else [],
        "ignore_columns": ignored,
    }
    return changes | {name: tuple(columns) or None for name, columns in lists.items()}
