"""What every method of clustering values gives."""

from typing import NamedTuple

import numpy as np

from ..ground.errors import LimitError
from .relation import Relation

MOST_CLUSTERS = 100_000


class ValueGrouping(NamedTuple):
    names: list[str]
    of_value: Relation
    # For a set, the clusters that each member bears on: only these exclude one another in a rule.
    of_member: Relation | None = None

    @classmethod
    def one_each(cls, names: list[str], clusters: np.ndarray) -> "ValueGrouping":
        return cls(names, Relation.one_each(clusters, len(names)))

    def without_empty(self) -> "ValueGrouping":
        used = np.unique(self.of_value.targets)
        kept = Relation.one_each(used, len(self.names)).inverse
        if len(used) == len(self.names):
            return self
        names = [self.names[cluster] for cluster in used]
        return ValueGrouping(
            names, self.of_value.then(kept), self.of_member and self.of_member.then(kept)
        )


def check_count(clusters: int) -> None:
    if clusters > MOST_CLUSTERS:
        raise LimitError(
            f"that gives {clusters:,} value clusters, and {MOST_CLUSTERS:,} is the most. Choose "
            "another method or a larger radius, or leave the feature out."
        )
