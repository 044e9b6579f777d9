"""A dataset as integer item codes: what every later step works on."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from ..ground.hooks import Plotted
from .columns import TableColumn
from .itemsets import tally
from .set_aside import SetAside

_EVEN_SPREAD = 0.1  # of the mean size
_LEAST_EXPECTED = 3  # meetings of two items, for their never meeting to mean something
_MOST_UNFILLED = 0.2  # rows with no value in an item's column, for each row with the item

# Ends each of several packed texts. UTF-8 never uses this byte.
TEXT_END = b"\xff"


def unpack_texts(packed: np.ndarray) -> list[str]:
    data = packed.tobytes()
    if data.replace(TEXT_END, b" ").isascii():  # decoding all at once is three times as fast
        return data.decode("latin-1").split(TEXT_END.decode("latin-1"))[:-1]
    return list(map(bytes.decode, data.split(TEXT_END)[:-1]))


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
class Answer(Alternative):
    """One of two readings that came close, with a glimpse of what it gives."""

    size: str = ""
    preview: tuple[tuple[str, ...], ...] = ()  # the first transactions


@dataclass(frozen=True)
class Question:
    """What the file does not settle. The first answer is the reading that was taken."""

    cause: str
    answers: tuple[Answer, ...]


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
    question: Question | None = None
    first_cells: dict[str, tuple[str, ...]] = field(default_factory=dict)  # of the first columns
    headlines: tuple[str, ...] = ()  # the parts of the summary, without the size

    def columns_by_role(self, most: int) -> dict[str, str]:
        """Each role's first few columns, as text."""
        groups: dict[str, list[str]] = {}
        for name, role in self.columns.items():
            groups.setdefault(role, []).append(name)
        return {
            role: ", ".join(names[:most])
            + (f" and {len(names) - most:,} more" if len(names) > most else "")
            for role, names in groups.items()
        }


class Picking(Protocol):
    """How some rows were picked from a table by their values, which alone can make rules true."""

    def p_values(self, rules: Any, level: float) -> np.ndarray:
        """For each of some `Rules`, the chance of it if the picking were its only cause."""


@dataclass(frozen=True, eq=False, repr=False)
class Transactions(Plotted):
    """Baskets, or the rows of a table, as `read` gives them.

    Attributes
    ----------
    items : tuple of str
        The names of the items, in code-point order. Each of them occurs.
    offsets, codes : numpy.ndarray
        Transaction t holds the items `codes[offsets[t]:offsets[t + 1]]`, each once and in no
        particular order.
    layout : str
        How the source held the transactions: basket, long, onehot or table.
    notices : tuple of str
        Everything that was left out, merged or assumed.
    account : Account
        Each column's role, the settings in force, and other plausible readings.
    attributes : tuple of Attribute
        The columns that describe transactions but gave no items.
    customers, places : Attribute or None
        Who made each transaction, and where.
    amounts, times : Series or None
        What each transaction is worth (nan where unknown), and when it began (NaT where unknown).
    categories : tuple of Attribute
        The columns that group the items, the finest first. They have one code per item.
    stock_codes : Attribute or None
        Each item's stock code, where a column beside the names has them.
    item_amounts : numpy.ndarray or None
        What each item's own lines earned, where the lines have values of their own.
    columns : tuple of TableColumn
        Of a table, the columns that gave items, with their numbers uncut.
    onehot_columns : tuple of TableColumn
        The same of a one-hot file, so that it can have an outcome. A large one keeps no flags.
    aside : numpy.ndarray
        The codes of the items that `screen` set aside, which are in no rule.
    screening : tuple of SetAside or None
        What `screen` found. None until the data is screened.
    source_index : numpy.ndarray or None
        Of several files, the first that held each transaction, counted from 0.
    picking : Picking or None
        How the rows were picked, where they are the members of an object cluster or a pair.

    Examples
    --------
    >>> from ruleatlas.core import read
    >>> data = read([["tea", "jam"], ["tea", "rye", "jam"], ["rye"]])
    >>> len(data), data.items, data.transaction(0)
    (3, ('jam', 'rye', 'tea'), ('jam', 'tea'))
    """

    items: tuple[str, ...]
    offsets: np.ndarray  # int64
    codes: np.ndarray  # int32
    layout: str = "basket"
    notices: tuple[str, ...] = ()
    account: Account = field(default_factory=Account)
    attributes: tuple[Attribute, ...] = ()
    categories: tuple[Attribute, ...] = ()
    amounts: Series | None = None  # float64
    times: Series | None = None  # datetime64[s]
    # int32 rows of two item codes that never meet in a rule, since it would hold by construction.
    conflicts: np.ndarray = field(default_factory=lambda: np.empty((0, 2), np.int32))
    # int32 codes of the items that were added as categories of others.
    added: np.ndarray = field(default_factory=lambda: np.empty(0, np.int32))
    customers: Attribute | None = None
    places: Attribute | None = None
    stock_codes: Attribute | None = None
    item_amounts: np.ndarray | None = None  # float64
    columns: tuple[TableColumn, ...] = ()
    onehot_columns: tuple[TableColumn, ...] = ()
    aside: np.ndarray = field(default_factory=lambda: np.empty(0, np.int32))
    screening: tuple[SetAside, ...] | None = None
    source_index: np.ndarray | None = None
    picking: Picking | None = None

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __repr__(self) -> str:
        return f"<Transactions: {len(self):,} with {len(self.items):,} items>"

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.diff(self.offsets)

    @cached_property
    def own_sizes(self) -> np.ndarray:
        """Sizes without added categories and fees. A table's cells count even if set aside."""
        uncounted = self.added if self.columns else np.append(self.added, self.aside)
        if not len(uncounted):
            return self.sizes
        return self.count_held(np.isin(np.arange(len(self.items)), uncounted, invert=True))

    def count_held(self, is_counted: np.ndarray) -> np.ndarray:
        """How many of some items, given as a mask over `items`, each transaction holds."""
        running = np.cumulative_sum(is_counted[self.codes], dtype=np.int64, include_initial=True)
        return np.diff(running[self.offsets])

    @cached_property
    def item_counts(self) -> np.ndarray:
        return tally(self.codes, len(self.items))

    @cached_property
    def has_even_sizes(self) -> bool:
        return bool(len(self) and self.own_sizes.std() < _EVEN_SPREAD * self.own_sizes.mean())

    @cached_property
    def is_tabular(self) -> bool:
        """Whether this is a table, or one that was saved as baskets with an item for each cell."""
        if self.layout == "table" or not self.has_even_sizes:
            return self.layout == "table"
        probes = np.argsort(np.abs(self.item_counts - len(self) / 2), kind="stable")[:3]
        return sum(map(self._is_value_of_a_column, probes.tolist())) >= 2

    def _is_value_of_a_column(self, item: int) -> bool:
        """Whether the rows without an item hold another in its place, which it never meets."""
        count = self.item_counts[item]
        meetings = tally(
            self.codes[np.repeat(self.holding(np.r_[item]), self.sizes)], len(self.items)
        )
        fills_column = (meetings == 0) & (count * self.item_counts >= _LEAST_EXPECTED * len(self))
        fills_column[item] = True
        filled = np.diff(np.append(0, np.cumsum(fills_column[self.codes]))[self.offsets])
        unfilled = len(self) - np.count_nonzero(filled)
        return bool(count < len(self) and unfilled <= _MOST_UNFILLED * count)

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
