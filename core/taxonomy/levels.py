"""Columns of categories, put in order so that each lies within the next."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from ..data.transactions import Attribute, Transactions
from ..ground.errors import SettingError
from ..ground.memo import remembered
from ..ground.phrases import quoted
from ..reading.cells import Texts, numbering

Columns = Mapping[str, Sequence[str]]  # a level's name → each item's category there, or ""

# Real hierarchies have a few strays, such as "other" under several departments.
_NESTED_SHARE = 0.8


@remembered
def levels_of(data: Transactions) -> tuple[Attribute, ...]:
    """The data's categories as a tree, narrowest level first."""
    return as_attributes(nested(as_columns(data.categories)))


def as_columns(levels: Sequence[Attribute]) -> dict[str, list[str]]:
    return {level.name: np.array(level.values, object)[level.codes].tolist() for level in levels}


def as_attributes(columns: Columns) -> tuple[Attribute, ...]:
    def attribute(name: str, categories: Sequence[str]) -> Attribute:
        code = numbering(*sorted({"", *categories}))
        codes = np.fromiter(map(code.__getitem__, categories), np.int32)
        return Attribute(name, codes, Texts.of(code).packed)

    return tuple(attribute(*column) for column in columns.items())


def named(levels: Sequence[str], name: str) -> int:
    """The place of the level that a user names."""
    for place, level in enumerate(levels):
        if level.casefold() == name.strip().casefold():
            return place
    there = f"The levels are {quoted(levels, 20)}." if levels else "Give a taxonomy file."
    raise SettingError(f"The items have no level of categories called “{name}”. {there}")


def nested(columns: Columns, chosen: Sequence[str] = ()) -> dict[str, list[str]]:
    """The `chosen` columns, or else the longest run that nests, as a tree, narrowest first."""
    names = sorted(columns, key=lambda name: -len(set(columns[name]) - {""}))
    if chosen:
        names = [names[place] for place in sorted({named(names, name) for name in chosen})]
    else:
        names = _longest_run([name for name in names if len(set(columns[name])) > 1], columns)
    tree: dict[str, list[str]] = {}
    wider = None
    for name in reversed(names):
        wider = tree[name] = _told_apart(columns[name], wider) if wider else list(columns[name])
    return {name: tree[name] for name in names}


def _longest_run(names: list[str], columns: Columns) -> list[str]:
    """Of equally long runs, the one that starts with the most categories."""
    runs: list[list[str]] = []
    for name in names:
        within = (run for run in runs if _lies_within(columns[run[-1]], columns[name]))
        runs.append([*max(within, key=len, default=[]), name])
    return max(runs, key=len, default=[])


def _parents(narrow: Sequence[str], wide: Sequence[str]) -> dict[str, set[str]]:
    parents = defaultdict(set)
    for category, parent in set(zip(narrow, wide, strict=True)):
        if category and parent:
            parents[category].add(parent)
    return parents


def _lies_within(narrow: Sequence[str], wide: Sequence[str]) -> bool:
    # A category of one item lies within anything, so it is no evidence.
    sizes, parents = Counter(narrow), _parents(narrow, wide)
    fits = [len(found) == 1 for category, found in parents.items() if sizes[category] > 1]
    return sum(fits) >= _NESTED_SHARE * len(fits) or fits.count(False) == 1 < len(parents) - 1


def _told_apart(narrow: Sequence[str], wide: Sequence[str]) -> list[str]:
    """One name under two parents is two categories."""
    parents = _parents(narrow, wide)
    return [
        f"{category} ({parent})" if parent and len(parents.get(category, ())) > 1 else category
        for category, parent in zip(narrow, wide, strict=True)
    ]
