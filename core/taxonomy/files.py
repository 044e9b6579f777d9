"""A taxonomy from a file: a column for each level, or pairs of child and parent."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..ground.errors import InputError
from ..ground.phrases import counted, quoted
from ..reading import limits
from ..reading.building.items import folded
from ..reading.detection.header import find_table
from ..reading.detection.table import Column, Table
from ..reading.formats.sources import read_cells
from ..reading.log import ReadingLog
from ..reading.settings import ReadSettings
from .levels import nested

# A category at each level, narrowest first, and "" where there is none.
Categories = tuple[str, ...]

_STEP = re.compile(r"\s[>\u203a»]\s|(?<=\w)>(?=[^\W\d])")  # Food > Dairy, but not age>30
_TAG = re.compile(r"<\w+>")
_SHAPES = "Give a column of items and one for each level of categories, or child and parent."
_MOST_ROWS = limits.Limit(1_000_000, "rows", "List only the items that are in the data.")
_MOST_LEVELS = limits.Limit(30, "columns or levels", _SHAPES)


@dataclass(frozen=True)
class Taxonomy:
    levels: tuple[str, ...]  # narrowest first
    paths: dict[str, Categories]  # of items and of categories, by `name_key`
    notices: tuple[str, ...] = ()

    def path(self, name: str) -> Categories:
        return self.paths.get(name_key(name), ("",) * len(self.levels))


def name_key(name: str) -> str:
    """Two files seldom agree on letter case and spacing."""
    return " ".join(folded([name], False)[0].split())


def read_taxonomy(source: Any, items: Iterable[str], chosen: Sequence[str] = ()) -> Taxonomy:
    """`items` tell which column names them; `chosen` are the columns to take as levels."""
    known = set(map(name_key, items))
    try:
        columns = _columns(source, known)
    except InputError as error:
        raise InputError(f"The taxonomy could not be read. {error}") from None
    found = {title: len(known.intersection(map(name_key, columns[title]))) for title in columns}
    if not any(found.values()):
        raise InputError(
            f"The taxonomy names none of the items, such as {quoted(sorted(known))}. "
            "Spell them as the data does, or choose another file."
        )
    names = columns.pop(max(found, key=lambda title: (found[title], len(set(columns[title])))))
    columns = _without_steps(columns)
    levels = columns
    if chosen or len(columns) > 1:
        # A column of codes or descriptions names the items again, and groups nothing.
        grouping = {title: cells for title, cells in columns.items() if _groups(cells, names)}
        levels = nested(columns if chosen else grouping or columns, chosen)
    if not levels:
        raise InputError(f"The taxonomy has items but no categories. {_SHAPES}")
    taxonomy = (
        _from_levels(names, levels)
        if len(levels) > 1
        else _from_pairs(names, *next(iter(levels.items())))
    )
    if not _has_siblings(names, levels):
        raise InputError(
            f"The taxonomy puts no two items in one category. {_SHAPES} "
            "Repeat a category on the row of each of its items."
        )
    if chosen or not (unused := [title for title in columns if title not in levels]):
        return taxonomy
    notice = (
        f"Left out {counted(len(unused), 'column')} of the taxonomy: {quoted(unused, 8)}. "
        "Set taxonomy_columns to choose its levels."
    )
    return replace(taxonomy, notices=(*taxonomy.notices, notice))


def _columns(source: Any, known: Collection[str]) -> dict[str, list[str]]:
    settings, notes = ReadSettings(header=False), ReadingLog()
    cells = read_cells(source, settings, notes)
    table, whole = (find_table(cells, replace(settings, skip_rows=n), notes) for n in (None, 0))
    above = whole.rows[: len(whole) - len(table)].texts()
    if any(name_key(cell) in known for row in above for cell in row):
        table = whole  # what stood above a blank row was no title
    _MOST_ROWS.check(len(table), "The taxonomy")
    _MOST_LEVELS.check(int(table.rows.widths.max()), "The taxonomy")
    if not table.has_header:
        width = int(table.rows.widths.max())
        table = Table(table.rows, [""] * width, has_header=False)
        first = table.rows[:1].texts()[0]
        uses = Counter(name_key(cell) for row in table.rows.texts() for cell in row)
        # Every cell is text, so titles show only by being no item and never recurring.
        if all(uses[key] == 1 and key not in known for key in map(name_key, first) if key):
            table = Table(table.rows[1:], first + [""] * (width - len(first)), has_header=True)
    is_text = (column for column in table.columns if column.is_whole or not column.is_numeric)
    return {column.name: _spelled_alike(column) for column in is_text if column.distinct}


def _spelled_alike(column: Column) -> list[str]:
    """A column's cells, each in the commonest spelling of its name."""
    keys = list(map(name_key, column.values))
    by_use = sorted(zip(column.counts.tolist(), column.values, keys, strict=True))
    spelling = {key: value for _, value, key in by_use}
    return [spelling[keys[code]] for code in column.codes.tolist()]


def _without_steps(columns: dict[str, list[str]]) -> dict[str, list[str]]:
    """Give a column to each step of a path that is written in one cell."""
    split: dict[str, list[str]] = {}
    for title, cells in columns.items():
        stepped = (cell for cell in cells if _STEP.search(_TAG.sub("", cell)))
        if 2 * len(list(stepped)) < sum(map(bool, cells)):
            split[title] = cells
            continue
        paths = [[step.strip() for step in _STEP.split(cell)] for cell in cells]
        _MOST_LEVELS.check(depth := max(map(len, paths)), "The taxonomy")
        for step in reversed(range(depth)):
            split[f"level {step + 1}"] = ["".join(path[step : step + 1]) for path in paths]
    return split


def _groups(cells: Sequence[str], names: Sequence[str]) -> bool:
    pairs = {(cell, name) for cell, name in zip(cells, names, strict=True) if cell}
    return len({cell for cell, _ in pairs}) < 0.9 * len(pairs)


def _has_siblings(names: Sequence[str], levels: dict[str, list[str]]) -> bool:
    """A column of codes, a list under each category and an outline all lack them."""
    pairs = {(title, *pair) for title in levels for pair in zip(levels[title], names, strict=True)}
    members = Counter((title, category) for title, category, name in pairs if category and name)
    return max(members.values(), default=0) > 1


def _from_levels(names: Sequence[str], levels: dict[str, list[str]]) -> Taxonomy:
    paths, notices = _one_each(zip(names, zip(*levels.values(), strict=True), strict=True))
    for path in sorted(set(paths.values())):
        for place, category in enumerate(path):
            paths.setdefault(name_key(category), ("",) * place + path[place:])
    paths.pop("", None)
    return Taxonomy(tuple(levels), paths, tuple(notices))


def _from_pairs(children: Sequence[str], title: str, parents: Sequence[str]) -> Taxonomy:
    """Levels count from the top. An item that is a category too belongs to that category."""
    pairs = list(zip(children, parents, strict=True))
    links = ((one, (parent,)) for one, parent in pairs if name_key(one) != name_key(parent))
    parent_of, notices = _one_each(links)
    categories = {name_key(parent): parent for parent in sorted(set(parents) - {""})}
    lines = {}
    for key in sorted({*parent_of, *categories}):
        line, at = [categories[key]] if key in categories else [], key
        while at in parent_of:
            at = name_key(parent_of[at][0])
            if categories[at] in line:
                raise InputError(
                    f"The taxonomy goes round in a circle: “{categories[at]}” is a kind of "
                    "itself. Remove one of those pairs, or give each level its own column."
                )
            line.append(categories[at])
            _MOST_LEVELS.check(len(line), "The taxonomy")
        lines[key] = tuple(line)
    depth = max(map(len, lines.values()))
    levels = [title] if depth == 1 else [f"level {depth - place}" for place in range(depth)]
    paths = {key: ("",) * (depth - len(line)) + line for key, line in lines.items()}
    return Taxonomy(tuple(levels), paths, tuple(notices))


def _one_each(places: Iterable[tuple[str, Categories]]) -> tuple[dict[str, Categories], list[str]]:
    """Of the places given to a name, the commonest, and then the first in code-point order."""
    given: dict[str, Counter[Categories]] = defaultdict(Counter)
    for name, path in places:
        if name and any(path):
            given[name_key(name)][path] += 1
    chosen = {key: max(sorted(paths), key=paths.__getitem__) for key, paths in given.items()}
    torn = sorted(key for key, paths in given.items() if len(paths) > 1)
    if not torn:
        return chosen, []
    kept = next(filter(None, chosen[torn[0]]))
    return chosen, [
        f"The taxonomy gives {counted(len(torn), 'name')} more than one place, and each keeps "
        f"one: “{torn[0]}” is under “{kept}”."
    ]
