"""Several items in one cell: `a, b`, `a|b`, `['a', 'b']` or `{a,b}`."""

import ast
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from itertools import groupby
from operator import itemgetter

import numpy as np

from .arrays import gather_runs
from .cells import Cells
from .kinds import NO, NO_VALUE
from .settings import LIST_SEPARATORS, mark_of

_SAMPLE = 100
_BRACKETED = re.compile(r"\[.*\]|\{.*\}|c?\(\s*['\"].*\)", re.DOTALL)
_QUOTED_LIST = re.compile(r"(?:\[\s*\{|\[|\{|c?\()\s*['\"]")
QUOTED_TEXT = r"""'(?>(?:[^'\\]++|\\.)*)'|"(?>(?:[^"\\]++|\\.)*)\""""
_OBJECTS = re.compile(rf"\[?\s*\{{\s*(?:{QUOTED_TEXT})\s*:")
_FIELD = re.compile(rf"({QUOTED_TEXT})(?:\s*:\s*(?:({QUOTED_TEXT})|([\w.+-]+)))?|(\}})")
_ABSENT = (NO | NO_VALUE) - {""}
_PLAIN_ENDS = ('[""]', "['']")
_QUANTITY = re.compile(r"^\d{1,3}\s?[x×]\s(?!\d)|(?<!\d)\s[x×]\s?\d{1,3}$")
_NUMBERS = re.compile(r"\d+(?: \d+)*")


def split_lists(cells: Cells, text_codes: np.ndarray, separator: str) -> Cells:
    """A row of members for each of some texts of `cells`. Its texts are those members alone."""
    if cells.lists:
        sizes = np.diff(cells.lists.offsets)[text_codes]
        if np.array_equal(sizes > 0, text_codes > 0):
            members = gather_runs(cells.lists.codes, cells.lists.offsets, text_codes)
            return Cells(cells.texts, members, np.append(0, np.cumsum(sizes))).compacted()
    return Cells.from_rows(split_list(text, separator) for text in cells.texts.take(text_codes))


def split_list(text: str, separator: str) -> list[str]:
    mark = mark_of(separator)
    quote = text[1:2]
    if mark in "," and text[:2] + text[-2:] in _PLAIN_ENDS and "\\" not in text:
        names = text[2:-2].split(f"{quote}, {quote}")  # as JSON and Python write most lists
        if text.count(quote) == 2 * len(names):
            return names
    if _OBJECTS.match(text):
        return _names_in_objects(text)
    if _BRACKETED.fullmatch(text):
        parts = _members(mark).findall(text[1 + text.startswith("c") : -1])
        return [_unescaped(string) if string else bare for string, bare in parts]
    return text.split(mark) if mark else [text]


def _names_in_objects(text: str) -> list[str]:
    """Of `[{"id": 7, "name": "tea"}]` each object's first text, and of `{"tea": 2}` the keys."""
    fields = _FIELD.findall(text)
    if text[0] == "{":
        present = (field for field in fields if field[0] and field[2].lower() not in _ABSENT)
        return ["=".join(map(_unescaped, filter(None, field[:2]))) for field in present]
    objects = (list(own) for is_end, own in groupby(fields, itemgetter(3)) if not is_end)
    return [next((_unescaped(f[1]) for f in own if f[1]), own[0][2]) for own in objects]


@cache
def _members(mark: str) -> re.Pattern[str]:
    other = f"[^{re.escape(mark or ',')}"
    return re.compile(rf"({QUOTED_TEXT})|({other}\s]{other}]*)")


def _unescaped(string: str) -> str:
    if "\\" in string:
        with suppress(SyntaxError, ValueError):
            # JSON writes rare characters as two UTF-16 halves, which Python leaves apart.
            return ast.literal_eval(string).encode("utf-16", "surrogatepass").decode("utf-16")
    return string[1:-1]


def without_quantities(names: list[str]) -> list[str]:
    """Turn "2 x tea" or "tea × 2" into "tea", if nearly all names are so and some then agree."""
    some = list(filter(None, names[:_SAMPLE]))
    if sum(map(bool, map(_QUANTITY.search, some))) < 0.9 * len(some):
        return names
    bare = [_QUANTITY.sub("", name, count=1) for name in names]
    return bare if len(set(bare)) < len(set(names)) else names


def list_separator(texts: Sequence[str], expected: bool = False) -> str | None:
    """What divides these cells, if they are lists. "" means that only brackets mark a list.

    Names hold commas too, so plain cells count as lists only if their parts mix freely or
    lists are `expected`.
    """
    joined = "".join(texts)
    if any(map(_QUOTED_LIST.match, texts)):
        return ""
    names = [name for name, mark in LIST_SEPARATORS.items() if name != "space" and mark in joined]
    name = max(names, key=lambda name: sum(mark_of(name) in text for text in texts), default=None)
    if name is None:
        numeric = " " in joined and all(_NUMBERS.fullmatch(text.strip("[]")) for text in texts)
        if not numeric:
            return "" if expected and texts and all(map(_BRACKETED.fullmatch, texts)) else None
        name = "space"
    lists = [[part.strip() for part in split_list(text, name)] for text in texts]
    return name if expected or mixes_freely(lists) else None


def mixes_freely(lists: Sequence[Sequence[str]]) -> bool:
    """Whether what leads one list follows in others: true of items, not of "Smith, John"."""
    several = [parts for parts in lists if len(parts) > 1]
    leaders = {parts[0] for parts in lists if parts}
    mixed = sum(not leaders.isdisjoint(parts[1:]) for parts in several)
    return len(several) >= 0.2 * len(lists) and mixed > 0.25 * len(several)
