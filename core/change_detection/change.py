"""What a comparison of new transactions with earlier ones gives."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..clustering.clusters import Clusters
from ..data.lookup import item_codes
from ..finding_search.candidates import MIN_COUNT
from ..ground.hooks import Shown
from ..ground.phrases import counted, listed
from ..segment_comparison.difference import Difference, Segments
from .recheck import Recheck, recheck


def day_text(day: np.datetime64 | str) -> str:
    """Such as 3 Nov 2011."""
    known = np.array(day, "M8[D]").item()
    return f"{known.day} {known:%b %Y}"


def period_text(times: np.ndarray) -> str:
    """From the first day to the last, or "" if none is known."""
    known = times[~np.isnat(times)]
    ends = (known.min(), known.max()) if len(known) else ()
    return " to ".join(dict.fromkeys(map(day_text, ends)))


@dataclass(frozen=True)
class ItemChange:
    difference: Difference
    change: str  # "arrived", "left", "renamed", "grew" or "shrank"
    day: str = ""  # when it was first seen if it arrived, and last seen if it left
    other_name: str = ""  # of the same stock code, if it was renamed

    @property
    def item(self) -> str:
        return self.difference.consequent[0]


@dataclass(frozen=True, eq=False, repr=False)
class Changes(Shown):
    """What changed beyond chance in the new transactions, the clearest first.

    Attributes
    ----------
    stronger, weaker : tuple of Difference
        Rules of two items, with `antecedent` and `consequent`. `hits` and `totals` are those of
        the new transactions, then of the earlier ones.
    themes : tuple of Difference
        Those that grew (`ratio` above 1) or shrank, each with its index in `clusters`.
    drivers : tuple
        For a table with an `outcome`, each driver of the earlier rows and its `Recheck`.
    items : tuple of ItemChange
        Each has an `item`, and a `change`: "arrived", "left", "renamed", "grew" or "shrank".
    summary : str
        The result in a sentence or two.

    Examples
    --------
    >>> old = [["tea", "milk"], ["bread"], ["jam", "tea", "bread"]] * 50
    >>> found = changes(old, [["tea", "lemon"], ["bread"], ["jam", "tea", "bread"]] * 50)
    >>> sorted((one.item, one.change) for one in found.items)
    [('lemon', 'arrived'), ('milk', 'left')]
    """

    compared: Segments  # the new transactions, then the earlier ones
    masks: np.ndarray  # a row for each of the two
    periods: tuple[str, ...]  # in words; empty texts without dates
    stronger: tuple[Difference, ...]
    weaker: tuple[Difference, ...]
    items: tuple[ItemChange, ...]
    drivers: tuple[tuple[str, Recheck], ...]
    clusters: Clusters | None
    notices: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"<Changes: {self.summary}>"

    @property
    def themes(self) -> tuple[Difference, ...]:
        return self.compared.clusters

    @property
    def summary(self) -> str:
        compared = self.compared
        new, earlier = (
            f"{size:,} {age} {compared.noun}{'' if size == 1 else 's'}"
            + (f" ({period})" if period else "")
            for size, age, period in zip(
                compared.sizes, ("new", "earlier"), self.periods, strict=True
            )
        )
        opening = f"We compared {new} with {earlier}."
        if compared.sizes_are_apart:
            opening += " Their sizes overlap little or not at all, so no rule could be compared."
        counts = {
            compared.group: len(self.themes),
            "item": compared.differing["items"],
            "rule": len(self.stronger) + len(self.weaker),
        }
        if changed := [counted(count, noun) for noun, count in counts.items() if count]:
            return f"{opening} {listed(changed)} changed beyond chance."
        if min(compared.sizes) < MIN_COUNT or not any(compared.tested.values()):
            return f"{opening} That is too few to tell what changed."
        return f"{opening} Nothing changed beyond chance."

    def recheck(self, antecedent: Sequence[str], consequent: Sequence[str]) -> Recheck:
        """Whether any rule, given by its items, still holds in the new transactions."""
        data = self.compared.data
        sides = (
            data.holding(np.array(item_codes(data, side))) for side in (antecedent, consequent)
        )
        return recheck(data, self.masks, *sides)
