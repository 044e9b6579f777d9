"""What the cells show if rows are taken as the lines of transactions. `signals` weighs it."""

from functools import cached_property

import numpy as np

from ...ground.memo import remembered
from ..kinds import Kind
from ..times import parse_times
from . import titles
from .keys import Key
from .table import Column

_LONGEST_VISIT = np.timedelta64(2, "h")
_FEW_CELLS = 4  # added to a divisor, so that one repeat in a tiny file is no large share
_LEAST_LINES = 1.2  # per transaction, where nothing else shows that a column groups them


class Pairs:
    """Each line with the next that has the same label. Label 0 is none."""

    def __init__(self, labels: np.ndarray) -> None:
        order = labels.argsort(kind="stable")
        in_order = labels[order]
        is_pair = (in_order[1:] == in_order[:-1]) & (in_order[1:] > 0)
        self.first, self.second = order[:-1][is_pair], order[1:][is_pair]

    def __len__(self) -> int:
        return len(self.first)

    def agreement(self, codes: np.ndarray, chance: float | np.ndarray = 0) -> np.ndarray:
        """Cohen's kappa of the pairs' filled cells: 1 if they always agree, 0 as by `chance`."""
        first, second = codes.take(self.first, -1), codes.take(self.second, -1)
        are_filled, ones = np.minimum(first, second) > 0, np.ones(len(self), np.float32)
        differ = (are_filled & (first != second)) @ ones / np.maximum(are_filled @ ones, 1)
        return 1 - differ / np.maximum(1 - chance, 1e-9)


def repeats_within(owners: np.ndarray, codes: np.ndarray, chance: float) -> tuple[float, float]:
    """The share of each owner's later cells that repeat one, and the repeats that were avoided.

    The second is the number that `chance` would give if the cells have far fewer, or else 0.
    """
    owners, codes = owners[codes > 0], codes[codes > 0]
    repeats, sizes = len(Pairs(owners.astype(np.int64) << 32 | codes)), np.bincount(owners)
    later = np.maximum(sizes - 1, 0)
    expected = np.minimum(sizes * chance / 2, 1) @ later
    return repeats / (later.sum() + _FEW_CELLS), float(expected) if repeats < expected / 4 else 0


class Lines:
    """A sample of whole transactions under one key, with the cells of the other columns."""

    def __init__(self, key: Key, columns: list[Column]) -> None:
        self.key, self.first = key, key.columns[0]
        self.others = [column for column in columns if column not in key.columns]
        self.rows, self.owners = key.sample()
        self.pairs, self.sizes = Pairs(self.owners), np.bincount(self.owners, minlength=2)[1:]
        self.size = len(self.rows) / len(self.sizes)  # of the usual transaction
        self.finer: list[Lines] = []  # under other keys, which split these transactions
        gaps = self.rows[self.pairs.second] - self.rows[self.pairs.first]
        together = np.count_nonzero(gaps == 1) / max(len(gaps), 2)
        chance = int(self.sizes @ self.sizes) / max(len(self.owners), 1) ** 2
        # The share of a transaction's lines that stand right below another, beyond chance.
        self.runs = float(max(together - chance, 0) / max(1 - chance, 0.5))
        self.has_plain_ids = self.runs > 0.95 and not key.columns[1:] and self.first.looks_like_ids

    @cached_property
    def _cells(self) -> np.ndarray:
        return np.array([column.codes.take(self.rows) for column in self.others])

    @remembered
    def by(self, column: Column) -> Pairs:
        return Pairs(column.codes[self.rows])

    @remembered
    def agreements(self, pairs: Pairs) -> dict[Column, float]:
        if not (len(pairs) and self.others):
            return dict.fromkeys(self.others, 1)
        chances = np.array([column.collision for column in self.others])
        return dict(zip(self.others, pairs.agreement(self._cells, chances).tolist(), strict=True))

    @remembered
    def followers(self, leader: Column, least: float = 0.5) -> list[Column]:
        """The varying columns whose value mostly goes with another's, as a price with its item."""
        pairs = self.by(leader)
        is_enough = len(pairs) > min(len(self.rows) // 16, 10)
        found = (c for c in self.varying if is_enough and self.agreements(pairs)[c] > least)
        return [column for column in found if column is not leader]

    @cached_property
    def varying(self) -> list[Column]:
        return [column for column, kappa in self.agreements(self.pairs).items() if kappa < 0.9]

    @cached_property
    def steady(self) -> list[Column]:
        """The columns that differ between transactions, and are repeated on each of their lines."""
        found = (c for c in self.others if c not in self.varying and c.collision < 0.9)
        later = self.rows[self.pairs.second]
        return [c for c in found if np.count_nonzero(c.codes[later]) > len(later) / 2]

    @property
    def has_decimals(self) -> bool:
        """Where the rows stand together, the point is one between thousands."""
        return self.first.is_numeric and not self.first.is_whole and self.runs < 0.5

    @property
    def has_date_or_customer(self) -> bool:
        return any(column.is_date or column.says(titles.PERSON) for column in self.steady)

    @cached_property
    def groups_lines(self) -> bool:
        """Whether the key repeats often, or its few repeats are plainly no coincidence."""
        is_plain = self.size >= _LEAST_LINES or self.runs > 0.9
        return is_plain or (len(self.pairs) > 2 and any(c.collision < 0.2 for c in self.steady))

    @remembered
    def repeats(self, column: Column) -> tuple[float, float]:
        return repeats_within(self.owners, column.codes[self.rows], column.collision)

    @remembered
    def numbers(self, column: Column) -> np.ndarray:
        return column.numbers_at(self.rows)

    @remembered
    def counts_lines(self, column: Column) -> bool:
        """Whether a column numbers each transaction's lines, or gives each the same periods."""
        if len(self.pairs) < 4 or not column.is_whole or self.repeats(column)[0] > 0.05:
            return False
        if column.distinct < min(1_000, 10 * self.sizes.max()):
            counts = np.bincount(codes := column.codes[self.rows])
            # A transaction of k lines then has only values that are among the k commonest.
            commoner = len(counts) - np.searchsorted(np.sort(counts), counts, "right")
            is_few = np.count_nonzero(counts) <= self.sizes.max()
            if is_few and np.mean(commoner[codes] < self.sizes[self.owners - 1]) > 0.97:
                return len(self.sizes) > (2 if column.is_numeric else 4)
        if column.kind is not Kind.NUMBER or column.distinct >= 0.7 * column.filled:
            return False
        steps = self.numbers(column)[self.pairs.second] - self.numbers(column)[self.pairs.first]
        return bool(np.mean(steps[1:] == steps[:-1]) > 0.7)

    def partners(self) -> list[Column]:
        """The columns that could complete the key: customers return, and tills restart at 1."""
        if self.first.is_time:
            return [c for c in self.varying if c.is_time and c.is_date != self.first.is_date][:1]
        changing = [column for column, kappa in self.agreements(self.pairs).items() if kappa < 1]
        if self.runs > 0.95 and any(c.is_date and c not in changing for c in self.steady):
            return []
        labels = [c for c in changing if c.could_be_items and c.blank < 0.05 and self._is_label(c)]
        return labels[:2] + [column for column in changing if column.is_date][:1]

    def _is_label(self, column: Column) -> bool:
        """Whether a column names a shop or a person, or changes only where the key does too."""
        if column.says(titles.PLACE | titles.PERSON):
            return True
        if not 0.3 < self.runs < 0.95:
            return False
        above, below = self.rows[self.pairs.first], self.rows[self.pairs.second]
        return (column.codes[above] == column.codes[below])[below - above == 1].mean() > 0.95

    def is_split_by(self, other: "Lines") -> bool:
        """Whether another key divides these transactions into smaller ones of several lines."""
        if other is self or not other.groups_lines or other.key.missing > 0.05:
            return False
        pairs = Pairs(other.key.labels_at(self.rows))
        # An order may end after midnight, or have a slip in one cell.
        may_slip = other.key.columns[1:] and not self.first.is_time
        slips = max(len(self.sizes) // 50, len(self.sizes) > 10) if may_slip else 0
        is_finer = len(self.pairs) - len(pairs) > slips
        is_nested = len(pairs) > 0.15 * len(self.pairs) and pairs.agreement(self.owners) > 0.98
        return bool(is_finer and is_nested and not other.splits_visits)

    @cached_property
    def splits_visits(self) -> bool:
        """Whether a time in the key parts lines that are only moments apart, as scans are."""
        *rest, last = self.key.columns
        if not last.is_date or last.is_bare_date or self.size > 5:
            return False
        people = (c for c in self.steady if 15 <= c.distinct < last.distinct / 2)
        if not (rest := rest or [column for column in people if column.is_name_or_id][:1]):
            return False
        times, owners = parse_times(last.texts_in(self.rows)).values, Key(rest).labels_at(self.rows)
        order = np.lexsort((times, owners))
        gaps = np.diff(times[order])[np.diff(owners[order]) == 0]
        return bool((gaps > _LONGEST_VISIT).sum() < (gaps > np.timedelta64(0, "s")).sum() / 2)
