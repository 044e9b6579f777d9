"""A dataset as integer item codes: what every later step works on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

# Rows whose sizes vary by less than this share of their mean count as a table's.
_EVEN_SPREAD = 0.1


@dataclass(frozen=True, eq=False, repr=False)
class Transactions:
    """Transaction t holds the items `codes[offsets[t]:offsets[t + 1]]`.

    `items` is in code-point order and each of them occurs. A transaction has no item twice;
    the order of its codes means nothing.
    """

    items: tuple[str, ...]
    offsets: np.ndarray  # int64
    codes: np.ndarray  # int32
    layout: str = "basket"
    notices: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __repr__(self) -> str:
        return f"<Transactions: {len(self):,} with {len(self.items):,} items>"

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.diff(self.offsets)

    @cached_property
    def item_counts(self) -> np.ndarray:
        return np.bincount(self.codes, minlength=len(self.items))

    @cached_property
    def is_tabular(self) -> bool:
        """Whether this is a table, or baskets of nearly equal length as a table would give."""
        return self.layout == "table" or bool(self.sizes.std() < _EVEN_SPREAD * self.sizes.mean())

    def names(self, codes: np.ndarray) -> tuple[str, ...]:
        """The names of some items; the padding code -1 is skipped."""
        return tuple(self.items[code] for code in codes.tolist() if code >= 0)

    def transaction(self, index: int) -> tuple[str, ...]:
        return self.names(np.sort(self.codes[self.offsets[index] : self.offsets[index + 1]]))
