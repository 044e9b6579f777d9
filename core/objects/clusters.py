"""Step 2: star-cluster the objects, view by view."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from ..data.conditions import Condition
from ..data.sets.tolerance import exactly, packed, shared_counts, unpacked
from ..ground.errors import LimitError, SettingError
from ..ground.phrases import listed
from ..ground.settings import Settings, setting
from ..ground.signatures import takes
from ..mining.thresholds import count_for
from .feature_settings import split_names
from .star import stars
from .subdescriptions import States, Subdescriptions
from .traits import Trait, traits
from .values import Descriptions, feature_named
from .views import propose_views

MOST_CLUSTERS = 1_000
_SATELLITES_KEPT = 12
_LEAST_NEW = 0.25  # of a typical star's members, the share that is in no earlier cluster


@dataclass(frozen=True)
class ObjectClusterSettings(Settings):
    view: tuple[str, ...] = setting(
        tuple,
        (),
        "Views",
        "Features to group the objects by, with commas between them. By default a few views are "
        "proposed, of features that depend on each other.",
    )
    strict: bool = setting(
        bool, False, "All features must agree", "Objects are similar only if the whole view agrees."
    )
    agreement: float | None = setting(
        float,
        None,
        "Weight that must agree",
        "Objects are similar if the features that agree weigh this much. By default the lightest "
        "of three or more features may disagree.",
        bounds=(0.001, 1_000_000),
    )
    cluster_support: float = setting(
        float,
        0.05,
        "Smallest cluster",
        "The share of all objects that a cluster needs, and that a pair must share more than.",
        bounds=(0, 1),
    )
    typical_stars: bool | None = setting(
        bool,
        None,
        "Typical stars",
        "Take the commonest objects as stars, not those with the most neighbours, and drop "
        "clusters that mostly repeat others. On by default for proposed views.",
    )


@dataclass(frozen=True)
class Subdescription:
    values: tuple[str, ...]  # for each feature of the view
    count: int  # the objects with just these values


@dataclass(frozen=True, eq=False)
class ObjectCluster:
    number: int  # from 1
    features: tuple[str, ...]
    star: Subdescription
    agreeing: tuple[int, ...]  # for each feature, the members that agree with the star
    satellites: tuple[Subdescription, ...]  # the commonest
    satellite_count: int
    size: int
    traits: tuple[Trait, ...]

    def __str__(self) -> str:
        return " & ".join(map("=".join, zip(self.features, self.star.values, strict=True)))

    @property
    def conditions(self) -> tuple[Condition, ...]:
        """The star's. A member may miss some of them."""
        return self._conditions(self.star)

    def differences(self, satellite: Subdescription) -> list[Condition]:
        """A satellite's conditions, in the features where they are not the star's."""
        return [one for one in self._conditions(satellite) if one not in self.conditions]

    def _conditions(self, of: Subdescription) -> tuple[Condition, ...]:
        pairs = zip(self.features, of.values, strict=True)
        return tuple(Condition(feature, (value,)) for feature, value in pairs)


@dataclass(frozen=True)
class ObjectView:
    features: tuple[str, ...]
    similarity: str  # in words
    covered: int  # the objects in any of its clusters


@dataclass(frozen=True, eq=False)
class ObjectClusters:
    described: Descriptions
    views: tuple[ObjectView, ...]
    clusters: tuple[ObjectCluster, ...]  # by view, and then largest first
    member_bits: np.ndarray  # uint64, clusters × words
    overlaps: np.ndarray  # the members that each two clusters share
    pairs: tuple[tuple[int, int], ...]  # the numbers of those that qualify for inter-cluster rules
    restatements: tuple[tuple[str, str], ...]  # features that say nearly the same
    notices: tuple[str, ...] = ()

    def numbered(self, number: int) -> ObjectCluster:
        if not 1 <= number <= len(self.clusters):
            raise SettingError(
                f"There is no object cluster {number}: these settings give "
                f"{len(self.clusters)}, numbered from 1. Choose another."
            )
        return self.clusters[number - 1]

    def shared(self, pair: tuple[int, int]) -> int:
        return int(self.overlaps[pair[0] - 1, pair[1] - 1])

    @cached_property
    def pairs_by_affinity(self) -> list[tuple[int, int]]:
        """First those that share the most members for their sizes."""

        def lift(pair: tuple[int, int]) -> float:
            return self.shared(pair) / math.prod(self.clusters[one - 1].size for one in pair)

        return sorted(self.pairs, key=lift, reverse=True)

    def members(self, *numbers: int) -> np.ndarray:
        """The objects that are in any of some clusters."""
        bits = np.bitwise_or.reduce(self.member_bits[np.array(numbers) - 1])
        return np.flatnonzero(unpacked(bits, len(self.described)))


@takes(ObjectClusterSettings)
def cluster_objects(described: Descriptions, settings: ObjectClusterSettings) -> ObjectClusters:
    if settings.strict and settings.agreement is not None:
        raise SettingError("strict asks all features to agree, so leave agreement out.")
    n, features = len(described), described.table.features
    states = {features[i].name: States.of(features[i], described.values[i]) for i in described.used}
    typical = not settings.view if settings.typical_stars is None else settings.typical_stars
    min_count = count_for(settings.cluster_support, n)
    clusters: list[ObjectCluster] = []
    views, notices, bits = [], [], np.empty((0, -(-n // 64)), np.uint64)
    values = {feature.name: feature.codes for feature in features}
    weighty = (one for one in states.values() if one.clusters.settings.weight)
    proposal = propose_views({one.name: one.of_object for one in weighty}, values)
    wanted = _named_views(described, settings) or proposal.views
    # The order of a view's features breaks ties between stars, so it must not be the file's.
    for names in dict.fromkeys(tuple(sorted(set(view))) for view in wanted if view):
        view = [states[name] for name in names]
        agreement, words = _similarity(view, settings)
        vertices = Subdescriptions(view, agreement)
        found = list(islice(_stars(vertices, min_count, typical), MOST_CLUSTERS + 1))
        found.sort(key=lambda star: -vertices.weights[star[1]].sum())
        if len(clusters) + len(found) > MOST_CLUSTERS:
            raise LimitError(
                f"There are more than {MOST_CLUSTERS:,} object clusters. Raise cluster_support."
            )
        own = np.zeros((len(found), bits.shape[1]), np.uint64)
        for row, (_, group) in zip(own, found, strict=True):
            is_member = np.bincount(group, minlength=len(vertices)).astype(bool)[vertices.of_object]
            row[:] = packed(is_member)
        for (star, group), marks in zip(found, traits(described, own, names), strict=True):
            clusters.append(_cluster(len(clusters) + 1, vertices, star, group, marks))
        covered = np.bitwise_count(np.bitwise_or.reduce(own)).sum()
        views.append(ObjectView(names, words, int(covered)))
        bits = np.vstack([bits, own])
        if not found:
            notices.append(
                f"By {listed(names)}, no cluster has {min_count:,} or more objects. "
                "Lower cluster_support, or let more features disagree."
            )
    if not views:
        notices.append("No features depend on each other enough to propose a view. Name one.")
    overlaps = shared_counts(bits, bits)
    pairs = tuple(
        (one + 1, other + 1)
        for one, other in np.argwhere(np.triu(overlaps / n > settings.cluster_support)).tolist()
        if clusters[one].features != clusters[other].features
    )
    rest = (pairs, tuple(proposal.restatements), tuple(notices))
    return ObjectClusters(described, tuple(views), tuple(clusters), bits, overlaps, *rest)


def _named_views(described: Descriptions, settings: ObjectClusterSettings) -> list[tuple[str, ...]]:
    def known(name: str) -> str:
        index = feature_named(described.table, name)
        if index not in described.used:
            raise SettingError(
                f"The feature “{name}” is in a view but is left out. Give it a method, or take it "
                "out of the view."
            )
        return described.table.features[index].name

    return [tuple(map(known, split_names(text))) for text in settings.view]


def _similarity(view: list[States], settings: ObjectClusterSettings) -> tuple[float | None, str]:
    """The weight that must agree, or None for all the features, and the same in words."""
    weights = [exactly(states.clusters.settings.weight) for states in view]
    agreement, counting = settings.agreement, list(filter(None, weights))
    if agreement is None and not settings.strict and len(counting) >= 3:
        agreement = float(sum(counting) - min(counting))
    if agreement is None or agreement > sum(weights):
        return None, "agree in every feature"
    if set(weights) == {1} and agreement.is_integer():
        return agreement, f"agree in at least {agreement:g} of the {len(view)} features"
    return (
        agreement,
        f"agree in features that weigh {agreement:g} or more of {float(sum(weights)):g}",
    )


def _stars(
    vertices: Subdescriptions, min_count: int, typical: bool
) -> Iterator[tuple[int, np.ndarray]]:
    """Stars come by falling degree, so passing over those below the support changes no other."""
    degrees = vertices.degrees()
    eligible = degrees >= min_count
    if not typical:
        yield from stars(degrees, vertices.similar, eligible)
        return
    # A rare blend of two common sorts has the most neighbours, but it describes nobody.
    unplaced = vertices.weights.copy()
    for star, group in stars(vertices.weights, vertices.similar, eligible & vertices.is_complete):
        if unplaced[group].sum() >= _LEAST_NEW * degrees[star]:
            unplaced[group] = 0
            yield star, group


def _cluster(
    number: int, vertices: Subdescriptions, star: int, group: np.ndarray, marks: tuple[Trait, ...]
) -> ObjectCluster:
    others = group[group != star]
    commonest = others[np.argsort(-vertices.weights[others], kind="stable")[:_SATELLITES_KEPT]]
    centre, *satellites = (
        Subdescription(vertices.texts(vertex), int(vertices.weights[vertex]))
        for vertex in (star, *commonest)
    )
    features, size = tuple(one.name for one in vertices.view), int(vertices.weights[group].sum())
    agreeing = vertices.agreeing(star, group)
    return ObjectCluster(
        number, features, centre, agreeing, tuple(satellites), len(others), size, marks
    )
