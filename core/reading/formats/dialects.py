"""The syntax that mining tools add to delimited text: SPMF's, Orange's, and quoted names."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from ...ground.errors import InputError
from ...ground.phrases import quoted
from .. import limits
from ..cells import Cells
from ..log import ReadingLog
from .streams import whole_lines
from .tokenizer import tokenize

_SAMPLE_LINES = 100
_SPMF_REMARK = re.compile(rb"^[@#%].*\n?", re.MULTILINE)
_SPMF_NAME = re.compile(rb"^@ITEM=(\d+)=(.*)", re.MULTILINE)
_SPMF_HEADER = re.compile(r"@(?:CONVERTED_FROM_\w+|ITEM=\d+=)")
_SPMF_UTILITIES = re.compile(r"([\d ]+):[-\d. ]+:([-\d. ]+)")
_SPMF_SEQUENCE = re.compile(r"(?:(?:<\d+> )?(?:\d+ )+-1 )+-2")
_SPMF_EXTRAS = re.compile(rb":.*|<\d+>|-[12]\b")

_ORANGE_NOMINAL = {"d", "discrete", "categorical"}
_ORANGE_TYPES = _ORANGE_NOMINAL | {"c", "continuous", "numeric", "s", "string", "text", "t", "time"}
_ORANGE_UNUSED = {"i", "ignore", "w", "weight"}
_ORANGE_ROLES = _ORANGE_UNUSED | {"c", "class", "m", "meta"}
_ORANGE_TITLE = re.compile(r"([cmiw]?)([CDST]?)(?<=\w)#(.+)")

_SINGLY_QUOTED = re.compile(r"(?<![^\s,;|])'((?:[^'\n]|'(?![\s,;|]|$))*)'", re.MULTILINE)
_ONLY_SEPARATORS = re.compile(r"[\s,;|]*")


def is_spmf(head: str) -> bool:
    lines = list(map(str.strip, head.split("\n", _SAMPLE_LINES)[:-1] or [head]))
    if any(map(_SPMF_HEADER.match, lines)):
        return True
    lines = [line for line in lines if line and line[0] not in "@#%"]
    if lines and all(map(_SPMF_SEQUENCE.fullmatch, lines)):
        return True
    sizes = []
    for line in lines:  # a utility for each item, and so not a time of day
        if not (parts := _SPMF_UTILITIES.fullmatch(line)):
            return False
        sizes.append([len(part.split()) for part in parts.groups()])
    return all(a == b for a, b in sizes) and any(a > 1 for a, _ in sizes)


def read_spmf(blocks: Iterable[bytes], notes: ReadingLog) -> Cells:
    names: dict[str, str] = {}
    extras = 0

    def items_only() -> Iterator[bytes]:
        nonlocal extras
        for lines in whole_lines(blocks):
            names.update((n.decode(), name.decode()) for n, name in _SPMF_NAME.findall(lines))
            lines, count = _SPMF_EXTRAS.subn(b"", _SPMF_REMARK.sub(b"", lines))
            extras += count
            yield lines

    cells = tokenize(items_only(), " ")
    if extras:
        notes.say("Took each line's items as one basket, without SPMF's utilities or their order.")
    texts = (names.get(text, text) for text in cells.texts.take(np.arange(len(cells.texts))))
    return Cells.from_codes(texts, cells.codes, cells.offsets, layout="basket")


def has_single_quotes(head: str) -> bool:
    """Whether every cell is in single quotes, as in `'tea','salt, fine'`."""
    if not head.lstrip().startswith("'"):
        return False
    lines = head.rpartition("\n")[0] or head
    rest, count = _SINGLY_QUOTED.subn("", lines)
    return count > 1 and bool(_ONLY_SEPARATORS.fullmatch(rest))


def doubly_quoted(text: str) -> str:
    return _SINGLY_QUOTED.sub(lambda cell: '"' + cell[1].replace('"', '""') + '"', text)


def without_orange_header(cells: Cells, notes: ReadingLog) -> Cells:
    """Orange declares types and roles in two rows below the titles, or before each, as `cD#sex`."""
    top = [cells.row(row) for row in range(min(len(cells), 3))]
    marked = [_ORANGE_TITLE.fullmatch(title) for title in top[0]] if top else []
    if len(top) == 3 and _are_types_and_roles(*top):
        titles, kinds, roles = (row + [""] * (len(top[0]) - len(row)) for row in top)
        is_nominal = [kind in _ORANGE_NOMINAL or " " in kind for kind in kinds]
        is_unused = [not _ORANGE_UNUSED.isdisjoint(role.split()) for role in roles]
        above = 3
    elif len(marked) > 1 and all(marked):
        roles, kinds, titles = map(list, zip(*(one.groups() for one in marked if one), strict=True))
        is_nominal = [kind == "D" for kind in kinds]
        is_unused = [role in _ORANGE_UNUSED for role in roles]
        above = 1
    else:
        return cells

    notes.format = "Orange"
    if np.diff(cells.offsets).max() > len(titles):
        raise InputError("A row of the Orange file has more cells than there are titles.")
    if unused := np.compress(is_unused, titles).tolist():
        notes.say(f"Left out what Orange marks as ignored or as a weight: {quoted(unused)}.")
    used = np.flatnonzero(np.logical_not(is_unused))
    limits.GRID_CELLS.check(len(cells) * len(used))
    grid = cells.grid(np.arange(above, len(cells)), used)
    texts = ["" if text == "?" else text for text in cells.texts.take(np.arange(len(cells.texts)))]
    body = Cells.from_codes(texts, grid.ravel(), np.arange(len(grid) + 1) * len(used))
    nominal = frozenset(np.compress(is_nominal, titles).tolist())
    return replace(body, titles=tuple(titles[place] for place in used), nominal=nominal)


def _are_types_and_roles(titles: list[str], kinds: list[str], roles: list[str]) -> bool:
    """A type may also list the column's values, and a role may be `key=value`."""
    words = {word for role in roles for word in role.split() if "=" not in word}
    named = [kind for kind in kinds if " " not in kind]
    is_declared = named and _ORANGE_TYPES.issuperset(named) and words <= _ORANGE_ROLES
    # A table of letters, such as mushrooms' codes, could pass with c and s alone.
    is_plain = not all(roles) or len(roles) < len(titles) or max(map(len, kinds + roles)) > 1
    return bool(is_declared) and len(kinds) == len(titles) >= len(roles) and is_plain
