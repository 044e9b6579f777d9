"""How a list of items is spelled in one cell, and how a spreadsheet is kept from running it."""

import re

from .itemsets import JOINER

FORMULA_START = r"[=+\-@\t\r]"
_NEEDS_QUOTES = re.compile(rf"""(?:^| )&(?: |$)|^"|^'{FORMULA_START}""")
_MEMBER = re.compile(rf'(?:"((?>(?:[^"]++|"")*))"|(.+?))(?:{JOINER}|\Z)', re.DOTALL)
_GUARD = re.compile(rf"^'(?={FORMULA_START})")


def as_member(name: str) -> str:
    """Quote a name that could be taken for two, as in `"salt & pepper" & oil`."""
    return '"' + name.replace('"', '""') + '"' if _NEEDS_QUOTES.search(name) else name


def members(cell: str) -> list[str]:
    """The names in a cell that was exported from here."""
    parts = _MEMBER.findall(_GUARD.sub("", cell))
    return [bare or quoted.replace('""', '"') for quoted, bare in parts]
