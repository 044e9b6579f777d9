"""What every method of clustering values gives."""

from typing import NamedTuple

import numpy as np

from ..ground.errors import LimitError
from ..reading.cells import numbering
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

    def tidied(self) -> "ValueGrouping":
        """Without empty clusters. Those of one name are one, such as 0.3 and 0.1 + 0.2."""
        used, names = np.unique(self.of_value.targets), numbering()
        places = np.array([names[self.names[cluster]] for cluster in used.tolist()], np.int64)
        if len(names) == len(self.names):
            return self
        kept = Relation.of_pairs(used, places, len(self.names), len(names))
        return ValueGrouping(
            list(names), self.of_value.then(kept), self.of_member and self.of_member.then(kept)
        )


def check_count(clusters: int) -> None:
    if clusters > MOST_CLUSTERS:
        raise LimitError(
            f"that gives {clusters:,} value clusters, and {MOST_CLUSTERS:,} is the most. Choose "
            "another method or a larger radius, or leave the feature out."
        )
