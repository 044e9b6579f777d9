"""What the cells show of a column that gives no items. `signals` weighs it for each role."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from . import titles
from .lines import Pairs
from .plan import Plan
from .rows import spread
from .table import Column


@dataclass(eq=False)
class Spare:
    column: Column
    plan: Plan
    rivals: Sequence["Spare"] = ()  # the columns that could take the same role

    @property
    def is_per_line(self) -> bool:
        return self.plan.lines is not None and self.column in self.plan.lines.beside

    @property
    def names_quantity(self) -> bool:
        return self.column.says(titles.QUANTITY) and not self.column.says(titles.NOT_QUANTITY)

    @property
    def zeros(self) -> float:
        """The share of lines with 0, where there are more than one or two."""
        share = self.column.share_between(0, 0)
        return share if share * self.column.filled > 2 else 0

    @property
    def drops_sales(self) -> bool:
        """Whether more lines would be left out as 0, or as returns, than a till's would."""
        column = self.column
        is_count = column.is_small_counts or column.filled < 20
        is_odd = self.zeros > 0.03 if is_count else column.share_between(0, 0) > 0
        return is_odd or 0.4 < column.negatives < 1

    @property
    def has_price_beside(self) -> bool:
        column, lines = self.column, self.plan.lines
        if not (lines and column in lines.measures) or column.has_cents > column.is_integral:
            return False
        prices = (c for c in lines.beside if c.has_cents or c.says(titles.PRICE))
        return any(price is not column for price in prices) and not column.looks_like_ids

    @property
    def is_explained(self) -> bool:
        """Whether the item, the order or the line's place decides the value."""
        lines = self.plan.lines
        if lines is None or lines.item.filled < 20:
            return False
        return self.column in (*lines.details, *lines.counters, *lines.lines.steady)

    @cached_property
    def growth(self) -> int | None:
        """1 if an item's amount doubles with the quantity, 0 if it stays, None if unclear."""
        if not (self.plan.lines and (quantity := self.plan.roles.get("quantity"))):
            return None
        lines = self.plan.lines.lines
        pairs = lines.by(self.plan.lines.item)
        with np.errstate(all="ignore"):
            logs = (np.log(lines.numbers(column)) for column in (self.column, quantity))
            powers = np.divide(*(log[pairs.second] - log[pairs.first] for log in logs))
        powers = powers[np.isfinite(powers)]
        fitting = (n for n in (0, 1) if np.sum(abs(powers - n) < 0.25) > max(2, 0.6 * len(powers)))
        return next(fitting, None)

    @property
    def has_items_cents(self) -> bool:
        lines = self.plan.lines
        has_decimals = self.column.has_cents or not (self.column.is_whole or self.column.is_rating)
        if not (lines and self.is_per_line and has_decimals):
            return False
        return self.growth == 1 or self.column in lines.lines.followers(lines.item, 0.2)

    @cached_property
    def is_per(self) -> str:
        """What an amount is the value of. The title decides where the quantities do not show it."""
        amount, plan = self.column, self.plan
        if self.growth is not None:
            return "line" if self.growth else "unit"
        is_price = amount.says(titles.PRICE) or (plan.lines and amount in plan.lines.details)
        if is_price and not amount.says(titles.TOTAL - {"sale"}):
            return "unit"
        is_steady = plan.size < len(amount.codes) and len(plan.per_transaction(amount))
        return "order" if is_steady else "line"

    @cached_property
    def worth(self) -> float:
        """Roughly the mean value of a line, with this column as the amount."""
        rows, quantity = spread(len(self.column.codes), 256), self.plan.roles.get("quantity")
        values = self.column.numbers_at(rows)
        if quantity and self.is_per == "unit":
            values = values * quantity.numbers_at(rows)
        return float(values[np.isfinite(values) & (values > 0)].sum() / len(values))

    @property
    def lacks_rivals_cents(self) -> bool:
        return self.column.is_whole and any(rival.column.has_cents for rival in self.rivals)

    @property
    def share_of_largest(self) -> float:
        """What was paid is more than its tax, its cost or its discount."""
        alike = (one for one in self.rivals if one.is_per_line == self.is_per_line)
        largest = max((one.worth for one in alike if not one.lacks_rivals_cents), default=0)
        return self.worth / largest if largest else 1

    @property
    def has_many_names(self) -> bool:
        is_short = self.plan.layout != "long" and min(map(len, self.column.sample)) < 4
        is_many = self.column.distinct >= max(30, self.plan.size / 100)
        return is_many and self.column.is_name_or_id and not is_short

    @property
    def keeps_customers(self) -> bool:
        column, customer = self.column, self.plan.roles.get("customer")
        if not (customer and 2 < column.distinct <= self.plan.size / 20 and column.is_name_or_id):
            return False
        people, own = (self.plan.per_transaction(one)[:5_000] for one in (customer, column))
        return bool(Pairs(people).agreement(own, column.collision) > 0.5)
