"""Items as they are mined: merged, or lifted to a level of a taxonomy."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path

import numpy as np

from ..data.transactions import Transactions
from ..ground.errors import SettingError
from ..ground.notices import Regrouped
from ..ground.phrases import counted, quoted
from ..ground.progress import report
from ..ground.settings import Settings, setting
from ..ground.signatures import takes
from ..reading.arrays import group
from .families import Merge
from .files import name_key, read_taxonomy
from .levels import Columns, as_attributes, as_columns, levels_of, named, nested


@dataclass(frozen=True)
class RegroupSettings(Settings):
    taxonomy: str | None = setting(
        Path,
        None,
        "Taxonomy file",
        "A file of the items' categories: a column for each level, or child and parent. "
        "By default, the data's own category columns.",
    )
    taxonomy_columns: tuple[str, ...] = setting(
        tuple,
        (),
        "Category columns",
        "The columns that are the taxonomy's levels. By default, those that nest.",
    )
    merge: tuple[str, ...] = setting(
        tuple,
        (),
        "Merge items by words in their names",
        "Make one item of all whose names have these words, as in “lunch bag”. "
        "“mug* -> Mugs” takes any word that starts with mug, and names the result.",
    )
    only_merged: bool = setting(
        bool,
        False,
        "Leave out the other items",
        "Keep only the merged items, to see how whole products go together.",
    )
    level: str | None = setting(
        str, None, "Mine", "Replace each item by its category at this level of the taxonomy."
    )
    across_levels: bool = setting(
        bool,
        False,
        "Mix in wider categories",
        "Mine items and their categories together. No rule joins an item to its own category.",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for text in self.merge:
            Merge.parse(text)


@takes(RegroupSettings)
def regroup(data: Transactions, settings: RegroupSettings) -> Transactions:
    """Give the items categories, merge them, or lift them. The transactions stay the same ones.

    Parameters
    ----------
    data : Transactions
        The result of `read`.

    Returns
    -------
    Transactions
        Ready for `mine` or `themes`.

    Examples
    --------
    >>> from ruleatlas.core import read
    >>> regroup(read([["red mug", "tea"], ["blue mug"]]), merge="mug").items
    ('mug (any)', 'tea')
    """
    if settings == RegroupSettings():
        return data
    if len(data.added):
        raise SettingError("These items are mixed with their categories. Regroup the data as read.")
    report("Regrouping items")
    data = _categorised(data, settings)
    if settings.merge:
        data = _merged(data, settings.merge, settings.only_merged)
    if settings.level:
        data = _lifted(data, settings.level)
    return _with_ancestors(data) if settings.across_levels else data


def _categorised(data: Transactions, settings: RegroupSettings) -> Transactions:
    if not settings.taxonomy:
        columns = nested(as_columns(data.categories), settings.taxonomy_columns)
        return replace(data, categories=as_attributes(columns))
    taxonomy = read_taxonomy(settings.taxonomy, data.items, settings.taxonomy_columns)
    paths = list(map(taxonomy.path, data.items))
    notices = list(taxonomy.notices)
    if missing := [item for item, path in zip(data.items, paths, strict=True) if not any(path)]:
        notices.append(
            f"The taxonomy lacks {len(missing):,} of the {len(data.items):,} items, which stand "
            f"for themselves at every level: {quoted(missing)}."
        )
    levels = dict(zip(taxonomy.levels, zip(*paths, strict=True), strict=True))
    return _noting(replace(data, categories=as_attributes(levels)), *notices)


def _merged(data: Transactions, merges: Sequence[str], only_merged: bool) -> Transactions:
    """An item that several searches find goes to the first."""
    names = [""] * len(data.items) if only_merged else list(data.items)
    keys, notices = list(map(name_key, data.items)), []
    for text in merges:
        merge = Merge.parse(text)
        found = merge.matches(keys)
        for item in found:
            names[item], keys[item] = merge.name, ""
        examples = quoted(
            data.items[item] for item in sorted(found, key=lambda item: -data.item_counts[item])
        )
        notices.append(
            f"Merged {counted(len(found), 'item')} into “{merge.name}”: {examples}"
            if found
            else f"No item is left to merge by “{text}”. Give whole words, or end one with *."
        )
    if not any(names):
        raise SettingError(f"{notices[0]} With only_merged, that leaves nothing to mine.")
    return _noting(_renamed(data, names, as_columns(levels_of(data))), *notices)


def _lifted(data: Transactions, level: str) -> Transactions:
    columns = as_columns(levels_of(data))
    titles = list(columns)
    place = named(titles, level)
    names: Sequence[str] = data.items
    for title in titles[: place + 1]:
        names = [category or name for category, name in zip(columns.pop(title), names, strict=True)]
    lifted = _renamed(data, names, columns)
    return _noting(
        lifted,
        f"Items are replaced by their {titles[place]}: "
        f"{len(lifted.items):,} in place of {len(data.items):,}.",
    )


def _renamed(data: Transactions, names: Sequence[str], columns: Columns) -> Transactions:
    """Items of one new name are one item, in the categories that all of them share.

    An item whose new name is empty is left out.
    """
    items = tuple(sorted(set(names) - {""}))
    code = {name: place for place, name in enumerate(items)}
    recode = np.array([code.get(name, -1) for name in names], np.int32)
    offsets, codes, _ = group(_owners(data), data.codes, recode, len(data))

    def shared(categories: Sequence[str]) -> list[str]:
        found = defaultdict(set)
        for name, category in zip(names, categories, strict=True):
            found[name].add(category)
        known = (found[item] - {""} for item in items)
        return [one.pop() if len(one) == 1 else "" for one in known]

    categories = as_attributes({title: shared(column) for title, column in columns.items()})
    renamed = replace(data, items=items, offsets=offsets, codes=codes, categories=categories)
    return _with_item_facts(renamed, recode)


def _with_item_facts(data: Transactions, recode: np.ndarray) -> Transactions:
    """Move the amounts and stock codes, which are still by old item, to the new items."""
    kept, count = np.flatnonzero(recode >= 0), len(data.items)
    amounts, stock = data.item_amounts, data.stock_codes
    if amounts is not None:
        amounts = np.bincount(recode[kept], amounts[kept], count)
    if stock is not None:
        codes = np.zeros(count, np.int32)
        codes[recode[kept]] = stock.codes[kept]
        codes[np.bincount(recode[kept], minlength=count) > 1] = 0
        stock = replace(stock, codes=codes)
    return replace(data, item_amounts=amounts, stock_codes=stock)


def _with_ancestors(data: Transactions) -> Transactions:
    """Add its items' categories to each transaction (Srikant and Agrawal 1995)."""
    columns = as_columns(levels_of(data))
    if not columns:
        raise SettingError(
            "across_levels needs categories above the items that are mined. "
            "Give a taxonomy file, or a narrower level."
        )
    paths = list(zip(*columns.values(), strict=True))
    path_of = dict(zip(data.items, paths, strict=True))
    lines = [[item] for item in data.items]  # each item, and then its categories upwards
    for place, (title, column) in enumerate(columns.items()):
        # A category of one member would only repeat that member's rules.
        members = Counter(
            one for one, _ in {(c, line[-1]) for c, line in zip(column, lines, strict=True)}
        )
        for category, line, path in zip(column, lines, paths, strict=True):
            if category and members[category] > 1:
                line.append(name := _unused_name(f"{category} ({title})", data))
                path_of.setdefault(name, ("",) * place + path[place:])

    items = tuple(sorted(path_of))
    code = {name: place for place, name in enumerate(items)}
    table = np.full((len(lines), len(columns) + 1), len(items), np.int32)
    for row, line in zip(table, lines, strict=True):
        row[: len(line)] = [code[name] for name in line]
    recode = np.append(np.arange(len(items)), -1).astype(np.int32)
    owners = np.repeat(_owners(data), table.shape[1])
    offsets, codes, _ = group(owners, table[data.codes].ravel(), recode, len(data))
    pairs = {
        pair for line in lines for pair in combinations(sorted(map(code.__getitem__, line)), 2)
    }
    levels = dict(zip(columns, zip(*map(path_of.__getitem__, items), strict=True), strict=True))
    mixed = replace(
        data,
        items=items,
        offsets=offsets,
        codes=codes,
        categories=as_attributes(levels),
        conflicts=np.array(sorted(pairs), np.int32).reshape(-1, 2),
        added=np.array(sorted(map(code.__getitem__, code.keys() - set(data.items))), np.int32),
    )
    mixed = _with_item_facts(mixed, table[:, 0])
    return _noting(
        mixed, f"Mixed in {len(mixed.added):,} wider categories, each marked with its level."
    )


def _unused_name(name: str, data: Transactions) -> str:
    while data.items[min(bisect_left(data.items, name), len(data.items) - 1)] == name:
        name += "*"
    return name


def _owners(data: Transactions) -> np.ndarray:
    return np.repeat(np.arange(len(data), dtype=np.int32), data.sizes)


def _noting(data: Transactions, *notices: str) -> Transactions:
    return replace(data, notices=(*data.notices, *map(Regrouped, notices)))
