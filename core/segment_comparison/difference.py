"""What a comparison of two segments gives, in figures and in words."""

import math
from dataclasses import dataclass

from ..data.transactions import Transactions
from ..data.wording import item_words, items_words
from ..finding_search.finding import percent, times
from ..ground.hooks import Shown
from ..ground.phrases import counted, listed

KINDS = ("rules", "clusters", "items")
_CLAIMS = {"theme": "hold two or more of its items", "profile": "fit this profile"}


@dataclass(frozen=True)
class Difference:
    """A share in each segment: of all its transactions, or for a rule of those with its left."""

    antecedent: tuple[str, ...]  # empty except for a rule
    consequent: tuple[str, ...]  # a rule's right side, an item, or empty for a cluster
    cluster: int | None  # numbered from 0
    hits: tuple[int, int]
    totals: tuple[int, int]
    ratio: float  # of the first share to the second
    p_value: float  # before the correction for the number of tests
    at_equal_size: bool  # whether the ratio is that among baskets of one size

    @property
    def shares(self) -> tuple[float, float]:
        return self.hits[0] / self.totals[0], self.hits[1] / self.totals[1]


@dataclass(frozen=True, eq=False, repr=False)
class Segments(Shown):
    """What differs between two segments. Each kind of difference comes clearest first.

    Attributes
    ----------
    names, sizes : tuple
        The two segments' names, and their numbers of transactions.
    rules, clusters, items : tuple of Difference
        What differs. Each has `hits` and `totals` for the two segments, and their `ratio`.
    plain : tuple of Difference
        Where the segments' basket sizes do not overlap, the gaps that size could explain.
    regulars : tuple of Difference
        Items that differ by the count of baskets, but which a few regular customers could explain.
    tested, differing : dict
        By kind, how many were tested and how many differ. At most 1,000 of a kind are listed.
    summary : str
        The result in a sentence or two.

    Examples
    --------
    >>> found = segments(read("assets/samples/penguins.csv.gz"), by="species", segment="Gentoo")
    >>> found.items[0].shares[0] > found.items[0].shares[1]
    True
    """

    data: Transactions
    by: str
    names: tuple[str, str]
    sizes: tuple[int, int]
    mean_items: tuple[float, float]
    noun: str
    rules: tuple[Difference, ...]
    clusters: tuple[Difference, ...]
    items: tuple[Difference, ...]
    plain: tuple[Difference, ...]
    regulars: tuple[Difference, ...]
    tested: dict[str, int]
    differing: dict[str, int]
    group: str  # what the clusters are called
    sizes_are_apart: bool
    customers: tuple[int, ...]  # how many each segment has, if they are allowed for
    notices: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"<Segments: {self.summary}>"

    @property
    def labels(self) -> tuple[str, ...]:
        """The segments' names, in words."""
        return items_words(self.data, self.names)

    @property
    def summary(self) -> str:
        first, second = (
            f"{name if name == label else f'“{label}”'} ({counted(size, self.noun)})"
            for name, label, size in zip(self.names, self.labels, self.sizes, strict=True)
        )
        tested = {kind: count for kind, count in self.tested.items() if count}
        if not tested:
            return f"Too few to compare: {first} and {second}."
        nouns = {"rules": "rule", "clusters": self.group, "items": "item"}
        counts = {kind: counted(count, nouns[kind]) for kind, count in tested.items()}
        some = [
            f"{self.differing[kind]:,} of {counts[kind]}" for kind in tested if self.differing[kind]
        ]
        none = [counts[kind] for kind in tested if not self.differing[kind]]
        if self.sizes_are_apart:
            gaps = f"cannot explain the gaps in {listed(some)}" if some else "could explain any gap"
            return (
                f"The basket sizes of {first} and {second} overlap little or not at all, so "
                f"baskets of equal size cannot be compared, and no rule was. Size {gaps}."
            )
        if not some and self.regulars:
            return (
                f"No difference is certain between {first} and {second}. They differ in "
                f"{counted(len(self.regulars), 'item')}, but with only {self.customers[0]:,} and "
                f"{counted(self.customers[1], 'customer')}, the habits of a few could explain that."
            )
        if not some:
            return (
                f"No difference shows between {first} and {second}. We tested {listed(none)}. "
                f"Allowing for {self.allowed_for}, chance could explain every gap."
            )
        rest = f" Chance could explain the gaps in all {listed(none)}." if none else ""
        return (
            f"Allowing for {self.allowed_for}, {first} and {second} differ in {listed(some)}.{rest}"
        )

    @property
    def allowed_for(self) -> str:
        allowed = {
            "basket size": not self.data.is_tabular,
            "regular customers": bool(self.customers),
            "so many tests": True,
        }
        return listed([name for name, is_allowed in allowed.items() if is_allowed])

    def sentence(self, difference: Difference) -> str:
        """The counts behind a difference."""
        left, right = (
            listed(items_words(self.data, side))
            for side in (difference.antecedent, difference.consequent)
        )
        if self.data.layout == "table":
            among, claim = left and f" where {left}", f"meet “{right}”"
        else:
            among, claim = left and f" with {left}", f"have {right}"
        if difference.cluster is not None:
            claim = _CLAIMS.get(self.group, "have a rule of this cluster")
        (hits, other_hits), (total, other_total) = difference.hits, difference.totals
        first, second = (words[0].upper() + words[1:] for words in map(self._where, self.names))
        return (
            f"{first}, {hits:,} of {counted(total, self.noun)}{among} ({percent(hits / total)}) "
            f"{claim}. {second}, {other_hits:,} of {other_total:,} "
            f"({percent(other_hits / other_total)}) do."
        )

    def verdict(self, difference: Difference) -> str:
        """Where it is commoner, and by how much."""
        is_first = difference.ratio > 1
        ratio = difference.ratio if is_first else 1 / (difference.ratio or math.nan)
        how = f"{times(ratio)} times as often" if math.isfinite(ratio) else "seen only"
        sizes = ", in baskets of equal size" if difference.at_equal_size else ""
        return f"{how} {self._where(self.names[not is_first])}{sizes}"

    def _where(self, name: str) -> str:
        words = item_words(self.data, name)
        return f"in {name}" if words == name else f"where {words}"
