"""Results in a line each, for a reader who has a minute."""

from collections.abc import Sequence
from typing import NamedTuple

from ..data.transactions import Transactions
from ..data.wording import items_words
from ..ground.phrases import listed
from ..theme_search.titles import capitalised, readable


class Headline(NamedTuple):
    label: str
    text: str


def items_title(data: Transactions, *sides: Sequence[str], link: str = "with") -> str:
    """An item, or a rule's two sides. Names in capitals are calmed, as in the themes' titles."""
    named = [items_words(data, side) for side in sides if side]
    title = f" {link} ".join(listed(list(map(readable, side))) for side in named)
    return capitalised(title) if named[0][0].isupper() else title


def first_few(names: Sequence[str], total: int, most: int) -> str:
    """Semicolons part the names, since titles have commas of their own."""
    shown = "; ".join(names[:most])
    return f"{shown}; and {total - most:,} more" if total > most else shown
