"""What every method of clustering values gives."""

from typing import NamedTuple

import numpy as np

from ..errors import LimitError
from .links import Links

MOST_CLUSTERS = 100_000


class Draft(NamedTuple):
    names: list[str]
    of_value: Links
    # For a set, the clusters that each member bears on: only these exclude one another in a rule.
    of_member: Links | None = None

    @classmethod
    def one_each(cls, names: list[str], clusters: np.ndarray) -> "Draft":
        return cls(names, Links.one_each(clusters, len(names)))

    def without_empty(self) -> "Draft":
        used = np.unique(self.of_value.targets)
        kept = Links.one_each(used, len(self.names)).inverse
        if len(used) == len(self.names):
            return self
        names = [self.names[cluster] for cluster in used]
        return Draft(names, self.of_value.then(kept), self.of_member and self.of_member.then(kept))


def check_count(clusters: int) -> None:
    if clusters > MOST_CLUSTERS:
        raise LimitError(
            f"that gives {clusters:,} value clusters, and {MOST_CLUSTERS:,} is the most. Choose "
            "another method or a larger radius, or leave the feature out."
        )
