"""Results in a line each, for a reader who has a minute."""

from collections.abc import Sequence
from typing import NamedTuple


class Headline(NamedTuple):
    label: str
    text: str


def first_few(names: Sequence[str], total: int, most: int) -> str:
    """Semicolons part the names, since titles have commas of their own."""
    shown = "; ".join(names[:most])
    return f"{shown}; and {total - most:,} more" if total > most else shown
