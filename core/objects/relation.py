"""A relation between two numbered sets, such as values and the clusters that they are in."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from ..data.itemsets import group_equal, scramble
from ..ground.errors import LimitError
from ..reading.arrays import gather_runs

_MOST_LINKS = 100_000_000


@dataclass(frozen=True, eq=False)
class Relation:
    """Source s leads to the ascending `targets[offsets[s]:offsets[s + 1]]`, all below `width`."""

    offsets: np.ndarray  # int64
    targets: np.ndarray  # int32
    width: int

    @classmethod
    def of_pairs(
        cls, sources: np.ndarray, targets: np.ndarray, height: int, width: int
    ) -> "Relation":
        keys = np.sort(sources.astype(np.int64) * width + targets)
        keys = keys[np.diff(keys, prepend=-1) > 0]
        offsets = np.searchsorted(keys, np.arange(height + 1) * width)
        return cls(offsets, (keys % max(width, 1)).astype(np.int32), width)

    @classmethod
    def of_lists(cls, lists: Sequence[Collection[int]], width: int) -> "Relation":
        sources = np.repeat(np.arange(len(lists)), list(map(len, lists)))
        targets = np.fromiter(chain.from_iterable(lists), np.int64)
        return cls.of_pairs(sources, targets, len(lists), width)

    @classmethod
    def of_runs(cls, starts: np.ndarray, stops: np.ndarray, width: int) -> "Relation":
        offsets = _offsets(stops - starts)
        targets = np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], stops - starts)
        return cls(offsets, targets.astype(np.int32), width)

    @classmethod
    def one_each(cls, targets: np.ndarray, width: int) -> "Relation":
        return cls(np.arange(len(targets) + 1), targets.astype(np.int32), width)

    @classmethod
    def identity(cls, count: int) -> "Relation":
        return cls.one_each(np.arange(count), count)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, source: int) -> np.ndarray:
        return self.targets[self.offsets[source] : self.offsets[source + 1]]

    def __or__(self, other: "Relation") -> "Relation":
        sources, targets = (self.sources, other.sources), (self.targets, other.targets)
        return self.of_pairs(np.hstack(sources), np.hstack(targets), len(self), self.width)

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.diff(self.offsets)

    @property
    def sources(self) -> np.ndarray:
        """The source of each of `targets`."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.sizes)

    @cached_property
    def inverse(self) -> "Relation":
        return self.of_pairs(self.targets, self.sources, self.width, len(self))

    def take(self, sources: np.ndarray) -> "Relation":
        offsets = _offsets(self.sizes[sources])
        targets = gather_runs(self.targets, self.offsets, sources.astype(np.int32, copy=False))
        return Relation(offsets, targets, self.width)

    def then(self, other: "Relation") -> "Relation":
        """Where a link of this relation and then one of the other lead."""
        onward = other.take(self.targets)
        sources = np.repeat(self.sources, onward.sizes)
        return self.of_pairs(sources, onward.targets, len(self), other.width)

    def appended(self, targets: Collection[int], width: int) -> "Relation":
        """With one more source."""
        joined = np.append(self.targets, np.array(targets, np.int32))
        return Relation(np.append(self.offsets, len(joined)), joined, width)

    def totals(self, weights: np.ndarray) -> np.ndarray:
        """Per target, the sum of its sources' weights."""
        return np.bincount(self.targets, np.repeat(weights, self.sizes), self.width)

    def alike(self) -> tuple[np.ndarray, np.ndarray]:
        """Number the sources with equal targets. Return the numbers, and the first of each."""
        sums = np.cumsum(np.append(np.uint64(0), scramble(self.width)[self.targets]))
        return group_equal(np.diff(sums[self.offsets]))


def _offsets(sizes: np.ndarray) -> np.ndarray:
    offsets = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=offsets[1:])
    if offsets[-1] > _MOST_LINKS:
        raise LimitError(
            f"A feature's value clusters overlap in more than {_MOST_LINKS:,} places. Give it "
            "fewer of them, or a stricter criterion."
        )
    return offsets
