"""From a listing to `Rules`: items coded, unusable rules left out, the rest in canonical order."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from ..data.itemsets import group_equal, lengths, scramble, text_order
from ..ground.errors import InputError, LimitError
from ..ground.phrases import counted, quoted
from ..reading.building.items import folded
from ..reading.cells import numbering
from ..reading.log import ReadingLog
from .listing import MOST_ITEMS_PER_RULE, Listing

_UNKNOWN = -2


class Arranged(NamedTuple):
    itemsets: np.ndarray
    sides: np.ndarray  # the rows antecedent, consequent and itemset, as in `Rules`
    listed: np.ndarray  # each rule's place in the listing
    repeats: np.ndarray  # two rows of such places: of each repeat, and of the rule that was kept


def arrange(listing: Listing, items: Sequence[str], notes: ReadingLog) -> Arranged:
    sides = _coded_sides(listing, items, notes)
    rows = np.arange(len(listing.left))

    def leave_out(is_unusable: np.ndarray, why: str) -> None:
        nonlocal rows
        notes.left_out(np.count_nonzero(is_unusable[rows]), "rule", why)
        rows = rows[~is_unusable[rows]]

    is_foreign, is_empty = (sides == _UNKNOWN).any(axis=1), (sides == -1).all(axis=1)
    leave_out(is_empty[listing.left] | is_empty[listing.right], " with an empty side")
    leave_out(is_foreign[listing.left] | is_foreign[listing.right], " with such an item")
    wholes = _ascending(np.hstack([sides[listing.left], sides[listing.right]]))
    sizes = lengths(sides)
    leave_out(
        lengths(wholes) < sizes[listing.left] + sizes[listing.right], " with an item on both sides"
    )
    if not len(rows):
        raise InputError(f"None of the file's rules can be used. {' '.join(notes.notices[-3:])}")

    width = lengths(wholes[rows]).max()
    _check_length(width)
    sides = np.pad(sides, [(0, 0), (0, width)], constant_values=-1)[:, :width]
    every = np.vstack([sides[listing.left[rows]], sides[listing.right[rows]], wholes[rows, :width]])
    number, first = group_equal(scramble(len(items))[every].sum(axis=1))
    order = text_order(every[first], items)
    columns = np.argsort(order).astype(np.int32)[number].reshape(3, -1)
    keys = columns[0].astype(np.int64) * len(order) + columns[1]
    _, kept, of_row = np.unique(keys, return_index=True, return_inverse=True)
    notes.left_out(len(rows) - len(kept), "repeat", " of a rule")
    repeats = np.delete([rows, rows[kept][of_row]], kept, axis=1)
    return Arranged(
        every[first[order]], np.ascontiguousarray(columns[:, kept]), rows[kept], repeats
    )


def _check_length(length: int) -> None:
    if length > MOST_ITEMS_PER_RULE:
        raise LimitError(
            f"A rule has {length:,} items or more, past the limit of {MOST_ITEMS_PER_RULE}. "
            "Export shorter rules."
        )


def _coded_sides(listing: Listing, items: Sequence[str], notes: ReadingLog) -> np.ndarray:
    sizes = np.fromiter(map(len, listing.sides), int)
    _check_length(sizes.max())
    names = numbering()
    uses = np.fromiter(map(names.__getitem__, chain.from_iterable(listing.sides)), int)
    codes = item_codes_by_name([name.strip() for name in names], items)
    if unknown := [name for name, code in zip(names, codes, strict=True) if code == _UNKNOWN]:
        notes.say(
            f"The transactions lack {counted(len(unknown), 'item')} of the rules: "
            f"{quoted(sorted(unknown))}."
        )
    sides = np.full((len(sizes), max(sizes.max(), 1)), -1, np.int32)
    sides[np.arange(sides.shape[1]) < sizes[:, None]] = np.array(codes, np.int32)[uses]
    return _ascending(sides)


def item_codes_by_name(names: list[str], items: Sequence[str]) -> list[int]:
    """By the exact name; else as the reader merges spellings; else as pandas names a dummy.

    A name that is none of the items gets a negative code.
    """
    exact = {"": -1} | {item: code for code, item in enumerate(items)}
    keys = folded(list(items), match_case=False)
    near = {key.replace("=", "_", 1): code for code, key in enumerate(keys)}
    near |= {key: code for code, key in enumerate(keys)}
    spellings = zip(names, folded(names, match_case=False), strict=True)
    return [exact.get(name, near.get(key, _UNKNOWN)) for name, key in spellings]


def _ascending(rows: np.ndarray) -> np.ndarray:
    """Each row sorted and without repeats. As unsigned numbers, the padding sorts last."""
    rows = np.sort(rows.view(np.uint32), axis=1).view(np.int32)
    rows[:, 1:][rows[:, 1:] == rows[:, :-1]] = -1
    return np.sort(rows.view(np.uint32), axis=1).view(np.int32)
