"""A rule against chance, in numbers and in words."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, overload

import numpy as np

from ..data.itemsets import used_items
from ..data.rules import Rule
from ..data.sets.covers import Covers
from ..data.transactions import Transactions
from ..ground.phrases import counted, listed
from ..statistics.chance import ratio_interval

if TYPE_CHECKING:
    import pandas as pd


def noun_for(data: Transactions) -> str:
    return "row" if data.is_tabular else "basket"


def percent(share: float) -> str:
    """Enough digits that only none reads as 0% and only all as 100%."""
    nearest_end = min(share, 1 - share)
    places = 0 if nearest_end == 0 else max(0, -math.floor(math.log10(nearest_end / 2)) - 2)
    return f"{share:.{places}%}"


def times(ratio: float, more_digits: int = 0) -> str:
    """Enough digits to tell a ratio from 1."""
    return f"{ratio:,.{(0 if ratio >= 9.95 else 1 if ratio >= 1.5 else 2) + more_digits}f}"


def rule_sentence(rule: Rule, noun: str = "transaction") -> str:
    """A rule against the plain base rate, which takes no transactions to state."""
    return (
        f"Of the {counted(rule.n_a, noun)} with {listed(rule.antecedent)}, {rule.n_ab:,} "
        f"({percent(rule.n_ab / rule.n_a)}) also have {listed(rule.consequent)}. "
        f"Among all {noun}s, {percent(rule.n_b / rule.n)} do."
    )


class Finding(NamedTuple):
    antecedent: tuple[str, ...]
    consequent: tuple[str, ...]
    n_a: int
    n_ab: int
    expected: float  # what n_ab would be by chance
    ratio: float  # n_ab / expected
    low: float  # the 95% interval of the ratio
    high: float
    p_value: float  # before the correction for the number of rules examined
    noun: str

    @property
    def title(self) -> str:
        link = "with" if self.ratio >= 1 else "seldom with"
        return f"{listed(self.antecedent)} {link} {listed(self.consequent)}"

    @property
    def estimate(self) -> tuple[str, str]:
        """The ratio and its interval, with as many digits as tell the interval's ends apart."""
        more = next((d for d in (0, 1) if times(self.low, d) != times(self.high, d)), 2)
        return times(self.ratio, more), f"{times(self.low, more)} to {times(self.high, more)}"

    @property
    def sentence(self) -> str:
        """Counts first, and no claim of cause."""
        is_row, is_fewer = self.noun == "row", self.ratio < 1
        verb = (("hold", "holds"), ("have", "has"))[is_row][self.n_ab <= 1]
        count = f"{'only ' if is_fewer else ''}{self.n_ab:,} ({percent(self.n_ab / self.n_a)})"
        peers = "there would be" if is_row else "baskets of that size would"
        against = f"{times(self.ratio)} times as many as {peers} by chance"
        if is_fewer:
            against = f"by chance about {self.expected:,.0f} would"
        return (
            f"Of the {counted(self.n_a, self.noun)} with {listed(self.antecedent)}, "
            f"{count if self.n_ab else 'none'} also {verb} {listed(self.consequent)}: {against}."
        )

    def record(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in FIELDS}


@dataclass(frozen=True, eq=False, repr=False)
class FindingList(Sequence[Finding]):
    """Findings in columns. Each side is a padded row of item codes."""

    data: Transactions
    left: np.ndarray
    right: np.ndarray
    n_a: np.ndarray
    n_ab: np.ndarray
    expected: np.ndarray
    p_value: np.ndarray

    def __len__(self) -> int:
        return len(self.n_ab)

    def __repr__(self) -> str:
        return f"<{counted(len(self), 'finding')}>"

    def __iter__(self) -> Iterator[Finding]:
        return map(self.__getitem__, range(len(self)))

    @overload
    def __getitem__(self, index: int) -> Finding: ...
    @overload
    def __getitem__(self, index: slice | np.ndarray) -> "FindingList": ...
    def __getitem__(self, index: Any) -> "Finding | FindingList":
        columns = (self.left, self.right, self.n_a, self.n_ab, self.expected, self.p_value)
        left, right, *numbers = (column[index] for column in columns)
        if not isinstance(index, int | np.integer):
            return FindingList(self.data, left, right, *numbers)
        n_a, n_ab, expected, p_value = (number.item() for number in numbers)
        low, high = map(float, ratio_interval(n_a, n_ab, expected))
        sides = self.data.names(left), self.data.names(right)
        ratios = n_ab / expected, low, high
        return Finding(*sides, n_a, n_ab, expected, *ratios, p_value, noun_for(self.data))

    def count_covered(self) -> int:
        """How many transactions hold all the items of one finding or more."""
        itemsets = np.hstack([self.left, self.right])
        return Covers.over(self.data, used_items(itemsets, len(self.data.items))).count_any(
            itemsets
        )

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame([one.record() for one in self], columns=FIELDS)


FIELDS = [*(field for field in Finding._fields if field != "noun"), "sentence"]
