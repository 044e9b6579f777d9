"""What the steps of a reading tell the user."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, SupportsInt

from ..transactions import Alternative


@dataclass
class Notes:
    format: str = ""
    sheets: tuple[str, ...] = ()
    detected: dict[str, Any] = field(default_factory=dict)  # setting → the value that was used
    notices: list[str] = field(default_factory=list)
    headlines: list[str] = field(default_factory=list)  # short enough for the one-line summary
    alternatives: list[Alternative] = field(default_factory=list)

    def say(self, notice: str) -> None:
        self.notices.append(notice)

    def left_out(self, count: SupportsInt, noun: str, detail: str = "") -> None:
        if count:
            self.say(f"Left out {counted(count, noun)}{detail}.")

    def offer(self, description: str, **settings: Any) -> None:
        self.alternatives.append(Alternative(description, settings))


def counted(count: SupportsInt, noun: str) -> str:
    return f"{int(count):,} {noun}{'' if count == 1 else 's'}"


def quoted(texts: Iterable[str], most: int = 3) -> str:
    """The first few texts, shortened to suit a message."""
    first = list(islice(texts, most + 1))
    shown = [f"“{text[:60]}{'…' * (len(text) > 60)}”" for text in first[:most]]
    return ", ".join(shown + ["…"] * (len(first) > most))
