"""What the cells show if one column of the lines is taken as the item. `signals` weighs it."""

import numpy as np

from ..kinds import Kind, sharing
from . import titles
from .lines import Lines
from .table import Column


class OrderLines:
    """Lines, with one of their columns taken as the item."""

    def __init__(self, lines: Lines, item: Column) -> None:
        self.lines, self.key, self.item = lines, lines.first, item
        self.repeats, self.avoided_repeats = lines.repeats(item)
        self.novelty = item.distinct / max(item.filled, 1)
        self.has_lists = item.list_separator is not None
        self.beside = [column for column in lines.varying if column is not item]
        self.details = lines.followers(item)  # such as the item's price, code or category
        explained = lines.followers(item, 0.25)  # and what the quantity multiplies those to
        left = [c for c in self.beside if not (c in self.details or c.is_time or c.blank > 0.9)]
        self.counters = [column for column in left if lines.counts_lines(column)]
        self.measures = [c for c in left if c not in self.counters and not c.is_identifier]
        self.quantity = next((column for column in self.measures if column.is_small_counts), None)
        self.is_priced = bool(self.quantity) and any(column.has_cents for column in self.beside)
        rating = next((column for column in self.beside if column.is_rating), None)
        self.is_rated = rating is not None
        left = [c for c in self.measures if c is not self.quantity and c not in explained]
        left = [c for c in left if c is not rating]
        self.money = [c for c in left if c.has_cents or c.says(titles.OF_LINES)]
        # A remark, a discount or a flag has one value on most lines.
        left = [c for c in left if c not in self.money]
        self.dull = [c for c in left if 2 * c.counts.max() > len(c.codes) or c.blank > 0.3]
        self.unexplained = [column for column in left if column not in self.dull]

    @property
    def is_split(self) -> bool:
        """Whether a finer key fits. Ratings belong to their user, on whatever day they came."""
        keys = (other.key.columns for other in self.lines.finer)
        return any(self.item not in key and not (key[-1].is_time and self.is_rated) for key in keys)

    @property
    def is_panel(self) -> bool:
        """Whether most keys have a row for every value of a counter, such as a year or a visit."""
        return bool(self.counters) and np.median(self.lines.sizes) == self.lines.sizes.max()

    @property
    def is_measurement(self) -> bool:
        item, numbers = self.item, self.item.some_numbers if self.item.is_numeric else []
        if not numbers or item.says(titles.ITEM | titles.ID):
            return False
        # Picks, such as a viewer's films, come from many numbers or from scattered ones.
        is_wide = item.distinct > 100 or numbers[-1] - numbers[0] > 5 * item.distinct
        has_price = any(column.has_cents for column in self.details)
        is_picked = (is_wide or has_price) and self.avoided_repeats > 5
        is_code = item.looks_like_ids or is_picked
        return bool(
            self.is_panel or self._bounds_periods or (not is_code and (item.title or self.beside))
        )

    @property
    def _bounds_periods(self) -> bool:
        """Whether each line starts where the one before it stopped, as a patient's stays do."""
        first, second = self.lines.pairs.first, self.lines.pairs.second
        own = self.lines.numbers(self.item)
        others = (self.lines.numbers(column) for column in self.measures if column.is_numeric)
        meetings = ((own[first] == to[second]) | (own[second] == to[first]) for to in others)
        is_rising = len(first) > 10 and np.mean(own[first] < own[second]) > 0.95
        return bool(is_rising) and any(meets.mean() > 0.7 for meets in meetings)

    @property
    def has_names_beside(self) -> bool:
        names = (column.distinct for column in self.details if column.has_short_names)
        fewest = (0.9 if self.item.kind is Kind.TEXT else 0.6) * self.item.distinct
        return not self.item.has_short_names and max(names, default=0) > fewest

    @property
    def is_category(self) -> bool:
        """Whether a column of the same kind has more values, and each of them decides the item."""
        item = self.item
        finer = (c for c in self.beside if c.kind is item.kind and c.distinct > 1.3 * item.distinct)
        return any(c.is_name_or_id and item in self.lines.followers(c, 0.9) for c in finer)

    @property
    def is_grouped_by_item(self) -> bool:
        """A log lists each user's rows together, with the user before the item."""
        return self.item.has_runs and self.item.place < self.key.place and self.lines.runs < 0.5

    @property
    def is_transposed(self) -> bool:
        """Products have names beside their codes, and orders have none."""
        names = (c for c in self.lines.steady if c.kind is Kind.TEXT and not c.says(titles.PERSON))
        has_names = any(0.9 < column.distinct / self.key.distinct < 1.1 for column in names)
        return has_names and self.item.kind is not Kind.TEXT and not self.item.says(titles.ITEM)

    @property
    def could_be_swapped(self) -> bool:
        """Whether no title, no line number and no order of the rows tells key from item."""
        lines, key, item = self.lines, self.key, self.item
        is_titled = titles.key_rank(key.words) > 0.5 or item.says(titles.ITEM)
        is_serial = item.is_serial and item.distinct > max(key.distinct, 30)
        is_in_order = lines.runs > 0.5 and key.place < item.place and not is_serial
        is_told = is_titled or is_in_order or self.counters
        is_alike = (key.kind is Kind.TEXT) == (item.kind is Kind.TEXT)
        is_open = is_alike or (key.kind is Kind.CODE and item.has_runs and lines.runs < 0.5)
        return is_open and not (is_told or lines.key.columns[1:] or key.is_time)

    @property
    def is_nested(self) -> bool:
        """Whether an item comes again only within one transaction, as a class in its school."""
        pairs, owners = self.lines.by(self.item), self.lines.owners
        return len(pairs) > 10 and bool(pairs.agreement(owners, 1 / len(self.lines.sizes)) > 0.7)

    @property
    def repeats_of_few(self) -> float:
        """A log of plays or clicks repeats its items too, but has many of them."""
        return self.repeats if self.item.distinct < 50 else 0

    @property
    def fullness(self) -> float:
        """The share of all the items that the usual transaction holds."""
        return (1 + (self.lines.size - 1) * (1 - self.repeats)) / self.item.distinct

    @property
    def has_twin(self) -> bool:
        """Whether the key or another column holds the same names, as a basket's slots do."""
        others = {self.key, *self.beside} - set(self.details)
        worded = [c for c in (self.item, *others) if c.kind is self.item.kind is Kind.TEXT]
        return len(worded) > 1 and sharing([column.stock for column in worded])[0]
