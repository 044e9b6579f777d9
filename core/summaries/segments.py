"""Two segments as a reader is told them: in sections, each difference with a title."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..ground.phrases import listed
from ..segment_comparison.difference import Difference, Segments
from ..segment_comparison.places import Places
from .headlines import Headline, first_few, items_title

_MOST_NAMED = 3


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
        "regulars": (
            "Gaps that a few regular customers could explain",
            "The counts differ beyond chance, but the same customers come again and again. "
            "Other customers might not differ in this way.",
        ),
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
            found.differing.get(key, len(getattr(found, key))),
        )
        for key, words in kinds.items()
    ]


def summary_of(found: Segments, one: Difference, titles: Sequence[str]) -> DifferenceSummary:
    sides = one.antecedent, one.consequent
    title = items_title(found.data, *sides) if one.cluster is None else titles[one.cluster]
    return DifferenceSummary(one, title, found.sentence(one), found.verdict(one))


def segment_headlines(found: Segments, titles: Sequence[str]) -> list[Headline]:
    """For each segment, what is most clearly commoner there."""
    lines = []
    for is_first, label in zip((True, False), found.labels, strict=True):
        for kind, noun in (("clusters", found.group), ("items", "item")):
            own = [one for one in getattr(found, kind) if (one.ratio > 1) is is_first]
            names = [summary_of(found, one, titles).title for one in own[:_MOST_NAMED]]
            if own:
                text = first_few(names, len(own), _MOST_NAMED)
                lines.append(Headline(f"{label[0].upper()}{label[1:]}: {noun}s", text))
    return lines


def place_rows(places: Places, titles: Sequence[str]) -> list[tuple[str, ...]]:
    """For each place that differs: its name and size, and what is commoner and rarer there."""

    def named(found: Segments, is_commoner: bool) -> str:
        own = [one for one in found.clusters + found.items if (one.ratio > 1) is is_commoner]
        names = [summary_of(found, one, titles).title for one in own[:2]]
        return first_few(names, len(own), 2) or "–"

    return [
        (found.names[0], f"{found.sizes[0]:,}", named(found, True), named(found, False))
        for found in places.compared
        if found.clusters or found.items
    ]


def places_lead(places: Places) -> str:
    compared = places.compared
    lead = (
        f"We set the largest {len(compared)} of {places.count:,} against all the others, allowing "
        f"for {compared[0].allowed_for}."
    )
    alike = [found.names[0] for found in compared if not (found.clusters or found.items)]
    return f"{lead} Nothing stands out in {listed(alike)}." if alike else lead


def segment_notes(found: Segments) -> list[str]:
    """What to bear in mind beside the summary."""
    notes = list(found.notices)
    if not found.data.is_tabular:
        means = zip(found.mean_items, found.names, strict=True)
        sizes = listed([f"{mean:,.1f} in {name}" for mean, name in means])
        notes.append(f"Items in an average basket: {sizes}.")
    return [*notes, "Small segments can hide real differences."]
