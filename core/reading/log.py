"""What the steps of a reading tell the user."""

from dataclasses import dataclass, field
from typing import Any, SupportsInt

from ..data.transactions import Alternative, Answer, Question
from ..ground.phrases import counted
from .times import Times


@dataclass
class ReadingLog:
    format: str = ""
    sheets: tuple[str, ...] = ()
    detected: dict[str, Any] = field(default_factory=dict)  # setting → the value that was used
    notices: list[str] = field(default_factory=list)
    headlines: list[str] = field(default_factory=list)  # short enough for the one-line summary
    alternatives: list[Alternative] = field(default_factory=list)
    question: Question | None = None

    def say(self, notice: str) -> None:
        self.notices.append(notice)

    def left_out(self, count: SupportsInt, noun: str, detail: str = "") -> None:
        if count:
            self.say(f"Left out {counted(count, noun)}{detail}.")

    def offer(self, description: str, **settings: Any) -> None:
        self.alternatives.append(Alternative(description, settings))

    def ask(self, cause: str, taken: Answer, other: Answer) -> None:
        """Only the first doubt is put to the user: its answer may settle the later ones."""
        self.question = self.question or Question(cause, (taken, other))

    def doubt_dates(self, column: str, example: str, times: Times) -> None:
        if times.is_ambiguous:
            first, other = ("day", "month") if times.day_first else ("month", "day")
            self.say(
                f"In {column}, {example} could begin with the day or the month. "
                f"Took it as the {first}; set day_first to change that."
            )
            self.offer(f"Read dates with the {other} first", day_first=not times.day_first)
