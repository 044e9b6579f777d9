"""Each result in brief: a sentence and its first few rows, for a notebook or `print`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import singledispatch
from itertools import islice
from typing import Any

import numpy as np

from ..change_detection.change import Changes
from ..change_detection.season import Seasons
from ..clustering.clusters import Clusters
from ..clustering.comparison import Comparison
from ..clustering.labels import Labels
from ..data.formulas.catalogue import MEASURES
from ..data.rules import Rules
from ..data.transactions import Transactions
from ..data.wording import item_words, items_words, noun_for
from ..finding_search.finding import FindingList, percent
from ..finding_search.search import Findings
from ..ground.notices import Caution, of_type, why_empty
from ..ground.phrases import counted, listed
from ..measures.correlation import Correlation
from ..objects.mining import ObjectRules
from ..pipeline.themes import Themes
from ..segment_comparison.difference import Segments
from ..tables.drivers import Drivers
from ..tables.profiles import Profiles
from ..theme_search.themes import ItemThemes
from .changes import change_sections
from .clusters import summarise
from .comparison import advice
from .drivers import summarise_drivers
from .findings import finding_sections
from .measures import summarise_measures
from .profiles import summarise_profiles
from .rules import rule_summary
from .segments import DifferenceSection, segment_sections
from .themes import share_text

MOST_ROWS, _MOST_THEMES, _LEADING_ITEMS = 10, 15, 3


@dataclass(frozen=True)
class Outline:
    """A column whose title begins with # holds figures."""

    lead: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    more: int  # rows that are not shown
    notes: tuple[str, ...]


def _outline(
    result: Any,
    lead: str,
    columns: Sequence[str],
    rows: Iterable[Sequence[Any]],
    total: int,
    most: int = MOST_ROWS,
) -> Outline:
    shown = tuple(tuple(map(str, row)) for row in islice(rows, most))
    notices = getattr(result, "notices", ())
    notes = (*of_type(notices, Caution), why_empty(notices))
    unsaid = tuple(note for note in dict.fromkeys(notes) if note not in lead)
    return Outline(lead, tuple(columns), shown, total - len(shown), unsaid)


@singledispatch
def outline(result: Any) -> Outline:
    raise TypeError(f"{type(result).__name__} has no outline")


@outline.register
def _(data: Transactions) -> Outline:
    size = counted(len(data), noun_for(data))
    codes = np.argsort(-data.item_counts, kind="stable") if len(data) else ()
    rows = (
        (item_words(data, data.items[code]), percent(data.item_counts[code] / len(data)))
        for code in codes
    )
    lead = f"{size} with {counted(len(data.items), 'item')} ({data.account.summary.split(';')[0]})."
    return _outline(data, lead, ["Commonest items", "#Share"], rows, len(codes), most=5)


@outline.register
def _(rules: Rules) -> Outline:
    lift = rules.measure("lift")
    best = np.argsort(-lift, kind="stable")[:MOST_ROWS]
    rows = (
        (
            " ⇒ ".join(listed(items_words(rules.data, side)) for side in rule[:2]),
            f"{rule.n_ab:,}",
            percent(rule.n_ab / rule.n_a),
            f"{lift[row]:,.2f}",
        )
        for row, rule in zip(best, rules.spelled(best), strict=True)
    )
    columns = ["Rules of highest lift", "#Count", "#Confidence", "#Lift"]
    lead = f"{rule_summary(rules)} They are at {rules.thresholds}."
    return _outline(rules, lead, columns, rows, len(rules))


@outline.register
def _(clusters: Clusters) -> Outline:
    return outline(Themes(clusters, clusters.label()))


@outline.register
def _(found: Themes) -> Outline:
    clusters, summary = found.clusters, summarise(*found)
    lead = f"{counted(len(summary), summary.noun)} with {counted(len(clusters.rules), 'rule')}."
    rows: Iterable[Sequence[Any]]
    if isinstance(clusters, Profiles):
        profiles = summarise_profiles(clusters)
        lead, columns = profiles.lead, ["#", "Profile", "#Size"]
        rows = ((one.index + 1, one.title, one.size) for one in profiles.profiles)
    elif isinstance(clusters, ItemThemes):
        columns = ["#", "Theme", "#Share", "Leading items"]
        rows = (
            (x.number, x.title, share_text(clusters, x.index), ", ".join(x.items[:_LEADING_ITEMS]))
            for x in summary
        )
    else:
        columns = ["#", "Cluster", "#Rules", f"#{noun_for(clusters.rules.data).capitalize()}s"]
        rows = (
            (x.number, x.title, f"{x.size:,}", "" if x.share is None else percent(x.share))
            for x in summary
        )
    return _outline(clusters, lead, columns, rows, len(summary), _MOST_THEMES)


@outline.register
def _(labels: Labels) -> Outline:
    rows = ((number, ", ".join(label.leading)) for number, label in enumerate(labels, 1))
    lead = f"{counted(len(labels), 'label')}, by the method {labels.method}."
    return _outline(labels, lead, ["#", "Label"], rows, len(labels), _MOST_THEMES)


@outline.register
def _(found: FindingList) -> Outline:
    return _of_findings(found, f"{counted(len(found), 'finding')}.", found)


@outline.register
def _(found: Findings) -> Outline:
    first, *others = finding_sections(found, 1).values()
    apart = [f"{section.title}: {section.total:,}." for section in others if section.total]
    return _of_findings(found, " ".join([found.summary, *apart]), found.together, first.title)


def _of_findings(result: Any, lead: str, found: FindingList, title: str = "Finding") -> Outline:
    rows = ((one.title, f"{one.n_ab:,}", "{} ({})".format(*one.estimate)) for one in found)
    return _outline(result, lead, [title, "#Seen", "#× chance (95% interval)"], rows, len(found))


@outline.register
def _(found: Drivers) -> Outline:
    summary = summarise_drivers(found)
    rows = (
        (one.number, one.title, f"{one.driver.counted.rows:,}", percent(one.rate.share))
        for one in summary.drivers
    )
    return _outline(found, summary.lead, ["#", "Driver", "#Rows", "#Rate"], rows, len(found))


@outline.register
def _(found: Segments) -> Outline:
    count = max((one.cluster or 0 for one in found.clusters), default=0) + 1
    return _of_differences(found, segment_sections(found, 3, numbered(found.group, count)))


@outline.register
def _(found: Changes) -> Outline:
    clusters = found.clusters
    titles = [one.title for one in summarise(clusters, clusters.label())] if clusters else []
    return _of_differences(found, change_sections(found, 2, titles))


def numbered(noun: str, count: int) -> list[str]:
    """What stands in for the titles of clusters, in a result that does not keep them."""
    return [f"{noun.capitalize()} {number + 1}" for number in range(count)]


def _of_differences(found: Any, sections: Sequence[DifferenceSection]) -> Outline:
    rows = ((one.title, one.verdict) for section in sections for one in section.entries)
    total = sum(section.total for section in sections)
    return _outline(found, found.summary, ["What differs", "How"], rows, total)


@outline.register
def _(found: Seasons) -> Outline:
    titles, every = numbered(found.group, len(found.shares)), (*found.of_themes, *found.of_items)
    rows = ((x.item if x.cluster is None else titles[x.cluster], found.sentence(x)) for x in every)
    lead = f"{counted(len(every), 'season')} in {counted(len(found.months), 'month')}."
    return _outline(found, lead, ["Seasonal", "When"], rows, len(every))


@outline.register
def _(correlation: Correlation) -> Outline:
    summary, families = summarise_measures(correlation), correlation.clusters
    rows = (
        (MEASURES[one.representative].label, ", ".join(MEASURES[key].label for key in one.measures))
        for one in families
    )
    lead = f"{summary.headline} {summary.advice}".strip()
    return _outline(correlation, lead, ["Speaks for", "Family"], rows, len(families))


@outline.register
def _(comparison: Comparison) -> Outline:
    rows = (
        (one.algorithm, one.similarity, one.k, one.labels, f"{one.score:.0%}")
        for one in sorted(comparison.rows, key=lambda trial: -trial.score)
    )
    columns = ["Algorithm", "Similarity", "#k", "Labels", "#Score"]
    lead = advice(comparison) or "There are no rules to compare clusters of."
    return _outline(comparison, lead, columns, rows, len(comparison.rows), most=5)


@outline.register
def _(found: ObjectRules) -> Outline:
    rows = ((one.number, one, f"{one.size:,}") for one in found.clusters)
    lead = f"{counted(len(found.clusters), 'object cluster')}, and {counted(len(found), 'rule')}."
    return _outline(found, lead, ["#", "Cluster", "#Objects"], rows, len(found.clusters))
