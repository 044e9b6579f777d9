"""Seasons as a reader is told them."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..change_detection.season import Season, Seasons
from ..finding_search.finding import times
from ..ground.phrases import counted, listed
from .headlines import Headline, first_few, items_title

_TWO_YEARS = 24


@dataclass(frozen=True)
class SeasonSummary:
    season: Season
    title: str
    sentence: str


def season_summaries(
    found: Seasons, seasons: Sequence[Season], titles: Sequence[str]
) -> list[SeasonSummary]:
    """`titles` are those of the clusters."""
    return [
        SeasonSummary(
            one,
            items_title(found.data, [one.item]) if one.cluster is None else titles[one.cluster],
            found.sentence(one),
        )
        for one in seasons
    ]


def season_lead(found: Seasons) -> str:
    """How much is seasonal, and how far the data can show it."""
    if not found.has_enough_months:
        return f"{counted(len(found.months), 'month')} are too few to show a season."
    counts = {found.group: len(found.of_themes), "item": len(found.of_items)}
    if not (seasonal := [counted(count, noun) for noun, count in counts.items() if count]):
        return f"No clear season shows in these {len(found.months)} months."
    lead = f"In these {len(found.months)} months, we found a peak for {listed(seasonal)}."
    if len(found.months) < _TWO_YEARS:
        lead += " With under two years of data, a peak may also be a one-off."
    return lead


def month_caption(found: Seasons) -> str:
    """How to read `figures.seasons.themes_by_month`."""
    return (
        f"Each {found.group}'s share of the month's {found.theme_nouns}, in percent. "
        f"The stronger the colour, the more a month exceeds the {found.group}'s usual share."
    )


def season_headlines(found: Seasons, titles: Sequence[str], most: int) -> list[Headline]:
    """A line for each part of the year: those of themes, then those that most items share."""
    themes, items = dict[str, list[str]](), dict[str, list[str]]()
    for one in season_summaries(found, found.of_themes, titles):
        inside, outside = one.season.shares
        rise = f"perhaps a {doubt}" if (doubt := one.season.doubt) else "only then"
        if outside and not doubt:
            rise = f"{times(inside / outside)} times its share in other months"
        themes.setdefault(one.season.name, []).append(f"{one.title} ({rise})")
    for one in season_summaries(found, [x for x in found.of_items if not x.doubt], titles):
        items.setdefault(one.season.name, []).append(one.title)
    parts = themes | {
        name: items[name]
        for name in sorted(items, key=lambda name: -len(items[name]))
        if name not in themes
    }
    lines = [Headline(name, first_few(names, len(names), 2)) for name, names in parts.items()]
    return lines[:most]
