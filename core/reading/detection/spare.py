"""What the cells show of a column that gives no items. `signals` weighs it."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..kinds import Kind
from . import titles
from .keys import Key
from .lines import Pairs
from .plan import Plan
from .table import Column

_MOST_ROWS = 5_000  # that are compared, and that a table of counts has


@dataclass
class Spare:
    column: Column
    plan: Plan

    def is_titled_only(self, words: frozenset[str]) -> bool:
        return self.column.says(words) and words.issuperset(self.column.words)

    @property
    def is_titled_quantity(self) -> bool:
        return self.column.says(titles.QUANTITY) and not self.column.says(titles.PRICE | titles.ID)

    @property
    def is_per_line(self) -> bool:
        return self.plan.lines is not None and self.column in self.plan.lines.beside

    @property
    def is_steady(self) -> bool:
        return self.plan.lines is not None and self.column in self.plan.lines.lines.steady

    @property
    def follows_item(self) -> bool:
        return self.plan.lines is not None and self.column in self.plan.lines.details

    @property
    def counts_lines(self) -> bool:
        return self.plan.lines is not None and self.plan.lines.lines.counts_lines(self.column)

    @property
    def marks_items(self) -> bool:
        return self.plan.lines is not None and self.is_per_line and self.plan.lines.is_melted_onehot

    @property
    def has_price_beside(self) -> bool:
        others = set(self.plan.lines.beside if self.plan.lines else ()) - {self.column}
        return any(column.has_cents or column.says(titles.PRICE) for column in others)

    @property
    def is_untitled_price(self) -> bool:
        column = self.column
        if column.says(titles.KNOWN | titles.TOTAL | titles.PRICE) or not column.has_cents:
            return False
        return self.follows_item or self.growth == 1

    @cached_property
    def growth(self) -> int | None:
        """1 if the column doubles with the quantity, 0 if it stays, None if that is unclear."""
        quantity = self.plan.roles.get("quantity")
        if not (self.plan.lines and quantity):
            return None
        powers = self.plan.lines.growth(self.column, quantity)
        fitting = (n for n in (0, 1) if np.sum(abs(powers - n) < 0.25) > max(4, 0.6 * len(powers)))
        return next(fitting, None)

    @property
    def has_many_values(self) -> bool:
        is_short = self.plan.layout != "long" and min(map(len, self.column.sample)) < 4
        return self.column.distinct >= max(30, self.plan.size / 100) and not is_short

    @property
    def is_id_or_name(self) -> bool:
        return self.column.kind is Kind.TEXT or self.column.looks_like_ids

    @property
    def keeps_customers(self) -> bool:
        customer, plan = self.plan.roles.get("customer"), self.plan
        if not (customer and 2 < self.column.distinct <= plan.size / 20):
            return False
        people, own = (plan.per_transaction(c)[:_MOST_ROWS] for c in (customer, self.column))
        return (self.is_id_or_name or self.column.says(titles.ID)) and (
            Pairs(people).agreement(own) > 0.5
        )

    @cached_property
    def crossing(self) -> float:
        """The share of the items' combinations that have a row, or 0 if any has two."""
        items, rows = self.plan.items, len(self.column.codes)
        is_described = self.plan.layout == "table"
        if rows > _MOST_ROWS or (is_described and any(2 * c.distinct > rows for c in items)):
            return 0
        owners = Key(items).owners
        is_distinct = np.count_nonzero(owners) == owners.max()
        return rows / math.prod(column.distinct for column in items) if is_distinct else 0
