"""The largest stores or countries, each against all the others."""

from dataclasses import dataclass

import numpy as np

from ..clustering.clusters import Clusters
from .comparing import contrast
from .difference import Segments
from .splits import splits

_MOST_PLACES, _SMALLEST_PLACE = 6, 100


@dataclass(frozen=True, eq=False)
class Places:
    count: int  # of all places
    compared: tuple[Segments, ...]  # the largest first; no rules are compared
    notices: tuple[str, ...] = ()


def compare_places(clusters: Clusters) -> Places:
    data = clusters.rules.data
    if not (data.places and (split := splits(data).get(data.places.name))):
        return Places(0, ())
    large = [value for value, size in split.offered.items() if size >= _SMALLEST_PLACE]
    compared = []
    for name, mask in map(split.segment, large[:_MOST_PLACES]):
        masks = np.array([mask, split.known() & ~mask])
        if masks[1].any():
            names = name, "the rest"
            compared.append(contrast(clusters, names, masks, split.name, with_rules=False))
    return Places(int(np.count_nonzero(np.bincount(data.places.codes)[1:])), tuple(compared))
