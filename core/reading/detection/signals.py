"""Every signal that detection weighs, with its points and the words that explain it.

A reading's score is the sum of its signals' points, each times a strength from 0 to 1. A plain
table scores 0. The cells give most of the points, so a title only tips a balance.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from ..kinds import Kind
from . import titles
from .header_row import HeaderRow
from .lines import Lines, OrderLines, Pairs
from .plan import Plan
from .slots import Slots
from .table import Column

CLOSE = 1.0  # a reading within this many points of the best is put to the user
PLAUSIBLE = 4.0  # and one within this many is offered
WEAK_KEY = -2.6  # among many columns, a key that scores less is not tried with any item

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


def _names_items(column: Column) -> bool:
    return column.says(titles.ITEM) and not column.says(titles.DETAIL - {"line"} | titles.QUANTITY)


def _names_no_items(column: Column) -> bool:
    return column.says(titles.NOT_ITEM) and (column.is_numeric or column.words != ["value"])


def _is_quoted_list(column: Column) -> bool:
    """Formats with lists of their own use them for tags and the like too."""
    return column.list_separator == "" and column.rows.cells.titles is None


def _enough(column: Column) -> float:
    """How far there are enough rows for a signal that a tiny file would give by chance."""
    return ramp(column.filled, 12, 24)


def _is_measurement(r: OrderLines) -> bool:
    is_picked = r.avoided_repeats > 10 and r.item.distinct > 100  # as films are by their viewers
    is_code = is_picked or r.item.looks_like_ids or r.item.says(titles.ITEM | titles.ID)
    return r.item.is_numeric and not is_code and bool(r.item.title or r.beside)


def _drifts(r: OrderLines) -> bool:
    is_series = r.item.is_numeric and r.has_line_numbers
    return is_series and not 0.3 < np.mean(r.lines.steps(r.item) > 0) < 0.7


def _is_line_number(r: OrderLines) -> bool:
    return r.lines.counts_lines(r.item) and not r.is_melted_onehot


def _has_names_beside(r: OrderLines) -> bool:
    names = (column.distinct for column in r.details if column.kind is Kind.TEXT)
    return r.item.kind is not Kind.TEXT and max(names, default=0) > 0.6 * r.item.distinct


def _is_transposed(r: OrderLines) -> bool:
    """Products have names beside their codes, and orders have none."""
    names = (c for c in r.lines.steady if c.kind is Kind.TEXT and not c.says(titles.PERSON))
    has_names = any(0.9 < column.distinct / r.lines.first.distinct < 1.1 for column in names)
    return has_names and r.item.kind is not Kind.TEXT and not r.item.says(titles.ITEM)


def _is_often_empty(r: OrderLines) -> float:
    """Melted baskets keep their padding."""
    return 0 if r.lines.has_even_sizes else ramp(r.item.blank, 0.05, 0.4) * _enough(r.lines.first)


def _repeats_few_values(r: OrderLines) -> float:
    """A log of plays or clicks repeats its items too, but has many of them."""
    return ramp(r.repeats, 0.1, 0.4) * ramp(r.item.distinct, 100, 10)


def _never_recurs(r: OrderLines) -> float:
    return ramp(r.item.distinct / r.item.filled, 0.8, 1) * ramp(r.item.filled, 20, 60)


# The first row is the header if it scores above 0.
HEADER: Sequence[Signal[HeaderRow]] = (
    Signal(-2, ""),
    Signal(20, "the first row numbers the columns", lambda h: h.counts_up),
    Signal(20, "the first row has familiar titles", lambda h: h.is_familiar),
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
    Signal(-4.5, ""),
    Signal(2.5, "rows with one {key} stand together", lambda k: k.runs),
    Signal(2, "{key} looks like an id", lambda k: k.first.looks_like_ids),
    Signal(1.5, "other columns stay the same with {key}", lambda k: len(k.steady) > 0),
    Signal(1.5, "the title {key} suggests a key", lambda k: titles.key_rank(k.first.words)),
    Signal(-2, "the title {key} suggests no key", lambda k: k.first.says(titles.NOT_KEY)),
    Signal(-1.1, "{key} takes several columns", lambda k: len(k.key.columns) - 1),
    Signal(-2.4, "{key} seldom repeats", lambda k: not k.groups_lines),
    Signal(-4, "{key} is often empty", lambda k: k.key.missing),
    Signal(
        -4,
        "one {key} has most rows",
        lambda k: ramp(k.first.collision, 0.1, 0.4) * _enough(k.first),
    ),
    Signal(-4, "{key} has few values", lambda k: ramp(len(k.sizes), 15, 3) * _enough(k.first)),
    Signal(-4, "rows only moments apart differ in {key}", lambda k: k.splits_visits),
    Signal(-1.5, "each {key} has as many rows as the next", lambda k: k.has_even_sizes),
)

# The facts are whether the settings name the key and the items, and the key's first column.
GIVEN: Sequence[Signal[tuple[bool, bool, Column]]] = (
    Signal(5, "the settings name the key", lambda g: g[0]),
    Signal(20, "the settings name key and items", lambda g: g[0] and g[1]),
    Signal(10, "the settings name the items", lambda g: g[1] and titles.key_rank(g[2].words) > 0.5),
)

ITEM: Sequence[Signal[OrderLines]] = (
    Signal(2, "{item} holds names", lambda r: r.item.kind is Kind.TEXT),
    Signal(1, "{item} holds codes", lambda r: r.item.looks_like_ids),
    Signal(1, "{item} has many values", lambda r: ramp(r.item.distinct, 4, 16)),
    Signal(2, "{item} differs within each {key}", lambda r: ramp(r.avoided_repeats, 0, 6)),
    Signal(1, "the rows say little but {item}", lambda r: r.item.distinct > 30 and not r.measures),
    Signal(1.5, "other columns describe {item}", lambda r: len(r.details) > 0),
    Signal(0.5, "{key} stands before {item}", lambda r: r.lines.first.place < r.item.place),
    Signal(1, "{item} has a quantity", lambda r: any(c.is_small_counts for c in r.measures)),
    Signal(2.5, "a column marks each {item} as there or not", lambda r: r.is_melted_onehot),
    Signal(2, "a column numbers the lines", lambda r: r.has_line_numbers > r.item.is_numeric),
    Signal(2, "the title {item} suggests items", lambda r: _names_items(r.item)),
    Signal(-2.5, "the title {item} suggests no items", lambda r: _names_no_items(r.item)),
    Signal(-3.5, "a finer key splits the rows of one {key}", lambda r: r.is_split),
    Signal(-4, "{item} looks like a measurement", _is_measurement),
    Signal(-4, "{item} rises or falls from row to row", _drifts),
    Signal(-6, "{item} only counts the rows of each {key}", _is_line_number),
    Signal(-2.5, "another column has the names for {item}", _has_names_beside),
    Signal(-4, "{key} has names beside it, as products do", _is_transposed),
    Signal(-3, "{item} is the category of another column", lambda r: r.is_category),
    Signal(-6, "another column has the same names as {item}", lambda r: r.has_twin),
    Signal(-4, "{item} is often empty", _is_often_empty),
    Signal(-5, "{item} often repeats within one {key}", _repeats_few_values),
    Signal(
        -4, "one {item} has most rows", lambda r: ramp(r.item.collision, 0.6, 0.9) * _enough(r.item)
    ),
    Signal(-3, "{item} hardly ever comes again", _never_recurs),
    Signal(-5, "each {item} belongs to one {key}", lambda r: r.is_nested),
    Signal(
        -4, "each {key} has most {item}", lambda r: ramp(r.fullness, 0.5, 0.8) * _enough(r.item)
    ),
    Signal(-9, "other columns change from row to row", lambda r: ramp(r.unexplained, 0, 6)),
)

SLOTS: Sequence[Signal[Slots]] = (
    Signal(-2, ""),
    Signal(3.5, "the columns have no titles", lambda s: not s.table.has_header),
    Signal(1, "the columns hold the same values", lambda s: s.share_values),
    Signal(3.2, "rows are filled from the left and end early", lambda s: s.are_padded),
    Signal(1.5, "a row seldom has a value twice", lambda s: ramp(s.repeats[1], 3, 9)),
    Signal(2, "the titles are numbered", lambda s: s.are_numbered),
    Signal(2.5, "the titles suggest items", lambda s: all(map(_names_items, s.columns))),
    Signal(-3, "each column has its own values", lambda s: s.have_own_values),
    Signal(-6, "a row often has a value twice", lambda s: ramp(s.repeats[0], 0.1, 0.45)),
    Signal(-2, "the cells are numbers", lambda s: s.are_numbers and not s.are_padded),
    Signal(-8, "the cells look like measurements", lambda s: s.are_measurements),
    Signal(-9, "other columns would give no items", lambda s: ramp(s.left_out, 0.2, 1)),
)

# The facts are a column of lists, and the number of other columns that could give items.
LIST: Sequence[Signal[tuple[Column, int]]] = (
    Signal(2, "each cell of {item} is a list"),
    Signal(0.8, "{item} holds quoted lists", lambda c: _is_quoted_list(c[0])),
    Signal(2.5, "the title {item} suggests items", lambda c: c[0].says(titles.ITEM | titles.ORDER)),
    Signal(-3, "the title {item} suggests no items", lambda c: c[0].says(titles.NOT_ITEM)),
    Signal(-1, "{item} lists numbers", lambda c: not any(map(str.isalpha, "".join(c[0].sample)))),
    Signal(-3.2, "other columns would give no items", lambda c: ramp(c[1], 0.5, 3.5)),
)

# The facts are the columns that could give items.
ONEHOT: Sequence[Signal[list[Column]]] = (
    Signal(3, "nearly all columns hold yes and no, or counts"),
    Signal(
        -3.5,
        "most of the counts are above 0, like answers on a scale",
        lambda cs: (
            ramp(sum(c.is_amount and c.zeros < 0.5 for c in cs) / len(cs), 0.5, 1)
            * ramp(len(cs[0].codes), 10, 30)
        ),
    ),
)

TABLE: Sequence[Signal[list[Column]]] = (
    Signal(-1, "the columns have no titles", lambda cs: not any(column.title for column in cs)),
    Signal(-20, "only one column could give items", lambda cs: len(cs) < 2),
)

# Added to a reading's score if a column could count equal rows. The facts are that column, and
# the share of the items' combinations that have a row, which is 0 if any has two.
COUNT: Sequence[Signal[tuple[Column, float]]] = (
    Signal(-5, "{item} could be a measurement"),
    Signal(4, "no two rows are alike but for {item}", lambda c: c[1] > 0),
    Signal(-1, "{item} could be any size", lambda c: c[0].words == ["n"]),
    Signal(0.5, "the rows list every combination", lambda c: c[1] == 1),
    Signal(2.5, "the title {item} suggests a count", lambda c: c[0].says_only(titles.COUNT)),
)


class Spare(NamedTuple):
    """A column that gives no items. It takes a role if it scores above 0, and no other more."""

    column: Column
    plan: Plan

    def among(self, columns: Callable[[OrderLines], list[Column]]) -> bool:
        return self.plan.lines is not None and self.column in columns(self.plan.lines)


def _names_quantity(s: Spare) -> bool:
    return s.column.says(titles.QUANTITY) and not s.column.says(titles.PRICE | titles.ID)


def _has_price_beside(s: Spare) -> bool:
    beside = set(s.plan.lines.beside if s.plan.lines else ()) - {s.column}
    return any(column.has_cents or column.says(titles.PRICE) for column in beside)


def _is_untitled_price(s: Spare) -> bool:
    if s.column.says(titles.KNOWN | titles.OF_LINES) or not s.column.has_cents:
        return False
    return s.among(lambda r: r.details) or s.plan.growth(s.column) == 1


def _has_many_names(s: Spare) -> bool:
    is_short = s.plan.layout != "long" and min(map(len, s.column.sample)) < 4
    is_many = s.column.distinct >= max(30, s.plan.size / 100)
    return is_many and s.column.is_name_or_id and not is_short


def _keeps_customers(s: Spare) -> bool:
    customer = s.plan.roles.get("customer")
    if not (customer and 2 < s.column.distinct <= s.plan.size / 20 and s.column.is_name_or_id):
        return False
    people, own = (s.plan.per_transaction(column)[:5_000] for column in (customer, s.column))
    return bool(Pairs(people).agreement(own, s.column.collision) > 0.5)


ROLES: dict[str, Sequence[Signal[Spare]]] = {
    "quantity": (
        Signal(-4.5, ""),
        Signal(2.5, "whole numbers", lambda s: s.column.is_whole and s.column.zeros < 0.4),
        Signal(1.5, "small numbers", lambda s: s.column.is_small_counts),
        Signal(1, "many ones", lambda s: s.column.share_between(1, 1) > 0.4),
        Signal(1, "a few returns", lambda s: 0 < s.column.negatives < 0.4),
        Signal(1, "a price to multiply", _has_price_beside),
        Signal(2.5, "its title", _names_quantity),
        Signal(13, "no other word in its title", lambda s: s.column.says_only(titles.QUANTITY)),
        Signal(
            20, "marks items", lambda s: s.among(lambda r: r.beside if r.is_melted_onehot else [])
        ),
        Signal(-3, "another title", lambda s: s.column.says(titles.PRICE | titles.ID)),
        Signal(-2, "some zeros", lambda s: s.column.zeros > 0.02 and not _names_quantity(s)),
        Signal(-5, "is explained", lambda s: s.among(lambda r: r.explained + r.lines.steady)),
        Signal(
            -8, "drops most lines", lambda s: ramp(s.column.zeros + s.column.negatives, 0.3, 0.7)
        ),
    ),
    "amount": (
        Signal(-3, ""),
        Signal(3.5, "its title", lambda s: s.column.says(titles.TOTAL | titles.PRICE)),
        Signal(0.4, "a total needs no quantity", lambda s: s.column.says(titles.TOTAL)),
        Signal(0.6, "a value for each line", lambda s: s.among(lambda r: r.beside)),
        Signal(2.5, "cents that go with the item", _is_untitled_price),
        Signal(-6, "another title", lambda s: s.column.says(titles.NOT_VALUE)),
        Signal(-5, "mostly 0 or less", lambda s: s.column.share_between(-np.inf, 0) > 0.5),
    ),
    "customer": (
        Signal(-1, ""),
        Signal(2, "its title", lambda s: titles.names_person(s.column.words)),
        Signal(1.5, "many ids or names", _has_many_names),
        Signal(-0.8, "a table names its records", lambda s: s.plan.layout in ("table", "onehot")),
        Signal(-2, "another title", lambda s: s.column.says(titles.NOT_PERSON)),
    ),
    "place": (
        Signal(-1, ""),
        Signal(2, "its title", lambda s: s.column.says(titles.PLACE | titles.REGION)),
        Signal(0.5, "a shop before a region", lambda s: s.column.says(titles.PLACE)),
        Signal(1.2, "customers come back to it", _keeps_customers),
        Signal(-1, "another title", lambda s: s.column.says(titles.CATEGORY | titles.PERSON)),
    ),
}
