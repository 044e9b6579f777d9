"""Step 1: cluster each feature's values, and describe every object by its value clusters."""

import difflib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ..data.sets.tolerance import packed
from ..data.transactions import Transactions
from ..ground.errors import AtlasError, InputError, SettingError
from ..ground.memo import remembered
from ..ground.phrases import listed, quoted
from ..ground.progress import report
from ..ground.settings import Settings, setting
from ..ground.signatures import takes
from ..reading.arrays import group
from ..reading.numbers import FEW_NUMBERS
from . import groups, ranges
from .criteria import default_epsilon, equal_clusters
from .feature_settings import FeatureSettings, checked, chosen_settings, from_entries
from .naming import DAY, HOUR
from .relation import Relation
from .table import Feature, ObjectTable
from .value_grouping import MOST_CLUSTERS, ValueGrouping

MISSING = "(missing)"
_Methods = dict[str, Callable[[Feature, FeatureSettings], ValueGrouping]]
_ORDERED: _Methods = {
    "star": ranges.star_ranges,
    "intervals": ranges.intervals,
    "fuzzy": ranges.fuzzy_ranges,
    "exact": groups.exact,
    "groups": groups.own_groups,
}
_NAMED: _Methods = {"exact": groups.exact, "groups": groups.own_groups, "taxonomy": groups.taxonomy}
METHODS_FOR: dict[str, _Methods] = {
    "category": _NAMED,
    "flag": {"exact": groups.exact},
    "set": {"members": groups.members, "star": groups.star_sets, **_NAMED},
    "number": _ORDERED,
    "time": _ORDERED,
}
# Giving one of these settings chooses its method.
_IMPLIED = {
    "groups": ("groups", "all_of"),
    "intervals": ("cuts", "split"),
    "fuzzy": ("shapes",),
    "taxonomy": ("taxonomy",),
    "star": ("radius", "jaccard"),
}


@dataclass(frozen=True)
class ValueSettings(Settings):
    features: str | None = setting(
        Path, None, "Load settings", "A TOML file that says how to cluster and compare features."
    )
    feature: tuple[str, ...] = setting(
        tuple, (), "Feature setting", "One setting of one feature, such as age.radius=5."
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        from_entries(self.feature)


@dataclass(frozen=True, eq=False)
class ValueClusters:
    """One feature's. The links lead from its values, the missing one included."""

    settings: FeatureSettings  # with what was left open filled in
    names: tuple[str, ...]
    counts: np.ndarray  # the objects that each covers
    held: Relation  # to the clusters that a value is in
    covering: Relation  # to those too that count one of them as equal
    conflicts: np.ndarray  # pairs that would make a rule true by construction


@dataclass(frozen=True, eq=False)
class Descriptions:
    table: ObjectTable
    values: tuple[ValueClusters, ...]  # of each of the table's features
    notices: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.table)

    @property
    def used(self) -> list[int]:
        """The features that were not left out."""
        return [index for index, values in enumerate(self.values) if values.names]

    @property
    def settings(self) -> dict[str, FeatureSettings]:
        pairs = zip(self.table.features, self.values, strict=True)
        return {feature.name: values.settings for feature, values in pairs}

    def items_of(self, index: int) -> list[str]:
        return [f"{self.table.features[index].name}={name}" for name in self.values[index].names]

    @cached_property
    def feature_of(self) -> dict[str, int]:
        return {item: index for index in self.used for item in self.items_of(index)}

    def feature_name(self, item: str) -> str:
        return self.table.features[self.feature_of[item]].name

    @cached_property
    def data(self) -> Transactions:
        return self.transactions(self.used, slice(None))

    @remembered
    def cover(self, item: str) -> np.ndarray:
        """The bitset of the objects that an item covers."""
        index = self.feature_of[item]
        covering, cluster = self.values[index].covering, self.items_of(index).index(item)
        is_covered = np.zeros(len(covering), bool)
        is_covered[covering.sources[covering.targets == cluster]] = True
        return packed(is_covered[self.table.features[index].codes])

    def transactions(self, features: Sequence[int], objects: np.ndarray | slice) -> Transactions:
        """Some objects, each with the items `feature=value cluster` that cover it."""
        names: list[str] = []
        owners, codes, conflicts, uses = [], [], [], []
        for index in features:
            values = self.values[index]
            covering = values.covering.take(self.table.features[index].codes[objects])
            owners.append(covering.sources)
            codes.append(covering.targets + np.int32(len(names)))
            conflicts.append(values.conflicts + len(names))
            uses.append(np.bincount(covering.targets, minlength=covering.width))
            names += self.items_of(index)
        order = sorted(np.flatnonzero(np.hstack(uses)).tolist(), key=names.__getitem__)
        recode = np.full(len(names), -1, np.int32)
        recode[order] = np.arange(len(order))
        offsets, held, _ = group(np.hstack(owners), np.hstack(codes), recode, len(covering))
        pairs = recode[np.vstack(conflicts)]
        items = tuple(names[at] for at in order)
        labels = tuple(replace(one, codes=one.codes[objects]) for one in self.table.labels)
        pairs = pairs[(pairs >= 0).all(1)]
        return Transactions(items, offsets, held, "table", attributes=labels, conflicts=pairs)


@takes(ValueSettings)
def cluster_values(table: ObjectTable, settings: ValueSettings) -> Descriptions:
    table.need_features()
    chosen, values, notices = given_settings(table, settings), [], []
    for index, (feature, given) in enumerate(zip(table.features, chosen, strict=True)):
        report("Clustering values", index / len(table.features))
        own = settings_of(feature, given)
        if own.method == "ignore" and "method" not in given:
            notices.append(f"Left out {feature.name}, which has over {MOST_CLUSTERS:,} values.")
        try:
            values.append(_value_clusters(feature, own))
        except AtlasError as error:
            raise type(error)(f"Feature “{feature.name}”: {error}") from None
    described = Descriptions(table, tuple(values), tuple(notices))
    if not described.used:
        raise SettingError("Every feature is left out. Give at least one a method.")
    if len(described.feature_of) < sum(len(own.names) for own in values):
        raise InputError("Two value clusters have the same name. Rename a column or a group.")
    return described


def given_settings(table: ObjectTable, settings: ValueSettings) -> list[dict[str, Any]]:
    """What the user said about each feature."""
    given: list[dict[str, Any]] = [{} for _ in table.features]
    for name, own in chosen_settings(settings.features, settings.feature).items():
        given[feature_named(table, name)].update(own)
    return [{key: value for key, value in own.items() if value is not None} for own in given]


def settings_of(feature: Feature, given: dict[str, Any]) -> FeatureSettings:
    return checked(feature.name, _defaults(feature, given) | given)


def feature_named(table: ObjectTable, name: str) -> int:
    names = [feature.name for feature in table.features]
    for index, known in enumerate(names):
        if known.casefold() == name.casefold():
            return index
    near = difflib.get_close_matches(name, names, n=1)
    hint = f"Did you mean “{near[0]}”?" if near else f"The features are {quoted(names, 20)}."
    raise SettingError(f"There is no feature “{name}”. {hint}")


def criteria_for(feature: Feature) -> tuple[str, ...]:
    return ("strict", "near", "fuzzy", "is-a") if feature.is_ordered else ("strict", "is-a")


def _defaults(feature: Feature, given: dict[str, Any]) -> dict[str, Any]:
    defaults: dict[str, Any] = {}
    if given.get("criterion") == "near" and feature.is_ordered:
        defaults["epsilon"] = default_epsilon(feature)
    for_criterion = {"is-a": "taxonomy", "fuzzy": "fuzzy"}.get(given.get("criterion", ""))
    for method, keys in _IMPLIED.items():
        if method != for_criterion and not given.keys().isdisjoint(keys):
            return defaults | {"method": method}
    if not feature.is_ordered:
        usual = "members" if feature.members else "exact"
        return defaults | {"method": usual if len(feature.texts) <= MOST_CLUSTERS else "ignore"}
    if "bins" in given and not for_criterion:
        return defaults | {"method": "intervals"}
    if feature.size <= FEW_NUMBERS:
        return defaults | {"method": "exact"}
    numbers = feature.numbers
    is_long = feature.kind == "time" and np.ptp(numbers) > 2 * DAY
    if is_long and np.ptp(numbers % DAY // (6 * HOUR)) > 0 and "method" not in given:
        return defaults | {"method": "intervals", "split": "hour", "cuts": (6, 12, 18)}
    return defaults | {"method": "star"}


def _value_clusters(feature: Feature, settings: FeatureSettings) -> ValueClusters:
    if settings.method == "ignore":
        nothing = Relation.identity(0)
        return ValueClusters(settings, (), np.arange(0), nothing, nothing, np.empty((0, 2), int))
    methods = METHODS_FOR[feature.kind]
    for key, allowed in (("method", list(methods)), ("criterion", criteria_for(feature))):
        if getattr(settings, key) not in allowed:
            raise SettingError(
                f"a {feature.kind} cannot have the {key} {getattr(settings, key)}. "
                f"Choose from {listed(allowed)}."
            )
    grouping = methods[str(settings.method)](feature, settings).tidied()
    if not grouping.names:
        raise SettingError("no value is in any of its clusters. Widen them.")
    wide = grouping if settings.criterion == "strict" else _widened(feature, grouping, settings)

    names, of_missing = wide.names, range(0)
    if feature.counts[-1] and settings.missing == "value":
        names, of_missing = [*names, MISSING], range(len(names), len(names) + 1)
    elif feature.counts[-1] and settings.missing == "everything":
        of_missing = range(len(names))
    held, covering = (one.of_value.appended(of_missing, len(names)) for one in (grouping, wide))
    counts = covering.totals(feature.counts).astype(np.int64)
    conflicts = _conflicts(wide.of_member or covering)
    return ValueClusters(settings, tuple(names), counts, held, covering, conflicts)


def _widened(feature: Feature, grouping: ValueGrouping, settings: FeatureSettings) -> ValueGrouping:
    equal, names = equal_clusters(feature, grouping, settings), grouping.names
    if settings.criterion != "is-a":  # a range's name must not promise less than it covers
        has_grown = equal.inverse.sizes > 1
        names = [f"{name} or similar" if has_grown[at] else name for at, name in enumerate(names)]
    return ValueGrouping(
        names, grouping.of_value.then(equal), grouping.of_member and grouping.of_member.then(equal)
    )


def _conflicts(links: Relation) -> np.ndarray:
    """The pairs of clusters that share a value, or a member of a set."""
    distinct = links.take(links.alike()[1])
    shared = distinct.inverse.then(distinct)
    pairs = np.column_stack([shared.sources, shared.targets])
    return pairs[pairs[:, 0] < pairs[:, 1]]
