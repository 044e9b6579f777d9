"""A dataset as integer item codes: what every later step works on."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from .itemsets import tally

# Rows whose sizes vary by less than this share of their mean count as a table's.
_EVEN_SPREAD = 0.1

# Ends each of several packed texts. UTF-8 never uses this byte.
TEXT_END = b"\xff"


def unpack_texts(packed: np.ndarray) -> list[str]:
    return list(map(bytes.decode, packed.tobytes().split(TEXT_END)[:-1]))


@dataclass(frozen=True, eq=False)
class Attribute:
    """A column that stays with its transactions: transaction t has `values[codes[t]]`.

    Code 0 is the missing value, "". The values are packed because an id column has millions.
    """

    name: str
    codes: np.ndarray  # int32
    packed: np.ndarray  # uint8

    @cached_property
    def values(self) -> tuple[str, ...]:
        return tuple(unpack_texts(self.packed))


@dataclass(frozen=True, eq=False)
class Series:
    """A number or a time for each transaction, and the column that it came from."""

    name: str
    values: np.ndarray


@dataclass(frozen=True)
class Alternative:
    """Another plausible reading. Its settings go on top of those that the user gave."""

    description: str
    settings: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Account:
    """How a file was read."""

    summary: str = ""
    format: str = ""
    columns: dict[str, str] = field(default_factory=dict)  # name → role, in the file's order
    settings: dict[str, Any] = field(default_factory=dict)  # as given, or else as detected
    first_rows: tuple[tuple[str, ...], ...] = ()
    sheets: tuple[str, ...] = ()
    alternatives: tuple[Alternative, ...] = ()

    def columns_by_role(self, most: int) -> dict[str, str]:
        """Each role's first few columns, as text."""
        groups: dict[str, list[str]] = {}
        for name, role in self.columns.items():
            groups.setdefault(role, []).append(name)
        return {
            role: ", ".join(names[:most]) + f" and {len(names) - most:,} more" * (len(names) > most)
            for role, names in groups.items()
        }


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
    account: Account = field(default_factory=Account)
    attributes: tuple[Attribute, ...] = ()
    categories: tuple[Attribute, ...] = ()  # columns with one value per item, so a code per item
    amounts: Series | None = None  # float64, what each transaction is worth; nan where unknown
    times: Series | None = None  # datetime64[s], when each happened; NaT where unknown
    # int32 rows of two item codes that never meet in a rule, since it would hold by construction.
    conflicts: np.ndarray = field(default_factory=lambda: np.empty((0, 2), np.int32))
    # int32 codes of the items that were added as categories of others.
    added: np.ndarray = field(default_factory=lambda: np.empty(0, np.int32))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __repr__(self) -> str:
        return f"<Transactions: {len(self):,} with {len(self.items):,} items>"

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.diff(self.offsets)

    @cached_property
    def own_sizes(self) -> np.ndarray:
        """Sizes without the added categories, which take no place in a basket."""
        if not len(self.added):
            return self.sizes
        is_own = np.isin(self.codes, self.added, invert=True, kind="table")
        return np.diff(np.append(0, np.cumsum(is_own))[self.offsets])

    @cached_property
    def item_counts(self) -> np.ndarray:
        return tally(self.codes, len(self.items))

    @cached_property
    def is_tabular(self) -> bool:
        """Whether this is a table, or baskets of nearly equal length as a table would give."""
        is_even = len(self) and self.own_sizes.std() < _EVEN_SPREAD * self.own_sizes.mean()
        return self.layout == "table" or bool(is_even)

    def names(self, codes: np.ndarray) -> tuple[str, ...]:
        """The names of some items; the padding code -1 is skipped."""
        return tuple([self.items[code] for code in codes.tolist() if code >= 0])

    def holding(self, codes: np.ndarray) -> np.ndarray:
        """A mask of the transactions that hold all of some items; -1 is skipped."""
        wanted = np.zeros(len(self.items), bool)
        wanted[codes[codes >= 0]] = True
        owners = np.searchsorted(self.offsets, np.flatnonzero(wanted[self.codes]), "right") - 1
        return np.bincount(owners, minlength=len(self)) == np.count_nonzero(wanted)

    def commonest(self, most: int) -> tuple[str, ...]:
        return self.names(np.argsort(-self.item_counts, kind="stable")[:most])

    def transaction(self, index: int) -> tuple[str, ...]:
        return self.names(np.sort(self.codes[self.offsets[index] : self.offsets[index + 1]]))
