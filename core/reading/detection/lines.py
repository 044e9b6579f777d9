"""What the cells show if rows are taken as the lines of transactions. `signals` weighs it."""

from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter

import numpy as np

from ...ground.memo import remembered
from ..kinds import Kind
from ..times import parse_times
from . import titles
from .keys import Key
from .table import Column, spread

_SAMPLE_LINES = 2_000
_LONGEST_VISIT = np.timedelta64(2, "h")
_LEAST_LINES = 1.2  # per transaction, where nothing else shows that a column groups them
_ONE_OF_EACH = attrgetter("is_small_counts"), attrgetter("has_cents")  # a quantity and a total


class Pairs:
    """Each line with the next that has the same label. Label 0 is none."""

    def __init__(self, labels: np.ndarray) -> None:
        order = np.argsort(labels, kind="stable")
        is_pair = (np.diff(labels[order]) == 0) & (labels[order[1:]] > 0)
        self.labels, self.first, self.second = labels, order[:-1][is_pair], order[1:][is_pair]

    def __len__(self) -> int:
        return len(self.first)

    def agreement(self, codes: np.ndarray) -> float:
        """Cohen's kappa of the pairs' filled cells: 1 if they always agree, 0 as by chance."""
        first, second = codes[self.first], codes[self.second]
        if not (differ := np.count_nonzero((first != second) & (first > 0) & (second > 0))):
            return 1
        return 1 - differ / np.count_nonzero(first * 1.0 * second) / (1 - _collision(codes))

    def repeats(self, codes: np.ndarray) -> tuple[float, float]:
        """The share of cells that repeat one of their label, and how many repeats chance gives.

        The second is 0 unless the cells have far fewer than that.
        """
        labels = self.labels[codes > 0].astype(np.int64)
        repeats = len(labels) - len(np.unique(labels << 32 | codes[codes > 0]))
        sizes = np.unique(labels, return_counts=True)[1]
        expected = np.minimum(sizes * (sizes - 1) / 2 * _collision(codes), sizes - 1).sum()
        return repeats / max(len(labels), 1), expected if repeats < expected / 4 else 0


def _collision(codes: np.ndarray) -> float:
    """The chance that two filled cells are equal."""
    counts = np.unique(codes[codes > 0], return_counts=True)[1]
    return float((counts * (counts - 1)).sum() / max(counts.sum() * (counts.sum() - 1), 1))


class Lines:
    """A sample of whole transactions under one key, and the other columns."""

    def __init__(self, key: Key, columns: list[Column]) -> None:
        self.key, self.first = key, key.columns[0]
        self.others = [column for column in columns if column not in key.columns]
        self.rows, owners = key.sample(_SAMPLE_LINES)
        self.pairs = Pairs(owners)
        self.sizes = np.bincount(owners)[1:]
        self.finer: list[Lines] = []  # under other keys, which split these transactions

    @remembered
    def codes(self, column: Column) -> np.ndarray:
        return column.codes[self.rows]

    @remembered
    def by(self, column: Column) -> Pairs:
        return Pairs(self.codes(column))

    @remembered
    def follows(self, column: Column, leader: Column) -> bool:
        """Whether one column's value mostly goes with another's, as a price with its item."""
        pairs = self.by(leader)
        return (
            len(pairs) > min(len(self.rows) // 6, 15) and pairs.agreement(self.codes(column)) > 0.5
        )

    @cached_property
    def runs(self) -> float:
        """The share of a transaction's lines that stand right below another, beyond chance."""
        gaps = self.rows[self.pairs.second] - self.rows[self.pairs.first]
        together, chance = np.count_nonzero(gaps == 1) / max(len(gaps), 2), 1 / len(self.sizes)
        return float(max(together - chance, 0) / max(1 - chance, 0.5))

    @cached_property
    def varying(self) -> list[Column]:
        return [column for column in self.others if self.pairs.agreement(self.codes(column)) < 0.9]

    @cached_property
    def steady(self) -> list[Column]:
        """The columns that differ between transactions, and are repeated on each of their lines."""
        return [
            column
            for column in self.others
            if column not in self.varying
            and np.count_nonzero(self.codes(column)[self.pairs.second]) > len(self.pairs) / 2
            and _collision(self.codes(column)) < 0.9
        ]

    @property
    def groups_lines(self) -> bool:
        return self.sizes.mean() >= _LEAST_LINES or (len(self.pairs) > 1 and self.runs > 0.9)

    @remembered
    def counts_lines(self, column: Column) -> bool:
        """Whether a column numbers each transaction's lines, or gives each the same periods."""
        if len(self.pairs) < 4 or self.pairs.repeats(self.codes(column))[0] > 0.05:
            return False
        _, places, counts = np.unique(self.codes(column), return_inverse=True, return_counts=True)
        # A transaction of k lines then has only values that are among the k commonest.
        commoner = len(counts) - np.searchsorted(np.sort(counts), counts, "right")
        are_commonest = commoner[places] < self.sizes[self.pairs.labels - 1]
        if are_commonest.mean() > 0.97 and len(counts) <= self.sizes.max() < len(self.pairs) / 2:
            return len(self.sizes) > 4 or column.is_numeric
        if column.kind is not Kind.NUMBER:
            return False
        numbers = self.numbers(column)
        steps = numbers[self.pairs.second] - numbers[self.pairs.first]
        return bool(np.mean(steps == np.median(steps)) > 0.8)

    @remembered
    def numbers(self, column: Column) -> np.ndarray:
        return column.numbers_at(self.rows)

    def partners(self) -> list[Column]:
        """The columns that could complete the key: customers return, and tills restart at 1."""
        is_dated = any(column.is_time and not column.is_time_of_day for column in self.steady)
        if self.first.is_time:
            return [c for c in self.varying if c.is_time_of_day][:1]
        if is_dated and self.runs > 0.95:
            return []
        in_runs = Pairs(np.cumsum(np.diff(self.first.codes[:_SAMPLE_LINES], prepend=-1) != 0))

        def stays_in_runs(column: Column) -> bool:
            return self.runs > 0.3 and in_runs.agreement(column.codes[:_SAMPLE_LINES]) > 0.9

        labels = [
            column
            for column in self.varying
            if column.could_be_items
            and column.blank < 0.05
            and (
                column.says(titles.PLACE | titles.PERSON)
                or (column.distinct < self.first.distinct and stays_in_runs(column))
            )
        ]
        dates = [column for column in self.varying if column.is_time and not column.is_time_of_day]
        return labels[:2] + dates[:1]

    def is_split_by(self, other: "Lines") -> bool:
        """Whether another key divides these transactions into smaller ones of several lines."""
        owners = other.key.owners_at(self.rows)
        least = 1.02 if len(other.key.columns) > 1 else 1  # an order may end after midnight
        is_finer = owners.max() > least * len(self.sizes) and np.mean(owners > 0) > 0.95
        is_nested = is_finer and Pairs(owners).agreement(self.pairs.labels) > 0.98
        is_as_tidy = other.runs > self.runs - 0.1 or other.key.columns[-1].is_time
        return bool(is_nested and is_as_tidy and other.groups_lines and not other.splits_visits)

    @cached_property
    def splits_visits(self) -> bool:
        """Whether a time in the key parts lines that are only moments apart, as scans are."""
        *rest, last = self.key.columns
        if not (rest and last.is_time) or (last.kind is Kind.DATE and ":" not in last.sample[0]):
            return False
        times = parse_times(last.texts_in(self.rows)).values
        owners = Key(rest).owners_at(self.rows)
        order = np.lexsort((times, owners))
        gaps = np.diff(times[order])[np.diff(owners[order]) == 0]
        return bool((gaps > _LONGEST_VISIT).sum() < (gaps > np.timedelta64(0, "s")).sum() / 2)


@dataclass
class OrderLines:
    """Lines, with one of their columns taken as the item."""

    lines: Lines
    item: Column
    given: int  # how many of the key and the item the user named

    @cached_property
    def beside(self) -> list[Column]:
        return [column for column in self.lines.varying if column is not self.item]

    @cached_property
    def repeats(self) -> tuple[float, float]:
        return self.lines.pairs.repeats(self.lines.codes(self.item))

    @cached_property
    def details(self) -> list[Column]:
        """The columns that describe the item: its price, code or category."""
        return [column for column in self.beside if self.lines.follows(column, self.item)]

    @property
    def has_names_beside(self) -> bool:
        """Whether the item is a code, and another column has about as many names for it."""
        names = (column for column in self.details if column.kind is Kind.TEXT)
        is_code = self.item.kind is not Kind.TEXT
        return is_code and any(column.distinct > 0.6 * self.item.distinct for column in names)

    @property
    def drifts(self) -> bool:
        """Whether the item is a number that rises or falls along numbered lines, as weights do."""
        if not (self.item.is_numeric and self.has_line_numbers):
            return False
        numbers, pairs = self.lines.numbers(self.item), self.lines.pairs
        return bool(abs(np.mean(numbers[pairs.second] > numbers[pairs.first]) - 0.5) > 0.2)

    @property
    def is_category(self) -> bool:
        """Whether the item only groups the values of a finer column."""
        item = self.item
        return any(
            column.could_be_items
            and (column.kind is Kind.TEXT or column.looks_like_ids)
            and column.blank < 0.1
            and column.distinct > (1.2 if column.kind is Kind.TEXT else 2) * item.distinct
            and self.lines.follows(item, column)
            and self.lines.by(column).agreement(self.lines.codes(item)) > 0.9
            for column in self.beside
        )

    @property
    def is_split(self) -> bool:
        """Whether a finer key fits. Ratings belong to their user, on whatever day they came."""
        is_rated = any(column.is_rating for column in self.beside)
        return any(
            self.item not in other.key.columns and not (is_rated and other.key.columns[-1].is_time)
            for other in self.lines.finer
        )

    @cached_property
    def _measures(self) -> list[Column]:
        return [
            column
            for column in self.beside
            if not (column in self.details or column.is_time or column.is_identifier)
            and column.blank < 0.9
            and not self.lines.counts_lines(column)
        ]

    @property
    def has_line_numbers(self) -> bool:
        return any(self.lines.counts_lines(c) for c in self.beside if c.distinct < c.filled)

    @property
    def has_quantity(self) -> bool:
        return any(column.is_small_counts for column in self._measures)

    @property
    def unexplained(self) -> float:
        """How many columns change from line to line, for no reason that a till would have."""
        usual = [c for c in self._measures if c.says(titles.OF_LINES)]
        usual += [next(filter(test, self._measures), None) for test in _ONE_OF_EACH]
        # A remark, a discount or a flag has one value on most lines.
        return sum(
            0.4 if 2 * column.counts.max() > len(column.codes) or column.blank > 0.3 else 1
            for column in self._measures
            if column not in usual
        )

    @property
    def fullness(self) -> float:
        """The share of all the items that the usual transaction holds."""
        kinds = len(np.unique(self.lines.codes(self.item)))
        return self.lines.sizes.mean() * (1 - self.repeats[0]) * (1 - self.item.blank) / kinds

    @property
    def is_nested(self) -> bool:
        """Whether an item comes again only within one transaction, as a class in its school."""
        pairs = self.lines.by(self.item)
        return len(pairs) > 10 and pairs.agreement(self.lines.pairs.labels) > 0.7

    @property
    def has_even_sizes(self) -> bool:
        sizes = self.lines.sizes
        return len(sizes) > 3 and sizes.std() < 0.1 * sizes.mean()

    @property
    def is_melted_onehot(self) -> bool:
        """Whether every transaction lists every item, with a mark for those that it has."""
        marks = [column for column in self.beside if column.is_flag or column.is_amount]
        is_grid = self.lines.sizes.min() == self.item.distinct > 2 and not self.repeats[0]
        return is_grid and self.item.kind is Kind.TEXT and len(marks) == len(self.beside) == 1

    @property
    def has_twin(self) -> bool:
        """Whether the key or another column holds the same names, as a basket's slots do."""
        others = {self.lines.first, *self.beside} - set(self.details)
        names = self.item.text_codes[1:][spread(self.item.distinct)]
        return self.item.kind is Kind.TEXT and any(
            other.kind is Kind.TEXT and np.isin(names, other.text_codes).mean() > 0.4
            for other in others
        )

    def growth(self, amount: Column, quantity: Column) -> np.ndarray:
        """For two lines of one item, the power of the quantity by which an amount grows."""
        pairs = self.lines.by(self.item)
        with np.errstate(all="ignore"):
            logs = (np.log(self.lines.numbers(column)) for column in (amount, quantity))
            powers = np.divide(*(log[pairs.second] - log[pairs.first] for log in logs))
        return powers[np.isfinite(powers)]
