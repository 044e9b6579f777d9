"""Step 3: the rules of the whole table, of one object cluster, or of a pair."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..data.rules import Rules, Stage
from ..data.sets.tolerance import Tolerance, exactly
from ..data.transactions import Transactions
from ..ground.errors import SettingError
from ..ground.notices import Caution, WhyEmpty
from ..ground.phrases import listed
from ..ground.settings import setting
from ..ground.signatures import takes
from ..mining.miner import mine_by
from ..mining.search import Search, item_roles
from ..mining.settings import ITEM_CONSTRAINTS, MiningSettings
from ..mining.thresholds import support_for
from ..mining.tolerance import TolerantSearch
from .clusters import ObjectClusters
from .rule_counts import MemberPicking, whole_table
from .subdescriptions import States, joint_states
from .values import Descriptions, feature_named

TABLE = "table"
_NUMBERS = re.compile(r"[0-9]{1,9}(\+[0-9]{1,9})?")
_LOCAL_SUPPORT, _LOCAL_COUNT, _LOCAL_LENGTH = 0.02, 10, 3


@dataclass(frozen=True)
class PopulationSettings(MiningSettings):
    population: str | None = setting(
        str,
        None,
        "Rules of",
        "table, an object cluster's number, or a pair such as 2+7.",
    )
    tolerance: float = setting(
        float,
        0.0,
        "Tolerance",
        "An object still meets a rule's left side if the features that disagree weigh at most "
        "this much.",
        bounds=(0, 1_000_000),
    )
    all_features: bool = setting(
        bool,
        False,
        "Use all features",
        "Mine a single cluster on every feature, not only on those of its view.",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        numbers_in(self.population)


def numbers_in(population: str | None) -> tuple[int, ...]:
    """The object clusters that a population's name lists."""
    if not population or population == TABLE:
        return ()
    if not _NUMBERS.fullmatch(population):
        raise SettingError(
            f"population must be table, a cluster's number or a pair such as 2+7, "
            f"not {population!r}."
        )
    return tuple(sorted(map(int, population.split("+"))))


def population_name(numbers: Sequence[int]) -> str:
    return "+".join(map(str, numbers)) or TABLE


@dataclass(frozen=True, eq=False)
class PopulationRows:
    """The objects of a population, as transactions of the features that are mined."""

    data: Transactions
    name: str
    tolerance: Tolerance | None = None

    def claim(self, rules: Rules) -> Rules:
        """Rules on `data`, with all that they get from being this population's."""
        rules = replace(rules, population=self.name, tolerance=self.tolerance)
        if isinstance(picking := self.data.picking, MemberPicking) and not rules.whole_table:
            return replace(rules, whole_table=whole_table(rules, picking.whole))
        return rules


def members_of(found: ObjectClusters, settings: PopulationSettings) -> PopulationRows:
    described, numbers = found.described, numbers_in(settings.population)
    views = _views(found, numbers)
    if len(numbers) == 2 and numbers not in found.pairs:
        raise SettingError(
            f"Object clusters {numbers[0]} and {numbers[1]} are no pair: their views must differ, "
            "and they must share more than cluster_support of all objects."
        )
    members = PopulationRows(described.data, "the whole table of objects")
    if numbers:
        is_wide = settings.all_features and len(numbers) == 1
        viewed = sorted(set().union(*views))
        features = described.used if is_wide else viewed
        objects = found.members(*numbers)
        states = [States.of(described.table.features[at], described.values[at]) for at in viewed]
        picking = MemberPicking(described, joint_states(states, objects))
        data = replace(described.transactions(features, objects), picking=picking)
        name = " or ".join(f"object cluster {at} ({found.numbered(at)})" for at in numbers)
        members = PopulationRows(data, name)
    if not settings.tolerance:
        return members
    weights = [values.settings.weight for values in described.values]
    feature = _features_of(described, members.data)
    return replace(
        members,
        name=f"{members.name}, with tolerance {settings.tolerance:g}",
        tolerance=Tolerance.of(feature, weights, exactly(settings.tolerance)),
    )


@takes(PopulationSettings)
def mine_population(found: ObjectClusters, settings: PopulationSettings) -> Rules:
    described, numbers = found.described, numbers_in(settings.population)
    members = members_of(found, settings)
    if numbers:
        settings = _local(settings, members.data, described.data)
    rules = _mine(described, members, settings)
    if len(numbers) == 2:
        rules = _across(rules, _features_of(described, members.data), *_views(found, numbers))
    if numbers:
        picked_by = sorted({name for at in numbers for name in found.numbered(at).features})
        caution = Caution(
            f"The members were picked by {listed(picked_by)}, which alone can make a rule about "
            "those true. Compare its figures in the whole table."
        )
        rules = replace(rules, notices=(*rules.notices, caution))
    return members.claim(rules)


def _views(found: ObjectClusters, numbers: tuple[int, ...]) -> list[set[int]]:
    views = (found.numbered(number).features for number in numbers)
    return [{feature_named(found.described.table, name) for name in view} for view in views]


def _local(
    settings: PopulationSettings, data: Transactions, whole: Transactions
) -> PopulationSettings:
    """The settings for some members, who may lack the items that the constraints name."""
    item_roles(whole, settings)  # refuses a name that no object has
    if settings.min_support is None:
        length = settings.max_length or _LOCAL_LENGTH
        support = max(_LOCAL_SUPPORT, support_for(min(_LOCAL_COUNT, -(-len(data) // 4)), len(data)))
        settings = replace(settings, min_support=support, max_length=length)
    present = {item.casefold() for item in data.items}
    lists = {
        key: tuple(name for name in names if name.strip().casefold() in present)
        for key in ITEM_CONSTRAINTS
        if (names := getattr(settings, key))
    }
    if () in (lists.get("require_left"), lists.get("require_right")):
        lists["bar_left"] = data.items
    return replace(settings, **lists)  # type: ignore[arg-type]


def _features_of(described: Descriptions, data: Transactions) -> np.ndarray:
    return np.array([described.feature_of[item] for item in data.items], np.int32)


def _mine(described: Descriptions, members: PopulationRows, settings: PopulationSettings) -> Rules:
    if not members.tolerance:
        return mine_by(Search, members.data, settings)
    is_set = np.array([feature.kind == "set" for feature in described.table.features])
    search = partial(TolerantSearch, tolerance=members.tolerance, is_set=is_set)
    rules = mine_by(search, members.data, settings)
    notice = f"A left side may be missed in features that weigh up to {settings.tolerance:g}."
    return replace(rules, notices=(notice, *rules.notices))


def _across(rules: Rules, feature: np.ndarray, one: set[int], other: set[int]) -> Rules:
    """Keep the rules that take something from each view; if it can be, something of its own."""
    used = np.append(feature, -1)[rules.itemsets]
    from_one, from_other = (
        np.isin(used, list(own - rest or own)).sum(axis=1) > 0
        for own, rest in ((one, other), (other, one))
    )
    kept = rules.take((from_one & from_other)[rules.itemset])
    notices = rules.notices
    if len(rules) > len(kept) == 0:
        notices += (WhyEmpty("No rule takes something from both views. Lower the thresholds."),)
    return replace(
        kept, funnel=(*rules.funnel, Stage("across the views", len(kept))), notices=notices
    )
