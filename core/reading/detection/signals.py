"""Every signal that detection weighs, with its points and the words that explain it.

A reading's score is the sum of its signals' points, each times a strength from 0 to 1. A plain
table scores 0. The cells give most of the points, so a title only tips a balance. The points
were chosen on generated exports of many kinds, with and without titles, and on public tables.
"""

from collections.abc import Callable, Iterable, Sequence
from math import inf
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from ..kinds import Kind
from . import titles
from .header_row import HeaderRow
from .lines import Lines
from .order_lines import OrderLines
from .slots import Slots
from .spare import Spare
from .table import Column

CLOSE = 1.0  # a reading within this many points of the best is put to the user
PLAUSIBLE = 4.0  # and one within this many is offered
NEARLY_ALL = 0.75  # of the columns
WEAK_KEY = 1.0  # among many columns, a key that scores less is not tried with any item

Facts = TypeVar("Facts")
Scores = dict[str, float]  # what a signal says → the points that it gave


class Signal(NamedTuple, Generic[Facts]):
    points: float
    says: str
    strength: Callable[[Facts], float | np.bool_] = lambda _: 1


def weigh(signals: Iterable[Signal[Facts]], facts: Facts, **names: str) -> Scores:
    names = {part: f"“{name}”" for part, name in names.items()}
    found = ((one, one.strength(facts)) for one in signals)
    return {one.says.format(**names): one.points * float(much) for one, much in found if much}


def total(scores: Scores) -> float:
    return round(sum(scores.values()), 3)


def cause_of_doubt(taken: Scores, other: Scores) -> str:
    """The strongest signal for each of two readings, as a sentence."""
    gains = {says: taken.get(says, 0) - other.get(says, 0) for says in taken | other if says}
    reasons = [
        f"For the {which}: {max(gains, key=lambda says: sign * gains[says])}."
        for which, sign in (("first", 1), ("second", -1))
        if any(sign * gain > 0 for gain in gains.values())
    ]
    return " ".join(reasons) or "The cells fit both equally well."


def ramp(value: float, low: float, high: float) -> float:
    """0 up to `low`, 1 from `high`, and in proportion between them."""
    return min(max((value - low) / (high - low), 0), 1)


def _enough(column: Column) -> float:
    """How far there are enough rows for a signal that a tiny file would give by chance."""
    return ramp(column.filled, 12, 24)


# The first row is the header if it scores above 0.
HEADER: Sequence[Signal[HeaderRow]] = (
    Signal(-2, ""),
    Signal(20, "the first row numbers the columns", lambda h: h.counts_up),
    Signal(20, "the first row has familiar titles", lambda h: h.is_familiar),
    Signal(10, "the first row counts years", lambda h: h.counts_years),
    Signal(10, "the first row stands above zeros", lambda h: h.tops_zeros),
    Signal(9, "the first row is unlike the cells below it", lambda h: h.stands_out),
    Signal(8, "the layout needs titles", lambda h: h.is_expected and h.novelty > 0.5),
    Signal(5, "there is only one row, of words", lambda h: h.is_lone_row_of_words),
    Signal(2.5, "the first row's cells never come again", lambda h: h.is_novel),
    Signal(1, "no later row is as novel", lambda h: h.is_novel and not h.rivals),
    Signal(-3, "later rows are as novel", lambda h: ramp(h.rivals, 0.1, 0.6)),
    Signal(-3, "the first row is like the cells below it", lambda h: h.blends_in),
    Signal(-3, "the rows could all be baskets", lambda h: h.could_be_basket),
    Signal(-12, "the first row would leave columns untitled", lambda h: h.leaves_unnamed),
    Signal(-12, "the first row recurs in uneven rows", lambda h: h.is_ragged and h.novelty < 0.5),
    Signal(-12, "the cells name their own columns", lambda h: all("=" in t for t in h.titles)),
)

# A reading of the long layout is scored by its key, and then by its item.
KEY: Sequence[Signal[Lines]] = (
    Signal(2.25, "rows with one {key} stand together", lambda k: k.runs),
    Signal(1.75, "{key} looks like an id", lambda k: k.first.looks_like_ids),
    Signal(2.25, "a date or a customer goes with {key}", lambda k: k.has_date_or_customer),
    Signal(2, "the title {key} suggests a key", lambda k: titles.key_rank(k.first.words)),
    Signal(1.5, "the title {key} suggests an id", lambda k: k.first.says(titles.ID)),
    Signal(-2, "the title {key} suggests no key", lambda k: k.first.says(titles.NOT_KEY)),
    Signal(-1.75, "{key} takes several columns", lambda k: len(k.key.columns) - 1),
    Signal(-2.5, "{key} seldom repeats", lambda k: not k.groups_lines),
    Signal(-4.75, "{key} is often empty", lambda k: k.key.missing),
    Signal(-3.5, "{key} has few values", lambda k: ramp(len(k.sizes), 15, 3) * _enough(k.first)),
    Signal(-2.5, "{key} is a time", lambda k: k.first.is_time),
    Signal(-8, "{key} has decimals", lambda k: k.has_decimals),
    Signal(-4, "rows only moments apart differ in {key}", lambda k: k.splits_visits),
)

ITEM: Sequence[Signal[OrderLines]] = (
    Signal(-4.5, ""),
    Signal(2.75, "{item} holds names", lambda r: r.item.kind is Kind.TEXT),
    Signal(1, "{item} holds codes", lambda r: r.item.looks_like_ids),
    Signal(2, "{item} has many values", lambda r: ramp(r.item.distinct, 4, 16)),
    Signal(3, "{item} differs within each {key}", lambda r: ramp(r.avoided_repeats, 0, 6)),
    Signal(0.5, "{key} stands before {item}", lambda r: r.key.place < r.item.place),
    Signal(2.25, "the rows have prices and quantities", lambda r: r.is_priced),
    Signal(3, "each {key} rates its {item}", lambda r: r.is_rated),
    Signal(1.25, "the title {item} suggests items", lambda r: r.item.names_items),
    Signal(-2.25, "the title {item} suggests no items", lambda r: r.item.says(titles.NOT_ITEM)),
    Signal(-9, "each cell of {item} is a list", lambda r: r.has_lists and _enough(r.item)),
    Signal(-3.5, "a finer key splits the rows of one {key}", lambda r: r.is_split),
    Signal(-5, "{item} looks like a measurement", lambda r: r.is_measurement),
    Signal(-3.5, "each {key} has the same periods", lambda r: r.is_panel and not r.is_priced),
    Signal(-2, "the rows are grouped by {item} first", lambda r: r.is_grouped_by_item),
    Signal(-3.25, "{item} counts up", lambda r: r.item.is_serial),
    Signal(-6, "{item} only counts the rows of each {key}", lambda r: r.lines.counts_lines(r.item)),
    Signal(-2.5, "another column has the names for {item}", lambda r: r.has_names_beside),
    Signal(-3.75, "{item} only groups another column", lambda r: r.is_category),
    Signal(-4, "{key} has names beside it, as products do", lambda r: r.is_transposed),
    Signal(-8, "another column has the same names as {item}", lambda r: r.has_twin),
    Signal(-7, "{item} is often empty", lambda r: ramp(r.item.blank, 0.05, 0.4) * _enough(r.key)),
    Signal(-3.5, "{item} often repeats in one {key}", lambda r: ramp(r.repeats_of_few, 0.1, 0.4)),
    Signal(-3, "{item} seldom comes again", lambda r: ramp(r.novelty, 0.8, 1) * _enough(r.item)),
    Signal(-3, "one {item} has most rows", lambda r: r.item.collision > 0.6 and _enough(r.item)),
    Signal(-2.75, "each {item} belongs to one {key}", lambda r: r.is_nested),
    Signal(-7, "a {key} has most {item}", lambda r: ramp(r.fullness, 0.45, 0.8) * _enough(r.item)),
    Signal(-11, "other columns change between rows", lambda r: ramp(len(r.unexplained), 0.3, 3.3)),
    Signal(-4.75, "flags change from row to row", lambda r: ramp(len(r.dull), 0, 6)),
    Signal(-4, "money changes from row to row", lambda r: ramp(len(r.money), 1, 7)),
)

SLOTS: Sequence[Signal[Slots]] = (
    Signal(-2, ""),
    Signal(2.75, "the columns have no titles", lambda s: not s.table.has_header),
    Signal(1, "the columns hold the same values", lambda s: s.share_values),
    Signal(3, "rows are filled from the left and end early", lambda s: s.are_padded),
    Signal(1.75, "a row seldom has a value twice", lambda s: ramp(s.repeats[1], 3, 9)),
    Signal(3, "the titles are numbered", lambda s: s.are_numbered),
    Signal(2.75, "the titles suggest items", lambda s: all(c.names_items for c in s.columns)),
    Signal(-5, "each column has its own values", lambda s: s.have_own_values),
    Signal(-10, "a row often has a value twice", lambda s: ramp(s.repeats[0], 0.1, 0.45)),
    Signal(-1.25, "the cells are numbers", lambda s: s.are_numbers and not s.are_padded),
    Signal(-8, "the cells look like measurements", lambda s: s.are_measurements),
    Signal(-4, "the cells have decimals", lambda s: s.have_decimals),
    Signal(-3.25, "each column has its own numbers", lambda s: s.have_own_numbers),
    Signal(-2.5, "the cells are marks", lambda s: s.are_marks),
    Signal(-3.25, "a column before them has measurements", lambda s: bool(s.skipped_numbers)),
    Signal(-6.5, "other columns would give no items", lambda s: ramp(s.left_out, 0.2, 1)),
)

# The facts are a column of lists, and the number of other columns that could give items.
LIST: Sequence[Signal[tuple[Column, int]]] = (
    Signal(1.5, "each cell of {item} is a list"),
    Signal(3.75, "{item} holds quoted lists", lambda c: c[0].has_quoted_lists),
    Signal(3, "the title {item} suggests items", lambda c: c[0].says(titles.ITEM | titles.ORDER)),
    Signal(-3, "the title {item} suggests no items", lambda c: c[0].says(titles.NOT_ITEM)),
    Signal(-3.75, "other columns would give no items", lambda c: ramp(c[1], 0.5, 3.5)),
)

# The fact is the share of the columns that hold yes and no, or counts.
ONEHOT: Sequence[Signal[float]] = (
    Signal(3.5, "most columns hold yes and no, or counts"),
    Signal(-2.75, "many columns hold other values", lambda share: share < NEARLY_ALL),
)

TABLE: Sequence[Signal[list[Column]]] = (
    Signal(-1, "the columns have no titles", lambda cs: not any(column.title for column in cs)),
    Signal(-20, "only one column could give items", lambda cs: len(cs) < 2),
)

# Added to a reading's score if a column could count equal rows. The facts are that column, the
# share of the items' combinations that have a row, which is 0 if any has two, and the items.
COUNT: Sequence[Signal[tuple[Column, float, list[Column]]]] = (
    Signal(-5, "{item} could be a measurement"),
    Signal(4, "no two rows are alike but for {item}", lambda c: c[1] > 0),
    Signal(0.5, "the rows list most combinations", lambda c: c[1] > 0.5),
    Signal(2.5, "the title {item} suggests a count", lambda c: c[0].names_count),
    Signal(-1, "other columns hold measurements", lambda c: any(i.is_measured for i in c[2])),
)


# A spare column takes a role if it scores above 0, and no other scores more.
ROLES: dict[str, Sequence[Signal[Spare]]] = {
    "quantity": (
        Signal(-4.5, "{item} could be any number"),
        Signal(1.5, "{item} is nearly always above 0", lambda s: s.column.zeros < 0.02),
        Signal(0.8, "{item} holds whole numbers", lambda s: s.column.is_integral),
        Signal(-0.3, "{item} has many values", lambda s: s.column.collision < 0.03),
        Signal(1.7, "{item} holds small numbers", lambda s: s.column.is_small_counts),
        Signal(1, "{item} is often 1", lambda s: s.column.share_between(1, 1) > 0.4),
        Signal(1, "{item} has a few returns", lambda s: 0 < s.column.negatives < 0.4),
        Signal(-2.5, "{item} is a rating", lambda s: s.column.is_rating > s.has_price_beside),
        Signal(2.4, "there is a price to multiply by {item}", lambda s: s.has_price_beside),
        Signal(4.6, "the title {item} suggests a quantity", lambda s: s.names_quantity),
        Signal(-3, "{item} has another title", lambda s: s.column.says(titles.NOT_QUANTITY)),
        Signal(-6, "{item} goes with the item or the order", lambda s: s.is_explained),
        Signal(-8, "{item} is 0 on many lines", lambda s: ramp(s.zeros, 0.05, 0.3)),
    ),
    "amount": (
        Signal(-3.5, "{item} could be any number"),
        Signal(1.5, "each line has its own {item}", lambda s: s.is_per_line),
        Signal(3, "{item} has cents that go with the item", lambda s: s.has_items_cents),
        Signal(2.5, "{item} grows with the quantity", lambda s: s.is_per_line and s.growth == 1),
        Signal(4, "the title {item} suggests a value", lambda s: s.column.says(titles.VALUE)),
        Signal(0.5, "the title {item} suggests a total", lambda s: s.column.says(titles.TOTAL)),
        Signal(-9, "{item} has another title", lambda s: s.column.says(titles.NOT_VALUE)),
        Signal(-9, "{item} is mostly 0 or less", lambda s: s.column.share_between(-inf, 0) > 0.5),
        Signal(-6, "{item} has no cents, and another has", lambda s: s.lacks_rivals_cents),
        Signal(-9, "{item} is less than another", lambda s: ramp(s.share_of_largest, 1, 0.5)),
    ),
    "customer": (
        Signal(-1, ""),
        Signal(2, "its title", lambda s: titles.names_person(s.column.words)),
        Signal(1.5, "many ids or names", lambda s: s.has_many_names),
        Signal(-0.8, "a table names its records", lambda s: s.plan.layout in ("table", "onehot")),
        Signal(-2, "another title", lambda s: s.column.says(titles.NOT_PERSON)),
    ),
    "place": (
        Signal(-1, ""),
        Signal(2, "its title", lambda s: s.column.says(titles.PLACE | titles.REGION)),
        Signal(0.5, "a shop before a region", lambda s: s.column.says(titles.PLACE)),
        Signal(1.2, "customers come back to it", lambda s: s.keeps_customers),
        Signal(-1, "another title", lambda s: s.column.says(titles.CATEGORY | titles.PERSON)),
    ),
}
