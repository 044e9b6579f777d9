"""A rule against chance, in numbers and in words."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, NamedTuple, overload

import numpy as np

from ..data.itemsets import used_items
from ..data.rules import Rule
from ..data.sets.covers import Covers
from ..data.transactions import Transactions
from ..data.wording import items_words, noun_for
from ..ground.hooks import Plotted
from ..ground.phrases import counted, listed
from ..statistics.chance import ratio_interval, weight_of_evidence
from ..statistics.checks import Verdict

if TYPE_CHECKING:
    import pandas as pd


_AMBIGUOUS = re.compile(r"\s(and|with)\s|,\s|^\d+$", re.IGNORECASE)


def lines_noun(data: Transactions) -> str:
    """What the items of all transactions are called when they are counted together."""
    return "order lines" if noun_for(data) in ("basket", "customer", "household") else "entries"


def size_words(noun: str) -> str:
    """What a test of that kind of transaction allows for first. A table's rows have no size."""
    return {"row": "", "basket": "basket size"}.get(noun, f"the number of items per {noun}")


def peer_words(noun: str) -> str:
    """The transactions that a rule's own are compared with."""
    return "baskets of that size" if noun == "basket" else f"equally active {noun}s"


def names_words(names: Iterable[str]) -> str:
    """A name that could be read as several, or as a count, stands in quotes: “fish and chips”."""
    return listed([f"“{name}”" if _AMBIGUOUS.search(name) else name for name in names])


def percent(share: float) -> str:
    """Enough digits that only none reads as 0% and only all as 100%."""
    nearest_end = min(share, 1 - share)
    places = 0 if nearest_end == 0 else max(0, -math.floor(math.log10(nearest_end / 2)) - 2)
    return f"{share:.{places}%}"


def times(ratio: float, more_digits: int = 0) -> str:
    """Enough digits to tell a ratio from 1."""
    return f"{ratio:,.{(0 if ratio >= 9.95 else 1 if ratio >= 1.5 else 2) + more_digits}f}"


def side_words(data: Transactions, items: Sequence[str]) -> str:
    """A table's items are clauses, such as “age 28 or more”, and so stand in quotes."""
    words = items_words(data, items)
    return listed([f"“{one}”" for one in words]) if data.layout == "table" else names_words(words)


def rule_sentence(data: Transactions, rule: Rule) -> str:
    """A rule against the plain base rate, which takes no transactions to state."""
    noun, (left, right) = noun_for(data), (side_words(data, side) for side in rule[:2])
    return (
        f"Of the {counted(rule.n_a, noun)} with {left}, {rule.n_ab:,} "
        f"({percent(rule.n_ab / rule.n_a)}) also have {right}. "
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
    lift: float  # the ratio where basket size is not allowed for
    weight: float  # of the evidence that is left after every check
    verdict: Verdict
    by_period: float | None  # `expected` within periods, where it was checked
    by_place: float | None
    customers: int | None  # how many have all its items in one basket
    at_stake: float | None  # what the right side would bring for 1% of the baskets that lack it
    noun: str
    sides: tuple[str, str]  # in words

    def __repr__(self) -> str:
        return f"<Finding: {self.sentence}>"

    @property
    def reason(self) -> str:
        """What explains it or leaves it in doubt, or "" if it passed every check."""
        return self.verdict.name.lower().replace("_", " ") if self.verdict else ""

    @property
    def title(self) -> str:
        return (" with " if self.ratio >= 1 else " seldom with ").join(self.sides)

    @property
    def estimate(self) -> tuple[str, str]:
        """The ratio and its interval, with as many digits as tell the interval's ends apart."""
        more = next((d for d in (0, 1) if times(self.low, d) != times(self.high, d)), 2)
        return times(self.ratio, more), f"{times(self.low, more)} to {times(self.high, more)}"

    @property
    def sentence(self) -> str:
        """Counts first, and no claim of cause."""
        is_fewer, (left, right) = self.ratio < 1, self.sides
        count = f"{'only ' if is_fewer else ''}{self.n_ab:,} ({percent(self.n_ab / self.n_a)})"
        several, one = ("hold", "holds") if self.noun == "basket" else ("have", "has")
        verb = several if self.n_ab > 1 else one
        claim = f"with {left}, {count if self.n_ab else 'none'} also {verb} {right}"
        peers = "there would be" if self.noun == "row" else f"{peer_words(self.noun)} would"
        against = f"{times(self.ratio)} times as many as {peers} by chance"
        if is_fewer:
            against = f"by chance about {self.expected:,.0f} would"
        return f"Of the {counted(self.n_a, self.noun)} {claim}: {against}."

    def record(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in FIELDS}


@dataclass(frozen=True, eq=False, repr=False)
class FindingList(Plotted, Sequence[Finding]):
    """Findings in columns. Each side is a padded row of item codes."""

    data: Transactions
    left: np.ndarray
    right: np.ndarray
    n_a: np.ndarray
    n_b: np.ndarray
    n_ab: np.ndarray
    expected: np.ndarray
    p_value: np.ndarray
    weight: np.ndarray
    verdict: np.ndarray
    by_period: np.ndarray  # nan where not checked
    by_place: np.ndarray
    customers: np.ndarray  # 0 where not checked
    without_left: np.ndarray  # whether size was counted without the left side

    @classmethod
    def unchecked(cls, data: Transactions, *columns: np.ndarray) -> "FindingList":
        """From the columns up to `p_value`."""
        *_, n_ab, expected, _ = columns
        count, weight = len(n_ab), weight_of_evidence(n_ab, expected)
        checks = np.zeros(count, np.int8), *np.full((2, count), np.nan), np.zeros(count, np.int64)
        return cls(data, *columns, *[weight, *checks, np.zeros(count, bool)])

    @classmethod
    def none(cls, data: Transactions) -> "FindingList":
        sides, counts = np.empty((2, 0, 1), np.int32), np.empty((3, 0), np.int64)
        return cls.unchecked(data, *sides, *counts, *np.empty((2, 0)))

    @classmethod
    def joined(cls, lists: Sequence["FindingList"]) -> "FindingList":
        """Several lists, one after another."""
        width = max(one.left.shape[1] for one in lists)
        lefts = [
            np.pad(x.left, ((0, 0), (0, width - x.left.shape[1])), constant_values=-1)
            for x in lists
        ]
        rest = zip(*(one._columns[1:] for one in lists), strict=True)
        return cls(lists[0].data, np.vstack(lefts), *map(np.concatenate, rest))

    @property
    def _columns(self) -> list[np.ndarray]:
        return [getattr(self, field.name) for field in fields(self)[1:]]

    @property
    def items(self) -> np.ndarray:
        return np.hstack([self.left, self.right])

    @property
    def at_stake(self) -> np.ndarray:
        """1% of the baskets with only the left side, times the right side's value per basket."""
        if (amounts := self.data.item_amounts) is None:
            return np.full(len(self), np.nan)
        values = amounts[self.right] / self.data.item_counts[self.right] * (self.right >= 0)
        stakes = (self.n_a - self.n_ab) / 100 * values.sum(axis=1)
        return np.where((self.n_ab > self.expected) & (values.sum(axis=1) > 0), stakes, np.nan)

    def __len__(self) -> int:
        return len(self.n_ab)

    def __repr__(self) -> str:
        return f"<{counted(len(self), 'finding')}>"

    def __iter__(self) -> Iterator[Finding]:
        data, noun = self.data, noun_for(self.data)
        low, high = ratio_interval(self.n_a, self.n_ab, self.expected)
        lift = self.n_ab / self.n_a / (self.n_b / len(data))
        for row, stake in enumerate(self.at_stake):
            left, right = data.names(self.left[row]), data.names(self.right[row])
            yield Finding(
                antecedent=left,
                consequent=right,
                n_a=int(self.n_a[row]),
                n_ab=int(self.n_ab[row]),
                expected=float(self.expected[row]),
                ratio=float(self.n_ab[row] / self.expected[row]),
                low=float(low[row]),
                high=float(high[row]),
                p_value=float(self.p_value[row]),
                lift=float(lift[row]),
                weight=float(self.weight[row]),
                verdict=Verdict(self.verdict[row]),
                by_period=_known(self.by_period[row]),
                by_place=_known(self.by_place[row]),
                customers=int(self.customers[row]) or None,
                at_stake=_known(stake),
                noun=noun,
                sides=(side_words(data, left), side_words(data, right)),
            )

    @overload
    def __getitem__(self, index: int) -> Finding: ...
    @overload
    def __getitem__(self, index: slice | np.ndarray) -> "FindingList": ...
    def __getitem__(self, index: Any) -> "Finding | FindingList":
        if not isinstance(index, int | np.integer):
            return FindingList(self.data, *(column[index] for column in self._columns))
        return next(iter(self[np.array([index])]))

    def count_covered(self) -> int:
        """How many transactions hold all the items of one finding or more."""
        used = used_items(self.items, len(self.data.items))
        return Covers.over(self.data, used).count_any(self.items)

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame([one.record() for one in self], columns=FIELDS)


def _known(value: float) -> float | None:
    return None if math.isnan(value) else float(value)


_UNRECORDED = ("verdict", "noun", "sides")
FIELDS = [*(field for field in Finding._fields if field not in _UNRECORDED), "reason", "sentence"]
