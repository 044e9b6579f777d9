"""Counts of itemsets in groups of transactions, however many transactions there are."""

from collections.abc import Callable, Sequence

import numpy as np

from ...compiled.kernels import spans
from ..transactions import Transactions
from .covers import ItemBits

_BITS_KEPT = 1 << 31  # 256 MiB
_BITS_AT_ONCE = 1 << 26  # these stay in the processor's cache


class GroupBits:
    """`ItemBits` in bounded memory. Large data is packed again, piece by piece, at each count."""

    def __init__(self, data: Transactions, items: np.ndarray, groups: Sequence[np.ndarray]) -> None:
        self._data, self._items, self._groups = data, items, groups
        fits = len(items) * sum(map(len, groups)) <= _BITS_KEPT
        self._whole = ItemBits.pack(data, items, groups) if fits else None

    def count_by_group(
        self,
        itemsets: np.ndarray,
        count: Callable[[ItemBits, np.ndarray], np.ndarray] = ItemBits.count_by_group,
    ) -> np.ndarray:
        if self._whole:
            return count(self._whole, itemsets)
        counts = np.zeros((len(self._groups), len(itemsets)), np.int32)
        for group, total in zip(self._groups, counts, strict=True):
            for part in spans(len(group), max(_BITS_AT_ONCE // len(self._items), 1_024)):
                total += count(ItemBits.pack(self._data, self._items, [group[part]]), itemsets)[
                    :, 0
                ]
        return np.ascontiguousarray(counts.T)
