"""When two value clusters of a feature count as equal."""

import numpy as np

from .feature_settings import FeatureSettings
from .groups import ancestries
from .modes import spread
from .ranges import fuzzy_runs, unit
from .relation import Relation
from .star import within
from .table import Feature
from .value_grouping import ValueGrouping


def equal_clusters(
    feature: Feature, grouping: ValueGrouping, settings: FeatureSettings
) -> Relation:
    """From each cluster to those that count it as equal, and so cover its objects too."""
    count = len(grouping.names)
    if settings.criterion == "is-a":
        lines, place = (
            ancestries(settings, grouping.names),
            {n: i for i, n in enumerate(grouping.names)},
        )
        above = ((name, *lines.get(name, ())) for name in grouping.names)
        return Relation.of_lists([[place[n] for n in line if n in place] for line in above], count)

    totals = grouping.of_value.totals
    centroids = totals(feature.weights * feature.numbers) / totals(feature.weights)
    order = np.argsort(centroids, kind="stable")
    by_rank = Relation.one_each(order, count)
    if settings.criterion == "near":
        assert settings.epsilon is not None
        equal = Relation.of_runs(*within(centroids[order], settings.epsilon * unit(feature)), count)
    else:
        starts, stops = np.array(fuzzy_runs(feature, settings, centroids[order])).T
        in_range = Relation.of_runs(starts, stops, count)
        equal = in_range.inverse.then(in_range) | Relation.identity(count)
    return by_rank.inverse.then(equal).then(by_rank)


def default_epsilon(feature: Feature) -> float:
    return float(f"{spread(feature.numbers, feature.weights) / 2 / unit(feature):.2g}")
