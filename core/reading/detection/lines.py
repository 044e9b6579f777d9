"""What the cells show if rows are taken as the lines of transactions. `signals` weighs it."""

from functools import cached_property

import numpy as np

from ...ground.memo import remembered
from ..kinds import Kind, sharing
from ..times import parse_times
from . import titles
from .keys import Key
from .table import Column

_LONGEST_VISIT = np.timedelta64(2, "h")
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
        first, second = codes[..., self.first], codes[..., self.second]
        are_filled = (first > 0) & (second > 0)
        differ = (are_filled & (first != second)).sum(-1) / np.maximum(are_filled.sum(-1), 1)
        return 1 - differ / np.maximum(1 - chance, 1e-9)


def repeats_within(owners: np.ndarray, codes: np.ndarray, chance: float) -> tuple[float, float]:
    """The share of cells that repeat one of their owner's, and the repeats that were avoided.

    The second is the number that `chance` would give if the cells have far fewer, or else 0.
    """
    owners, codes = owners[codes > 0], codes[codes > 0]
    repeats, sizes = len(Pairs(owners.astype(np.int64) << 32 | codes)), np.bincount(owners)
    expected = np.minimum(sizes * chance / 2, 1) @ np.maximum(sizes - 1, 0)
    return repeats / max(len(codes), 1), float(expected) if repeats < expected / 4 else 0


class Lines:
    """A sample of whole transactions under one key, with the cells of the other columns."""

    def __init__(self, key: Key, columns: list[Column]) -> None:
        self.key, self.first = key, key.columns[0]
        self.others = [column for column in columns if column not in key.columns]
        self.rows, self.owners = key.sample()
        self.pairs, self.sizes = Pairs(self.owners), np.bincount(self.owners, minlength=2)[1:]
        self.finer: list[Lines] = []  # under other keys, which split these transactions
        gaps = self.rows[self.pairs.second] - self.rows[self.pairs.first]
        together = np.count_nonzero(gaps == 1) / max(len(gaps), 2)
        chance = np.square(self.sizes / len(self.owners)).sum()
        # The share of a transaction's lines that stand right below another, beyond chance.
        self.runs = float(max(together - chance, 0) / max(1 - chance, 0.5))
        self.has_plain_ids = self.runs > 0.95 and not key.columns[1:] and self.first.looks_like_ids
        self.has_even_sizes = len(self.sizes) > 3 and self.sizes.std() < 0.1 * self.sizes.mean()

    @cached_property
    def _cells(self) -> np.ndarray:
        cells = [column.codes[self.rows] for column in self.others]
        return np.array(cells).reshape(-1, len(self.rows))

    @remembered
    def by(self, column: Column) -> Pairs:
        return Pairs(column.codes[self.rows])

    @remembered
    def agreements(self, pairs: Pairs) -> dict[Column, float]:
        chances = np.array([column.collision for column in self.others])
        return dict(zip(self.others, pairs.agreement(self._cells, chances).tolist(), strict=True))

    @remembered
    def followers(self, leader: Column, least: float = 0.5) -> list[Column]:
        """The varying columns whose value mostly goes with another's, as a price with its item."""
        pairs = self.by(leader)
        is_enough = len(pairs) > min(len(self.rows) // 6, 10)
        found = (c for c in self.varying if is_enough and self.agreements(pairs)[c] > least)
        return [column for column in found if column is not leader]

    @cached_property
    def varying(self) -> list[Column]:
        return [column for column, kappa in self.agreements(self.pairs).items() if kappa < 0.9]

    @cached_property
    def steady(self) -> list[Column]:
        """The columns that differ between transactions, and are repeated on each of their lines."""
        repeated = np.count_nonzero(self._cells[:, self.pairs.second], axis=1) > len(self.pairs) / 2
        found = (c for c, fits in zip(self.others, repeated, strict=True) if fits)
        return [c for c in found if c not in self.varying and c.collision < 0.9]

    @cached_property
    def groups_lines(self) -> bool:
        """Whether the key repeats often, or its few repeats are plainly no coincidence."""
        if self.sizes.mean() >= _LEAST_LINES or self.runs > 0.9:
            return True
        is_borne_out = len(self.pairs) > 2 and any(c.collision < 0.2 for c in self.steady)
        is_common = len(self.pairs) > max(30, len(self.rows) / 12)
        return len(self.key.columns) == 1 and (is_common or is_borne_out)

    @remembered
    def repeats(self, column: Column) -> tuple[float, float]:
        return repeats_within(self.owners, column.codes[self.rows], column.collision)

    @remembered
    def numbers(self, column: Column) -> np.ndarray:
        return column.numbers_at(self.rows)

    @remembered
    def steps(self, column: Column) -> np.ndarray:
        """By how much a number grows from each line of a transaction to the next."""
        return self.numbers(column)[self.pairs.second] - self.numbers(column)[self.pairs.first]

    @remembered
    def counts_lines(self, column: Column) -> bool:
        """Whether a column numbers each transaction's lines, or gives each the same periods."""
        if len(self.pairs) < 4 or not column.is_whole or self.repeats(column)[0] > 0.05:
            return False
        if column.distinct < 1_000:
            counts = np.bincount(codes := column.codes[self.rows])
            # A transaction of k lines then has only values that are among the k commonest.
            commoner = len(counts) - np.searchsorted(np.sort(counts), counts, "right")
            is_few = np.count_nonzero(counts) <= self.sizes.max()
            if is_few and np.mean(commoner[codes] < self.sizes[self.owners - 1]) > 0.97:
                return len(self.sizes) > (2 if column.is_numeric else 4)
        is_plain = column.kind is Kind.NUMBER and column.distinct < column.filled
        return is_plain and np.mean(self.steps(column)[1:] == self.steps(column)[:-1]) > 0.7

    def partners(self) -> list[Column]:
        """The columns that could complete the key: customers return, and tills restart at 1."""
        if self.first.is_time:
            return [column for column in self.varying if column.is_time_of_day][:1]
        changing = [column for column, kappa in self.agreements(self.pairs).items() if kappa < 1]
        if self.runs > 0.95 and any(c.is_date and c not in changing for c in self.steady):
            return []
        labels = [c for c in changing if c.could_be_items and c.blank < 0.05 and self._is_label(c)]
        return labels[:2] + [column for column in changing if column.is_date][:1]

    def _is_label(self, column: Column) -> bool:
        """Whether a column names a shop or a person, or changes only where the key does too."""
        if column.says(titles.PLACE | titles.PERSON):
            return True
        if self.runs <= 0.3 or column.distinct >= self.first.distinct:
            return False
        above, below = self.rows[self.pairs.first], self.rows[self.pairs.second]
        return (column.codes[above] == column.codes[below])[below - above == 1].mean() > 0.95

    def is_split_by(self, other: "Lines") -> bool:
        """Whether another key divides these transactions into smaller ones of several lines."""
        is_as_tidy = other.runs > self.runs - 0.1 or other.key.columns[-1].is_time
        if other is self or not (is_as_tidy and other.groups_lines) or other.key.missing > 0.05:
            return False
        pairs = Pairs(other.key.labels_at(self.rows))
        # An order may end after midnight, or have a slip in one cell.
        slips = max(len(self.sizes) // 50, len(self.sizes) > 10) if other.key.columns[1:] else 0
        is_finer = len(self.pairs) - len(pairs) > slips
        is_nested = len(pairs) > 0.15 * len(self.pairs) and pairs.agreement(self.owners) > 0.98
        return bool(is_finer and is_nested and not other.splits_visits)

    @cached_property
    def splits_visits(self) -> bool:
        """Whether a time in the key parts lines that are only moments apart, as scans are."""
        *rest, last = self.key.columns
        if not last.is_date or last.is_bare_date or self.sizes.mean() > 5:
            return False
        people = (c for c in self.steady if 15 <= c.distinct < last.distinct / 2)
        if not (rest := rest or [column for column in people if column.is_name_or_id][:1]):
            return False
        times, owners = parse_times(last.texts_in(self.rows)).values, Key(rest).labels_at(self.rows)
        order = np.lexsort((times, owners))
        gaps = np.diff(times[order])[np.diff(owners[order]) == 0]
        return bool((gaps > _LONGEST_VISIT).sum() < (gaps > np.timedelta64(0, "s")).sum() / 2)


class OrderLines:
    """Lines, with one of their columns taken as the item."""

    def __init__(self, lines: Lines, item: Column) -> None:
        self.lines, self.item = lines, item
        self.repeats, self.avoided_repeats = lines.repeats(item)
        self.novelty = item.distinct / max(item.filled, 1)
        self.beside = [column for column in lines.varying if column is not item]
        self.details = lines.followers(item)  # such as the item's price, code or category
        left = [c for c in self.beside if not (c in self.details or c.is_time or c.blank > 0.9)]
        self.counters = [column for column in left if lines.counts_lines(column)]
        self.measures = [c for c in left if c not in self.counters and not c.is_identifier]
        # Every transaction lists every item, with a mark for those that it has.
        self.is_melted_onehot = (
            lines.sizes.min() == item.distinct > 2
            and (item.kind, self.repeats, len(self.beside)) == (Kind.TEXT, 0, 1)
            and (self.beside[0].is_flag or self.beside[0].is_amount)
        )

    @property
    def unexplained(self) -> float:
        """How many columns change from line to line, for no reason that a till would have."""
        quantity = next((column for column in self.measures if column.is_small_counts), None)
        total = next((column for column in self.measures if column.has_cents), None)
        left = [column for column in self.measures if column not in (quantity, total)]
        # A remark, a discount or a flag has one value on most lines.
        dull = [c for c in left if 2 * c.counts.max() > len(c.codes) or c.blank > 0.3]
        return sum(0.25 if c.says(titles.OF_LINES) else 0.4 if c in dull else 1 for c in left)

    @property
    def is_split(self) -> bool:
        """Whether a finer key fits. Ratings belong to their user, on whatever day they came."""
        keys = (other.key.columns for other in self.lines.finer)
        return any(
            self.item not in key and not (key[-1].is_time and any(c.is_rating for c in self.beside))
            for key in keys
        )

    @property
    def is_measurement(self) -> bool:
        item = self.item
        if not item.is_numeric or item.says(titles.ITEM | titles.ID):
            return False
        drifts = self.counters and not 0.3 < np.mean(self.lines.steps(item) > 0) < 0.7
        # Picks, such as a viewer's films, come from many numbers or from scattered ones.
        is_wide = item.distinct > 100 or np.ptp(item.some_numbers) > 5 * item.distinct
        is_code = item.looks_like_ids or (is_wide and self.avoided_repeats > 5)
        return bool(drifts or (not is_code and (item.title or self.beside)))

    @property
    def is_line_number(self) -> bool:
        return self.lines.counts_lines(self.item) and not self.is_melted_onehot

    @property
    def has_names_beside(self) -> bool:
        names = (column.distinct for column in self.details if column.kind is Kind.TEXT)
        return self.item.kind is not Kind.TEXT and max(names, default=0) > 0.6 * self.item.distinct

    @property
    def is_transposed(self) -> bool:
        """Products have names beside their codes, and orders have none."""
        names = (c for c in self.lines.steady if c.kind is Kind.TEXT and not c.says(titles.PERSON))
        has_names = any(0.9 < column.distinct / self.lines.first.distinct < 1.1 for column in names)
        return has_names and self.item.kind is not Kind.TEXT and not self.item.says(titles.ITEM)

    @property
    def could_be_swapped(self) -> bool:
        """Whether no title, no other column and no order of the rows tells key from item."""
        lines, key, item = self.lines, self.lines.first, self.item
        is_titled = titles.key_rank(key.words) > 0.5 or item.says(titles.ITEM)
        is_serial = item.is_numeric and 30 < np.ptp(item.some_numbers) < 1.05 * item.distinct
        is_in_order = lines.runs > 0.5 and key.place < item.place and not is_serial
        is_told = is_titled or is_in_order or lines.steady or self.details or self.counters
        is_alike = (key.kind is Kind.TEXT) == (item.kind is Kind.TEXT)
        return is_alike and not (is_told or lines.key.columns[1:] or key.is_time)

    @property
    def could_be_records(self) -> bool:
        """Visits, trials and episodes come in groups too, but with more to say and no prices."""
        allowed = 2 if any(column.has_cents for column in self.beside) else 1
        return self.unexplained > allowed and not self.item.names_items

    @property
    def could_be_orders(self) -> bool:
        """Whether a few ids repeat beside names, and no other column rules out a shop."""
        lines, names = self.lines, [c.distinct for c in self.beside if c.kind is Kind.TEXT]
        if not (2 < len(lines.pairs) < len(lines.rows) / 3 and lines.first.looks_like_ids):
            return False
        # Where few items come again, their prices and codes cannot be told from other numbers.
        is_tiny_shop = self.novelty > 0.5 and len(self.item.codes) < 100 and lines.steady
        is_plain = not self.unexplained or (is_tiny_shop and any(c.has_cents for c in self.beside))
        is_finest = self.item.kind is Kind.TEXT and self.item.distinct >= max(names, default=0)
        return bool(is_plain and is_finest)

    @property
    def gaps(self) -> float:
        """The share of lines with no item. Melted baskets keep their padding."""
        return 0 if self.lines.has_even_sizes else self.item.blank

    @property
    def repeats_of_few(self) -> float:
        """A log of plays or clicks repeats its items too, but has many of them."""
        return self.repeats if self.item.distinct < 50 else 0

    @property
    def is_nested(self) -> bool:
        """Whether an item comes again only within one transaction, as a class in its school."""
        pairs, owners = self.lines.by(self.item), self.lines.owners
        return len(pairs) > 10 and bool(pairs.agreement(owners, 1 / len(self.lines.sizes)) > 0.7)

    @property
    def fullness(self) -> float:
        """The share of all the items that the usual transaction holds."""
        share = self.lines.sizes.mean() * (1 - self.repeats) * (1 - self.item.blank)
        return 0 if self.is_melted_onehot else share / self.item.distinct

    @property
    def has_twin(self) -> bool:
        """Whether the key or another column holds the same names, as a basket's slots do."""
        others = {self.lines.first, *self.beside} - set(self.details)
        worded = [c for c in (self.item, *others) if c.kind is self.item.kind is Kind.TEXT]
        return len(worded) > 1 and sharing([column.stock for column in worded])[0]
