"""What changed, as a reader is told it: in sections for a page, and in a few lines for a report."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..change_detection.change import Changes, ItemChange, day_text
from ..change_detection.recheck import Recheck
from ..finding_search.finding import percent
from ..saving.identity import Sides
from .headlines import Headline, first_few, items_title
from .segments import DifferenceSection, DifferenceSummary, summary_of

_TIED = "by more than the two items' own popularity explains."


def change_sections(found: Changes, most: int, titles: Sequence[str]) -> list[DifferenceSection]:
    """Each kind of change, in the order of reading. `titles` are those of the clusters."""
    compared = found.compared
    is_table = compared.data.is_tabular
    things = "Values" if is_table else "Items"
    words = {
        "themes": (f"{compared.group.capitalize()}s that grew or shrank", ""),
        "arrived": ("New values" if is_table else "Launches", ""),
        "left": (f"{things} that left", f"They are in none of the new {compared.noun}s."),
        "stronger": ("Rules that became stronger", f"The tie is closer, {_TIED}"),
        "weaker": ("Rules that became weaker", f"The tie is looser, {_TIED}"),
        "grew": (f"{things} that became more common", ""),
        "shrank": (f"{things} that became less common", ""),
        "renamed": ("Items that were renamed", "Another name of the stock code evens this out."),
    }
    sections = []
    for key, (title, note) in words.items():
        if key in ("themes", "stronger", "weaker"):
            changed = getattr(found, key)
            entries = [summary_of(compared, one, titles) for one in changed[:most]]
        else:
            changed = [one for one in found.items if one.change == key]
            entries = [_item_summary(found, one) for one in changed[:most]]
        sections.append(DifferenceSection(key, title, note, tuple(entries), len(changed)))
    return sections


def _item_summary(found: Changes, one: ItemChange) -> DifferenceSummary:
    plain = summary_of(found.compared, one.difference, ())
    is_table = found.compared.data.is_tabular
    if one.change == "arrived":
        seen = f", first seen on {day_text(one.day)}" if one.day else ""
        return replace(plain, verdict=("a new value" if is_table else "a launch") + seen)
    if one.change == "left" and one.day:
        return replace(plain, verdict=f"one that left, last seen on {day_text(one.day)}")
    if one.change == "renamed":
        which = "new" if one.difference.ratio > 1 else "former"
        return replace(plain, verdict=f"the {which} name of {one.other_name}")
    return plain


@dataclass(frozen=True)
class RecheckSummary:
    title: str
    check: Recheck

    def fields(self) -> dict[str, Any]:
        check = self.check
        counts = {"hits": check.hits, "totals": check.totals}
        return {"title": self.title, "verdict": check.verdict, **counts, "sentence": check.sentence}


def recheck_note(found: Changes) -> str:
    nouns = f"{found.compared.noun}s"
    return (
        f"Each is tested on the new {nouns} alone. Of the {nouns} that meet its first part, the "
        "figures count those that meet the second too."
    )


def recheck_summaries(found: Changes, rules: Iterable[Sides] = ()) -> list[RecheckSummary]:
    """The drivers, and those of some rules whose items the data has."""
    data, told = found.compared.data, [RecheckSummary(*driver) for driver in found.drivers]
    for sides in rules:
        if set(data.items).issuperset(sides.antecedent + sides.consequent):
            check = found.recheck(*sides)
            link = "seldom with" if check.is_avoidance else "with"
            told.append(RecheckSummary(items_title(data, *sides, link=link), check))
    return told


def change_fields(sections: Iterable[DifferenceSection]) -> dict[str, list[dict[str, Any]]]:
    """Plain values under their public names. A theme's or item's `change` says which it was."""
    fields: dict[str, list[dict[str, Any]]] = {
        key: [] for key in ("stronger", "weaker", "themes", "items")
    }
    for section in sections:
        for one in section.entries:
            record = one.fields()
            if section.key == "themes":
                record["change"] = "grew" if one.difference.ratio > 1 else "shrank"
            elif section.key not in fields:
                record |= {"item": one.difference.consequent[0], "change": section.key}
            fields.get(section.key, fields["items"]).append(record)
    return fields


def change_headlines(found: Changes, titles: Sequence[str]) -> list[Headline]:
    """A line for each kind of change. Single items that grew or shrank stand in for themes."""
    sections = {part.key: part for part in change_sections(found, len(titles) + 3, titles)}
    lines, noun = [], found.compared.noun
    for key, label in (("grew", "Grew"), ("shrank", "Shrank")):
        is_up = key == "grew"
        themes = [one for one in sections["themes"].entries if (one.difference.ratio > 1) is is_up]
        entries, total = themes or sections[key].entries, len(themes) or sections[key].total
        lines.append(
            Headline(label, first_few([_with_shares(one, noun) for one in entries], total, 2))
        )
    arrived = "New" if found.compared.data.is_tabular else "Launched"
    for key, label in (("arrived", arrived), ("left", "Gone")):
        names = [one.title for one in sections[key].entries]
        lines.append(Headline(label, first_few(names, sections[key].total, 2)))
    for key in ("stronger", "weaker"):
        rules = [_with_shares(one, noun) for one in sections[key].entries]
        lines.append(Headline(key.capitalize(), first_few(rules, sections[key].total, 1)))
    return [line for line in lines if line.text]


def _with_shares(one: DifferenceSummary, noun: str) -> str:
    new, earlier = map(percent, one.difference.shares)
    nouns = "" if one.difference.antecedent else f" of {noun}s"
    return f"{one.title} ({earlier} → {new}{nouns})"
