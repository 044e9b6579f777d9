"""What the steps of a reading tell the user."""

from dataclasses import dataclass, field
from typing import Any, SupportsInt

from ..phrases import counted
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
