"""One type for "this column has these values", and one way to write it."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..ground.phrases import listed

_YEARS = range(1_800, 2_100)
_JOINED_WORDS = re.compile(r"(?<=[^\W_])_(?=[^\W_])")
_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z][a-z])(?=[A-Z])")
YES_NO = {"0": "no", "1": "yes", "0.0": "no", "1.0": "yes"}


@dataclass(frozen=True, repr=False)
class Condition:
    """A column with a set of values, or with a lower bound, an upper bound or both.

    Attributes
    ----------
    column : str
        The column's name.
    values : tuple of str or None
        The cells' texts, with "" for an empty cell. None where the condition has bounds.
    at_least, below : float or None
        The bounds of a number. A cell that holds no number meets neither.
    whole : bool
        Whether the column holds whole numbers, so that 30 to under 45 is written "30 to 44".
    others : tuple of str
        The column's other values, where "is not" with those is shorter.
    only : float or None
        The one number that the column has within the bounds, which is then written alone.
    yes_no : bool
        Whether the column's 1 and 0 are written as yes and no.

    Examples
    --------
    >>> str(Condition("contract", ("month-to-month",)))
    'contract is month-to-month'
    >>> str(Condition("age", at_least=28))
    'age 28 or more'
    """

    column: str
    values: tuple[str, ...] | None = None
    at_least: float | None = None
    below: float | None = None
    whole: bool = field(default=False, compare=False)
    others: tuple[str, ...] = field(default=(), compare=False)
    only: float | None = field(default=None, compare=False)
    yes_no: bool = field(default=False, compare=False)

    def __repr__(self) -> str:
        return f"<Condition: {self}>"

    def __str__(self) -> str:
        name, predicate = column_words(self.column), self.predicate
        runs_together = name[-1:].isdigit() and predicate[0].isdigit()  # as in "A2 4 or more"
        return f"{name} is {predicate}" if runs_together else f"{name} {predicate}"

    @property
    def predicate(self) -> str:
        """What follows the column's name: "is not Sales", "30 to 44"."""
        if self.only is not None:
            return f"is {readable_number(self.only)}"
        if self.values is not None:
            named = self.others or self.values
            words = [YES_NO.get(one, one) for one in named] if self.yes_no else named
            return f"is not {_either(words)}" if self.others else f"is {_either(words)}"
        low, high = self.at_least, self.below
        if low is None:
            return "is a number" if high is None else f"under {readable_number(high)}"
        if high is None:
            return f"{readable_number(low)} or more"
        if self.whole and low % 1 == high % 1 == 0:
            return f"{readable_number(low)} to {readable_number(high - 1)}"
        return f"{readable_number(low)} to under {readable_number(high)}"

    @property
    def label(self) -> str:
        """For a list that the column's name heads: "Sales", "30 to 44"."""
        return self.predicate.removeprefix("is ")

    def to_dict(self) -> dict[str, Any]:
        """The condition as JSON gives it: `values`, or else `at_least` and `below`."""
        if self.values is not None:
            return {"column": self.column, "values": list(self.values)}
        return {"column": self.column, "at_least": self.at_least, "below": self.below}

    def met_by_numbers(self, numbers: np.ndarray) -> np.ndarray:
        """Which numbers lie within the bounds."""
        low = -math.inf if self.at_least is None else self.at_least
        return (numbers >= low) & (numbers < (math.inf if self.below is None else self.below))


def all_of(conditions: Sequence[Condition]) -> str:
    """Conditions that hold together: "contract is month-to-month and tenure under 6"."""
    return listed([str(condition) for condition in conditions])


def column_words(name: str) -> str:
    """A column's name for a sentence: JobLevel and job_level become "job level"."""
    if " " in name:
        return name
    words = _HUMP.sub(" ", _JOINED_WORDS.sub(" ", name)).split(" ")
    return " ".join(word.lower() if word[1:].islower() else word for word in words)


def number_text(number: float) -> str:
    """A number as it stands in an item's name."""
    return f"{number + 0.0:.15g}"


def readable_number(number: float) -> str:
    """A number for a sentence. Thousands are grouped, unless it could be a year."""
    return number_text(number) if number in _YEARS else f"{number + 0.0:,.15g}"


def _either(values: Sequence[str]) -> str:
    *first, last = (_JOINED_WORDS.sub(" ", value) or "empty" for value in values)
    return f"{', '.join(first)} or {last}" if first else last
