"""Value clusters that go by the values' names: categories, sets, groups and taxonomies."""

import graphlib
from collections.abc import Sequence

import numpy as np

from ..compiled.kernels import spans
from ..data.sets.tolerance import shared_counts
from ..ground.errors import LimitError, SettingError
from ..ground.phrases import quoted
from ..reading.cells import numbering
from ..reading.numbers import FEW_NUMBERS
from .feature_settings import FeatureSettings, named_lists
from .ranges import number_of
from .relation import Relation
from .star import stars
from .table import Feature
from .value_grouping import ValueGrouping, check_count

_MOST_SET_WORK = 10**10  # pairs of distinct sets × words in each
_PAIRS_AT_ONCE = 1 << 22


def exact(feature: Feature, _settings: FeatureSettings) -> ValueGrouping:
    check_count(feature.size)
    values = np.arange(feature.size)
    return ValueGrouping.one_each(feature.spell(values), values)


def members(feature: Feature, _settings: FeatureSettings) -> ValueGrouping:
    return _by_text(feature, [[text] for text in feature.texts])


def taxonomy(feature: Feature, settings: FeatureSettings) -> ValueGrouping:
    lines = ancestries(settings, feature.texts)
    return _by_text(feature, [[text, *lines.get(text, ())] for text in feature.texts])


def ancestries(settings: FeatureSettings, known: Sequence[str]) -> dict[str, list[str]]:
    """Each name's ancestors. Names are matched in any letter case, and spelled as `known`."""
    spelled = _Spellings(known)
    parents: dict[str, list[str]] = {}
    for parent, children in named_lists(settings.taxonomy).items():
        for child in children:
            parents.setdefault(spelled.of(child), []).append(spelled.of(parent))
    if parents and parents.keys().isdisjoint(known):
        raise SettingError(
            f"no object has {quoted(parents)}, so the taxonomy does nothing. "
            f"The values are {quoted(known, 12)}."
        )
    lines: dict[str, list[str]] = {}
    try:
        for name in graphlib.TopologicalSorter(parents).static_order():
            above = (one for parent in parents.get(name, ()) for one in (parent, *lines[parent]))
            lines[name] = list(dict.fromkeys(above))
    except graphlib.CycleError as error:
        raise SettingError(
            f"the taxonomy runs in a circle: {quoted(error.args[1], 6)}. Remove one link."
        ) from None
    return lines


class _Spellings:
    def __init__(self, known: Sequence[str]) -> None:
        self._spellings = {name.casefold(): name for name in known} | {name: name for name in known}

    def of(self, name: str) -> str:
        return self._spellings.get(name) or self._spellings.setdefault(name.casefold(), name)


def own_groups(feature: Feature, settings: FeatureSettings) -> ValueGrouping:
    """A value in no group stays a cluster of its own, as does a member of an all-of group."""
    if settings.all_of and not feature.members:
        raise SettingError("all_of is for sets. Use groups.")
    if feature.is_ordered:
        return _number_groups(feature, settings)
    names_of: list[list[str]] = [[] for _ in feature.texts]
    for name, texts in named_lists(settings.groups).items():
        for place in _places(feature, texts):
            names_of[place].append(name)
    grouping = _by_text(feature, [names_of[at] or [text] for at, text in enumerate(feature.texts)])
    for name, texts in named_lists(settings.all_of).items():
        grouping = _with_all_of(grouping, feature, name, _places(feature, texts))
    return grouping


def _places(feature: Feature, texts: Sequence[str]) -> np.ndarray:
    spelled, place = _Spellings(feature.texts), {t: at for at, t in enumerate(feature.texts)}
    if unknown := [text for text in texts if spelled.of(text) not in place]:
        raise SettingError(
            f"no object has {quoted(unknown)}. The values are {quoted(feature.texts, 12)}."
        )
    return np.unique([place[spelled.of(text)] for text in texts])


def _with_all_of(
    grouping: ValueGrouping, feature: Feature, name: str, needed: np.ndarray
) -> ValueGrouping:
    assert feature.members and grouping.of_member
    if name in grouping.names:
        raise SettingError(f"“{name}” names two value clusters. Rename the group.")
    held = feature.members.inverse.take(needed).totals(np.ones(len(needed)))

    def widened(links: Relation, sources: np.ndarray) -> Relation:
        new = np.full(len(sources), len(grouping.names))
        return Relation.of_pairs(sources, new, len(links), len(grouping.names) + 1) | links

    of_value = widened(grouping.of_value, np.flatnonzero(held == len(needed)))
    return ValueGrouping([*grouping.names, name], of_value, widened(grouping.of_member, needed))


def _number_groups(feature: Feature, settings: FeatureSettings) -> ValueGrouping:
    """A group lists numbers, or ranges such as `10 to 20`."""
    clusters, runs = numbering(), []
    for name, texts in named_lists(settings.groups).items():
        for text in texts:
            ends = [number_of(feature, end.strip()) for end in text.split(" to ", 1)]
            start = np.searchsorted(feature.numbers, min(ends))
            runs.append(
                (clusters[name], start, np.searchsorted(feature.numbers, max(ends), "right"))
            )
    owners, starts, stops = np.array(runs, np.int64).reshape(-1, 3).T
    listed = Relation.of_runs(starts, stops, feature.size)
    rest = np.setdiff1d(np.arange(feature.size), listed.targets)
    other = "in no group" if "other" in clusters else "other"
    names = feature.spell(rest) if feature.size <= FEW_NUMBERS else [other] * len(rest)
    targets = np.append(owners[listed.sources], np.fromiter(map(clusters.__getitem__, names), int))
    of_value = Relation.of_pairs(
        np.append(listed.targets, rest), targets, feature.size, len(clusters)
    )
    return ValueGrouping(list(clusters), of_value)


def _by_text(feature: Feature, names_of: Sequence[Sequence[str]]) -> ValueGrouping:
    """From the clusters of each category, or of each member of a set."""
    clusters = numbering()
    lists = [[clusters[name] for name in names] for names in names_of]
    check_count(len(clusters))
    of_text = Relation.of_lists(lists, len(clusters))
    if feature.members:
        return ValueGrouping(list(clusters), feature.members.then(of_text), of_text)
    return ValueGrouping(list(clusters), of_text)


def star_sets(feature: Feature, settings: FeatureSettings) -> ValueGrouping:
    """Sets are similar where their Jaccard coefficient reaches the setting."""
    assert feature.members
    words = len(feature.texts) // 64 + 1
    if feature.size**2 * max(words, 4) > _MOST_SET_WORK:
        raise LimitError(
            f"its {feature.size:,} different sets are too many to compare in pairs. "
            "Choose the members method."
        )
    bits, held = np.zeros((feature.size, words), np.uint64), feature.members.targets
    ones = np.uint64(1) << (held % 64).astype(np.uint64)
    np.bitwise_or.at(bits, (feature.members.sources, held // 64), ones)
    sizes = feature.members.sizes

    def similar(part: slice) -> np.ndarray:
        shared = shared_counts(bits, bits[part])
        return shared / (sizes[:, None] + sizes[part] - shared) >= settings.jaccard

    parts = spans(feature.size, _PAIRS_AT_ONCE // feature.size)
    degrees = np.hstack([feature.weights @ similar(part) for part in parts])
    found = dict(stars(degrees, lambda at: np.flatnonzero(similar(slice(at, at + 1)))))
    spelled = zip(feature.spell(np.array(list(found))), found.values(), strict=True)
    names = [f"like {text}" if len(group) > 1 else text for text, group in spelled]
    return ValueGrouping(names, Relation.of_lists(list(found.values()), feature.size).inverse)
