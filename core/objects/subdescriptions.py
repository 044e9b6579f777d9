"""The distinct projections of the objects on a view, and which of them are similar."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..compiled.kernels import in_threads, spans
from ..data.sets.covers import ItemBits
from ..data.sets.tolerance import Tolerance, exactly, unpacked
from ..data.transactions import Transactions
from ..ground.errors import LimitError
from ..ground.phrases import listed
from ..reading.arrays import group
from .naming import joint_name
from .relation import Relation
from .table import Feature
from .values import MISSING, ValueClusters

_MOST_DISTINCT, _MOST_BITS = 200_000, 1 << 32
_WORDS_AT_ONCE = 1 << 19


@dataclass(frozen=True, eq=False)
class States:
    """A feature's values, with those in the same value clusters taken as one state."""

    feature: Feature
    clusters: ValueClusters
    of_object: np.ndarray
    first_value: np.ndarray  # of each state, ascending

    @classmethod
    def of(cls, feature: Feature, clusters: ValueClusters) -> "States":
        of_value, first = clusters.held.alike()
        return cls(feature, clusters, of_value[feature.codes], first)

    def __len__(self) -> int:
        return len(self.first_value)

    @property
    def name(self) -> str:
        return self.feature.name

    @cached_property
    def agreeing(self) -> Relation:
        """Two states agree where a value cluster of one counts as equal to one of the other."""
        held, covering = self.clusters.held, self.clusters.covering
        one_way = covering.take(self.first_value).then(held.take(self.first_value).inverse)
        return one_way | one_way.inverse

    def text(self, state: int) -> str:
        held = self.clusters.held[self.first_value[state]]
        if self.first_value[state] == self.feature.size and len(held) != 1:
            return MISSING
        if len(held) > 1 and self.feature.is_ordered and self.clusters.settings.method == "star":
            values = (self.clusters.held.inverse[cluster] for cluster in held)
            runs = ((own[0], own[own < self.feature.size][-1] + 1) for own in values)
            return joint_name(self.feature.kind, self.feature.numbers, runs)
        return ", ".join(self.clusters.names[cluster] for cluster in held) or "(other)"


class Subdescriptions:
    """The vertices of a view, in the order of their states."""

    def __init__(self, view: Sequence[States], agreement: float | None) -> None:
        """`agreement` is the weight that must agree; None asks for every feature."""
        self.view = view
        self.of_object = joint_states(view, np.arange(len(view[0].of_object)))
        self.weights = np.bincount(self.of_object)
        self._check_size()
        example = np.empty(len(self), np.int64)
        example[self.of_object] = np.arange(len(self.of_object))
        self.states = np.column_stack([states.of_object[example] for states in view])

        sizes = list(map(len, view))
        self._firsts = np.cumsum([0, *sizes[:-1]])
        self._itemsets = (self.states + self._firsts).astype(np.int32)
        weights = [1.0 if agreement is None else one.clusters.settings.weight for one in view]
        spare = sum(map(exactly, weights)) - exactly(agreement or len(view))
        self._tolerance = Tolerance.of(np.repeat(np.arange(len(view)), sizes), weights, spare)

    def __len__(self) -> int:
        return len(self.weights)

    def degrees(self) -> np.ndarray:
        """The objects similar to each vertex. A weight takes a bit for each of its binary ones."""
        digits = np.arange(int(self.weights.max()).bit_length())
        bits = self._agreement_bits([np.flatnonzero(self.weights >> d & 1) for d in digits])

        def count(part: slice) -> np.ndarray:
            return self._tolerance.count_by_group(bits, self._itemsets[part]) @ (1 << digits)

        parts = spans(len(self), _WORDS_AT_ONCE // bits.starts[-1])
        return np.concatenate(list(in_threads(count, parts, "Comparing objects")))

    def similar(self, vertex: int) -> np.ndarray:
        cover = self._tolerance.covers(self._bits, self._itemsets[vertex, None])[0]
        return np.flatnonzero(unpacked(cover, len(self)))

    @property
    def is_complete(self) -> np.ndarray:
        """Which vertices have a value cluster for every feature."""
        known = (one.clusters.held.sizes[one.first_value] > 0 for one in self.view)
        return np.all([is_known[at] for is_known, at in zip(known, self.states.T, strict=True)], 0)

    def agreeing(self, star: int, group: np.ndarray) -> tuple[int, ...]:
        """For each feature, the objects of a group that agree with its star."""
        return tuple(
            int(self.weights[group] @ np.isin(states[group], one.agreeing[states[star]]))
            for one, states in zip(self.view, self.states.T, strict=True)
        )

    def texts(self, vertex: int) -> tuple[str, ...]:
        return tuple(one.text(at) for one, at in zip(self.view, self.states[vertex], strict=True))

    @cached_property
    def _bits(self) -> ItemBits:
        return self._agreement_bits([np.arange(len(self))])

    def _agreement_bits(self, groups: list[np.ndarray]) -> ItemBits:
        return ItemBits.pack(self._agreements, np.arange(len(self._agreements.items)), groups)

    @cached_property
    def _agreements(self) -> Transactions:
        """Each vertex as a transaction of the states that it agrees with."""
        links = [one.agreeing.take(at) for one, at in zip(self.view, self.states.T, strict=True)]
        owners = np.hstack([one.sources for one in links])
        codes = np.hstack([one.targets + at for one, at in zip(links, self._firsts, strict=True)])
        every = np.arange(len(self._tolerance.feature), dtype=np.int32)
        offsets, codes, _ = group(owners, codes.astype(np.int32), every, len(self))
        return Transactions(("",) * len(every), offsets, codes)

    def _check_size(self) -> None:
        if len(self) > _MOST_DISTINCT or len(self) * sum(map(len, self.view)) > _MOST_BITS:
            raise LimitError(
                f"The view of {listed([states.name for states in self.view])} tells "
                f"{len(self):,} sorts of object apart, which is too many to compare. Take fewer "
                "features, or give them fewer value clusters."
            )


def joint_states(view: Sequence[States], objects: np.ndarray) -> np.ndarray:
    """Number some objects from 0, equally where they have the same state of every feature."""
    numbers = np.zeros(len(objects), np.int64)
    for states in view:
        numbers = _ranks(numbers * len(states) + states.of_object[objects])
    return numbers


def _ranks(keys: np.ndarray) -> np.ndarray:
    """Each key's place among the distinct ones. Counting is linear where they lie close."""
    if keys.max() > 4 * len(keys):
        return np.unique(keys, return_inverse=True)[1]
    return (np.cumsum(np.bincount(keys) > 0) - 1)[keys]
