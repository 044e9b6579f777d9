"""What else sets a cluster's members apart, beyond the features that they were grouped by."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from ..data.conditions import Condition
from ..data.sets.covers import ItemBits
from ..data.sets.tolerance import shared_counts
from ..ground.memo import remembered
from ..statistics.rule_search import margin_of_chance
from .values import Descriptions

_MOST_TRAITS, _MOST_ITEMS = 8, 2_000
_LEAST_GAIN, _LEAST_Z = 0.05, 3


@dataclass(frozen=True)
class Trait:
    item: str
    count: int  # among the members
    table_count: int
    feature: str

    @property
    def condition(self) -> Condition:
        return Condition(self.feature, (self.item.removeprefix(f"{self.feature}="),))


def traits(
    described: Descriptions, member_bits: np.ndarray, view: Collection[str]
) -> list[tuple[Trait, ...]]:
    """Per cluster, each other feature's value cluster that gains most on its overall share."""
    data, (items, item_bits) = described.data, _common_items(described)
    counts = shared_counts(member_bits, item_bits.bits)
    sizes = np.bitwise_count(member_bits).sum(axis=1, keepdims=True)
    overall = data.item_counts[items] / len(data)
    gains = counts / sizes - overall
    is_clear = gains >= np.maximum(_LEAST_GAIN, margin_of_chance(overall, sizes, _LEAST_Z))
    found = []
    for own_counts, gain, clear in zip(counts, gains, is_clear, strict=True):
        best: dict[str, Trait] = {}
        for at in sorted(np.flatnonzero(clear), key=lambda at: -gain[at]):
            item = data.items[items[at]]
            feature = described.feature_name(item)
            if feature not in view:
                both = int(own_counts[at]), int(data.item_counts[items[at]])
                best.setdefault(feature, Trait(item, *both, feature))
        found.append(tuple(best.values())[:_MOST_TRAITS])
    return found


@remembered
def _common_items(described: Descriptions) -> tuple[np.ndarray, ItemBits]:
    data = described.data
    items = np.sort(np.argsort(-data.item_counts, kind="stable")[:_MOST_ITEMS])
    return items, ItemBits.pack(data, items, [np.arange(len(data))])
