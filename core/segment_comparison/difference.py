"""What a comparison of two segments gives."""

import math
from dataclasses import dataclass
from typing import Any

from ..finding_search.finding import percent, times
from ..ground.phrases import counted, listed


@dataclass(frozen=True)
class Difference:
    """A share in each segment: of all its transactions, or for a rule of those with its left."""

    antecedent: tuple[str, ...]  # empty except for a rule
    consequent: tuple[str, ...]  # a rule's right side, an item, or empty for a cluster
    cluster: int | None  # numbered from 0
    hits: tuple[int, int]
    totals: tuple[int, int]
    ratio: float  # of the first share to the second, at equal basket size
    p_value: float  # before the correction for the number of tests

    @property
    def shares(self) -> tuple[float, float]:
        return self.hits[0] / self.totals[0], self.hits[1] / self.totals[1]


@dataclass(frozen=True, repr=False)
class Segments:
    """Each kind of difference comes clearest first."""

    by: str
    names: tuple[str, str]
    sizes: tuple[int, int]
    mean_items: tuple[float, float]
    noun: str
    rules: tuple[Difference, ...]
    clusters: tuple[Difference, ...]
    items: tuple[Difference, ...]
    tested: dict[str, int]  # by kind
    differing: dict[str, int]  # by kind, including those beyond the lists' limit
    notices: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"<Segments: {self.summary}>"

    @property
    def summary(self) -> str:
        sides = zip(self.names, self.sizes, strict=True)
        first, second = (f"{name} ({counted(size, self.noun)})" for name, size in sides)
        tested = {kind: count for kind, count in self.tested.items() if count}
        allowing = "basket size and for " * (self.noun == "basket") + "so many tests"
        if not tested:
            return f"Too few to compare: {first} and {second}."
        if not any(self.differing.values()):
            kinds = listed([counted(count, kind[:-1]) for kind, count in tested.items()])
            return (
                f"No difference shows between {first} and {second}. We tested {kinds}. "
                f"Allowing for {allowing}, chance could explain every gap."
            )
        some = [
            f"{self.differing[kind]:,} of {counted(count, kind[:-1])}"
            for kind, count in tested.items()
            if self.differing[kind]
        ]
        none = [
            counted(count, kind[:-1]) for kind, count in tested.items() if not self.differing[kind]
        ]
        return (
            f"Allowing for {allowing}, {first} and {second} differ in {listed(some)}."
            + f" Chance could explain the gaps in all {listed(none)}." * bool(none)
        )

    def sentence(self, difference: Difference) -> str:
        subject = listed(difference.consequent) or "a rule of this cluster"
        among = f" with {listed(difference.antecedent)}" if difference.antecedent else ""
        (hits, other_hits), (total, other_total) = difference.hits, difference.totals
        return (
            f"In {self.names[0]}, {hits:,} of {counted(total, self.noun)}{among} "
            f"({percent(hits / total)}) have {subject}. In {self.names[1]}, "
            f"{other_hits:,} of {other_total:,} ({percent(other_hits / other_total)}) do."
        )

    def verdict(self, difference: Difference) -> str:
        is_first = difference.ratio > 1
        ratio = difference.ratio if is_first else 1 / (difference.ratio or math.nan)
        how = f"{times(ratio)} times as often" if math.isfinite(ratio) else "only"
        sizes = ", in baskets of equal size" * (self.noun == "basket")
        return f"{how} in {self.names[not is_first]}{sizes}"

    def record(self, difference: Difference) -> dict[str, Any]:
        sentence = f"{self.sentence(difference)} That is {self.verdict(difference)}."
        return {**vars(difference), "sentence": sentence}
