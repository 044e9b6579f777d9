"""Why an item's share changed: a launch, a withdrawal, a new name, or plain growth or decline."""

from collections.abc import Sequence

import numpy as np

from ..data.lookup import item_codes
from ..data.transactions import Transactions
from ..segment_comparison.difference import Difference
from ..segment_comparison.shares import line_matrix
from .change import ItemChange

_LEAST_MISSED = 10  # sales that an item would have had before its first, for that to be a launch
_MUCH_MISSED = 1 / 3  # of the earlier transactions


class ItemHistories:
    """When each item was sold. `masks` has the new transactions, then the earlier ones."""

    def __init__(self, data: Transactions, masks: np.ndarray) -> None:
        self._data, self._masks, self._by_item = data, masks, line_matrix(data).tocsc()
        times = data.times.values if data.times else np.full(len(data), "NaT", "M8[D]")
        self._days = times.astype("M8[D]")
        self._earlier_days = np.sort(self._days[masks[1]])

    def change(self, one: Difference) -> ItemChange:
        (item,) = item_codes(self._data, one.consequent)
        if other := self._other_name(item, one):
            return ItemChange(one, "renamed", other_name=other)
        days = self._known_days(item)
        first, last = (str(days.min()), str(days.max())) if len(days) else ("", "")
        if one.ratio < 1:
            return ItemChange(one, "shrank") if one.hits[0] else ItemChange(one, "left", last)
        # An item that came late in the earlier data seems to grow by the time that it missed.
        # That is a launch if it explains more of the rise than is left to explain.
        (new, earlier), missed = one.shares, self._missed(item)
        is_launch = not earlier or (missed and earlier >= new * (1 - missed) ** 2)
        return ItemChange(one, "arrived", first) if is_launch else ItemChange(one, "grew")

    def any_came_late(self, items: Sequence[str]) -> bool:
        """Whether one of some items missed much of the earlier data."""
        return any(self._missed(item) > _MUCH_MISSED for item in item_codes(self._data, items))

    def _rows(self, item: int) -> np.ndarray:
        start, stop = self._by_item.indptr[item : item + 2]
        return self._by_item.indices[start:stop]

    def _known_days(self, item: int) -> np.ndarray:
        days = self._days[self._rows(item)]
        return days[~np.isnat(days)]

    def _missed(self, item: int) -> float:
        """The share of the earlier transactions before an item's launch; 0 if it had none."""
        days = self._known_days(item)
        before = int(np.searchsorted(self._earlier_days, days.min())) if len(days) else 0
        expected = before * len(days) / max(len(self._data) - before, 1)
        return before / len(self._earlier_days) if expected >= _LEAST_MISSED else 0

    def _other_name(self, item: int, one: Difference) -> str:
        """The name with the same stock code that lost what this one gained, or the reverse."""
        codes = self._data.stock_codes.codes if self._data.stock_codes else None
        if codes is None or not codes[item]:
            return ""
        alike = np.flatnonzero(codes == codes[item])
        counts = [self._masks.take(self._rows(x), axis=1).sum(axis=1) for x in alike.tolist()]
        new, earlier = np.array(counts).T
        gains = new / one.totals[0] - earlier / one.totals[1]
        own = gains[alike == item][0]
        is_offset = gains.sum() / own < 0.5
        return self._data.items[alike[np.argmin(gains / own)]] if is_offset else ""
