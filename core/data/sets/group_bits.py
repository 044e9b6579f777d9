"""Counts of itemsets in groups of transactions, however many transactions there are."""

from collections.abc import Callable, Sequence

import numpy as np

from ...compiled.kernels import kernel, spans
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
        if not fits:
            # Packing reads a copy in the groups' order several times as fast as the original.
            self._data = _only(data, items, np.concatenate(groups))
            ends = np.cumsum([len(group) for group in groups])
            self._groups = np.split(np.arange(ends[-1]), ends[:-1])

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


def _only(data: Transactions, items: np.ndarray, transactions: np.ndarray) -> Transactions:
    """Some transactions, with only some items."""
    is_kept = np.zeros(len(data.items), bool)
    is_kept[items] = True
    offsets = np.zeros(len(transactions) + 1, np.int64)
    codes = np.empty(data.sizes[transactions].sum() + 1, np.int32)  # unused pages cost nothing
    _copy_kept(data.offsets, data.codes, transactions, is_kept, offsets, codes)
    return Transactions(data.items, offsets, codes[: offsets[-1]])


@kernel
def _copy_kept(
    offsets: np.ndarray,
    codes: np.ndarray,
    transactions: np.ndarray,
    is_kept: np.ndarray,
    new_offsets: np.ndarray,
    new_codes: np.ndarray,
) -> None:
    count = 0
    for place, transaction in enumerate(transactions):
        for at in range(offsets[transaction], offsets[transaction + 1]):
            new_codes[count] = codes[at]
            count += is_kept[np.uint32(codes[at])]
        new_offsets[place + 1] = count
