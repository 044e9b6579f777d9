"""Two segments as a reader is told them: in sections, each difference with a title."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..data.wording import items_words
from ..ground.phrases import listed
from ..segment_comparison.difference import Difference, Segments


@dataclass(frozen=True)
class DifferenceSummary:
    difference: Difference
    title: str
    sentence: str  # the counts
    verdict: str  # where it is commoner, and by how much

    def fields(self) -> dict[str, Any]:
        """Plain values under their public names. Clusters are numbered from 1, as on the page."""
        cluster = self.difference.cluster
        return {
            **vars(self.difference),
            "cluster": None if cluster is None else cluster + 1,
            "title": self.title,
            "sentence": f"{self.sentence} That is {self.verdict}.",
        }


@dataclass(frozen=True)
class DifferenceSection:
    key: str  # as in the command's JSON
    title: str
    note: str
    entries: tuple[DifferenceSummary, ...]  # the first few
    total: int


def segment_sections(found: Segments, most: int, titles: Sequence[str]) -> list[DifferenceSection]:
    """Each kind of difference, in the order of reading. `titles` are those of the clusters."""
    kinds = {
        "clusters": (f"{found.group.capitalize()}s that are more common in one", ""),
        "rules": (
            "Rules that differ in strength",
            "Two items are tied more closely in one segment than their own popularity explains.",
        ),
        "items": ("Items that are more common in one", "The clearest differences first."),
        "plain": (
            "Plain shares, which basket size could explain",
            "Larger baskets hold more of everything, so these gaps may say nothing about taste.",
        ),
    }
    return [
        DifferenceSection(
            key,
            *words,
            tuple(summary_of(found, one, titles) for one in getattr(found, key)[:most]),
            found.differing.get(key, len(found.plain)),
        )
        for key, words in kinds.items()
    ]


def summary_of(found: Segments, one: Difference, titles: Sequence[str]) -> DifferenceSummary:
    sides = (listed(items_words(found.data, side)) for side in (one.antecedent, one.consequent))
    title = " with ".join(filter(None, sides)) if one.cluster is None else titles[one.cluster]
    return DifferenceSummary(one, title, found.sentence(one), found.verdict(one))


def segment_notes(found: Segments) -> list[str]:
    """What to bear in mind beside the summary."""
    notes = list(found.notices)
    if not found.data.is_tabular:
        means = zip(found.mean_items, found.names, strict=True)
        sizes = listed([f"{mean:,.1f} in {name}" for mean, name in means])
        notes.append(f"Items in an average basket: {sizes}.")
    return [*notes, "Small segments can hide real differences."]
