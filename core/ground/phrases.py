"""Small pieces of the sentences that users read."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import SupportsInt


def counted(count: SupportsInt, noun: str) -> str:
    return f"{int(count):,} {noun}{'' if count == 1 else 's'}"


def listed(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)


def shortened(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def quoted(texts: Iterable[str], most: int = 3) -> str:
    """The first few texts, shortened to suit a message."""
    first = list(islice(texts, most + 1))
    shown = ", ".join(f"“{shortened(text, 60)}”" for text in first[:most])
    return f"{shown}, …" if len(first) > most else shown
