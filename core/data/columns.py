"""A table's columns as they were in the file, beside the items that were made of them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from .answer_order import answer_order
from .conditions import YES_NO, Condition, column_words, number_text

# Flags and codes are read as text, though other rows of their column may be read as numbers.
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,14})(?:\.0)?", re.ASCII)
# Under these titles 0 and 1 are two kinds, and not no and yes.
_CODED_TITLES = {"class", "code", "gender", "group", "label", "sex", "status", "type"}
_NEGATIVE = re.compile(r"(?i)not?\b")


@dataclass(frozen=True, eq=False, repr=False)
class TableColumn:
    """A column of a table. Row r has the level `codes[r]`: one of `numbers`, then of `texts`.

    Attributes
    ----------
    name : str
        The column's name.
    codes : numpy.ndarray
        Each row's level.
    numbers : numpy.ndarray
        The different numbers, ascending.
    texts : tuple of str
        The other values, as a reader would order them. The last is always "", the empty cell.
    cuts : tuple of float or None
        Where the ranges after the first begin. None where each number is an item of its own.
    items : tuple of str
        The item of each range or number, then of each text. "" stands for no item.
    is_scale : bool
        Whether the texts are ordered answers, such as low, medium and high.

    Examples
    --------
    >>> TableColumn.of("risk", np.array([0, 1, 2, 0]), ["high", "low", "medium"]).texts
    ('low', 'medium', 'high', '')
    """

    name: str
    codes: np.ndarray
    numbers: np.ndarray
    texts: tuple[str, ...]
    cuts: tuple[float, ...] | None
    items: tuple[str, ...]
    is_scale: bool = False

    @classmethod
    def of(
        cls, name: str, codes: np.ndarray, texts: Sequence[str], numbers: np.ndarray | None = None
    ) -> "TableColumn":
        """Row r holds `numbers[codes[r]]`, or `texts[codes[r]]` where that is not finite.

        The column has no items for its numbers until it is `cut`.
        """
        numbers = np.full(len(texts), np.nan) if numbers is None else numbers
        is_number, level = np.isfinite(numbers), np.empty(len(numbers), np.int64)
        distinct = numbers[is_number]
        if len(distinct):
            distinct, level[is_number] = np.unique(distinct, return_inverse=True)
        words = [texts[at] for at in np.flatnonzero(~is_number).tolist()]
        answers = sorted(set(words) - {""})
        scale = None if len(distinct) else answer_order(answers)
        ordered = (*(scale or answers), "")
        place = {text: at for at, text in enumerate(ordered, len(distinct))}
        level[~is_number] = [place[word] for word in words]
        narrow = level.astype(np.min_scalar_type(len(distinct) + len(ordered)))
        items = tuple(text and f"{name}={text}" for text in ordered)
        return cls(name, narrow.take(codes), distinct, ordered, (), items, scale is not None)

    def __repr__(self) -> str:
        return f"<TableColumn: {self.name}, {np.count_nonzero(self.counts):,} values>"

    def cut(self, cuts: Sequence[float] | None) -> "TableColumn":
        """The column with an item for each range, or without cuts for each number."""
        numbers = self.numbers
        labels = map(number_text, numbers.tolist()) if cuts is None else range_names(numbers, cuts)
        items = (*(f"{self.name}={label}" for label in labels), *self.items[-len(self.texts) :])
        return replace(self, cuts=None if cuts is None else tuple(cuts), items=items)

    def take(self, rows: np.ndarray) -> "TableColumn":
        """Some rows, by a mask or by their places. The levels stay the same."""
        return replace(self, codes=self.codes[rows])

    def respelled(self, spelling: Mapping[str, str]) -> "TableColumn":
        """The column with its items as the dataset spells them. Texts of one item become one."""
        items = [spelling.get(item, item) for item in self.items]
        if items == list(self.items):
            return self
        ranges, parts = len(items) - len(self.texts), self.name.count("=") + 1
        texts = [item.split("=", parts)[-1] for item in items[ranges:]]
        numbers = np.append(self.numbers, np.full(len(texts), np.nan))
        merged = self.of(self.name, self.codes, [""] * len(self.numbers) + texts, numbers)
        item_of = {"": "", **dict(zip(texts, items[ranges:], strict=True))}
        own = map(item_of.__getitem__, merged.texts)
        return replace(merged, cuts=self.cuts, items=(*items[:ranges], *own))

    @property
    def levels(self) -> int:
        return len(self.numbers) + len(self.texts)

    @cached_property
    def counts(self) -> np.ndarray:
        """The rows at each level."""
        return np.bincount(self.codes, minlength=self.levels)

    @cached_property
    def is_whole(self) -> bool:
        return are_whole(self.numbers)

    @cached_property
    def _is_yes_no(self) -> bool:
        is_bits = not len(self.numbers) and set(self.texts) <= {*YES_NO, ""}
        return is_bits and _CODED_TITLES.isdisjoint(column_words(self.name).lower().split())

    @cached_property
    def item_places(self) -> np.ndarray:
        """Each level's place in `items`."""
        if self.cuts is None or not len(self.numbers):
            return np.arange(self.levels, dtype=np.int32)
        ranges = np.searchsorted(self.cuts, self.numbers, "right")
        texts = len(self.cuts) + 1 + np.arange(len(self.texts))
        return np.append(ranges, texts).astype(np.int32)

    @cached_property
    def conditions(self) -> tuple[Condition, ...]:
        """What each of `items` says."""
        if self.cuts is None or not len(self.numbers):
            own = [
                Condition(self.name, (number_text(number),), only=number)
                for number in self.numbers.tolist()
            ]
        else:
            own = [self.between(*pair) for pair in pairwise([None, *self.cuts, None])]
        return (
            *own,
            *(Condition(self.name, (text,), yes_no=self._is_yes_no) for text in self.texts),
        )

    def between(self, at_least: float | None, below: float | None) -> Condition:
        """The condition that a number lies within bounds."""
        start = 0 if at_least is None else int(np.searchsorted(self.numbers, at_least))
        stop = len(self.numbers) if below is None else int(np.searchsorted(self.numbers, below))
        only = float(self.numbers[start]) if stop - start == 1 else None
        return Condition(self.name, None, at_least, below, self.is_whole, only=only)

    def among(self, chosen: np.ndarray) -> Condition:
        """The condition that a cell is one of the `texts` that a mask picks."""
        occurs = self.counts[len(self.numbers) :] > 0
        values, others = (
            tuple(self.texts[at] for at in np.flatnonzero(mask & occurs))
            for mask in (chosen, ~chosen)
        )
        # "Is not" must be shorter, and makes no double negative unless that is far shorter.
        is_awkward = self.is_scale or self._is_yes_no or any(map(_NEGATIVE.match, others))
        is_shorter = len(others) + (2 if is_awkward else 0) < len(values) and not len(self.numbers)
        return Condition(
            self.name, values, others=others if is_shorter else (), yes_no=self._is_yes_no
        )

    def levels_meeting(self, condition: Condition) -> np.ndarray:
        """Which levels meet a condition, which may come from other rows of the same table."""
        if condition.values is None:
            return condition.met_by_numbers(self._level_numbers)
        named = set(condition.others or condition.values)
        # A text that the column lacks may be there as a number, or in another letter case.
        lacking = {text.casefold() for text in named.difference(self.texts)}
        numbers = _spelled_numbers(lacking)
        met = np.isin(self._level_numbers, numbers if condition.only is None else condition.only)
        met[len(self.numbers) :] |= [
            text in named or text.casefold() in lacking for text in self.texts
        ]
        return ~met if condition.others else met

    @property
    def has_numbers(self) -> bool:
        """Whether any cell is a number, be it read as one or as text."""
        return bool(np.isfinite(self._level_numbers).any())

    @cached_property
    def _level_numbers(self) -> np.ndarray:
        return np.append(self.numbers, _spelled_numbers(self.texts))

    def rows_meeting(self, condition: Condition) -> np.ndarray:
        """A mask of the rows that meet a condition."""
        return self.levels_meeting(condition)[self.codes]


def _spelled_numbers(texts: Iterable[str]) -> list[float]:
    return [float(text) if _PLAIN_NUMBER.fullmatch(text) else np.nan for text in texts]


def range_names(values: np.ndarray, cuts: Sequence[float]) -> list[str]:
    """The names of the ranges that ascending cuts make of sorted distinct values."""
    edges = [0, *np.searchsorted(values, cuts).tolist(), len(values)]
    whole = are_whole(values) and are_whole(np.array(cuts))
    names = []
    for index, (start, stop) in enumerate(pairwise(edges)):
        if stop - start == 1:
            names.append(number_text(values[start]))
        elif index == len(cuts):
            names.append(f"{number_text(cuts[-1] if cuts else values[0])} or more")
        elif index == 0:
            names.append(f"under {number_text(cuts[0])}")
        else:
            high = number_text(cuts[index] - 1) if whole else f"under {number_text(cuts[index])}"
            names.append(f"{number_text(cuts[index - 1])} to {high}")
    return names


def are_whole(numbers: np.ndarray) -> bool:
    return bool((numbers == np.floor(numbers)).all())
