"""Weka's ARFF, dense or sparse."""

import re
from collections.abc import Iterable, Iterator

from ...ground.errors import InputError
from .. import limits
from ..cells import Cells
from ..lists import QUOTED_TEXT
from .streams import HEAD, lines_of

_COMMENTS = r"(?>(?:\s|%.*+)*)"
_START = re.compile(rf"{_COMMENTS}@(?:relation|attribute)\s", re.IGNORECASE)
_WORD = re.compile(rf"{QUOTED_TEXT}|%.*|[^\s,]+")
_ATTRIBUTE = re.compile(rf"@attribute\s+({QUOTED_TEXT}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
_VALUE = re.compile(rf"""\s*+((?:\d+\s+)?(?:{QUOTED_TEXT})|(?!['"])[^,%}}]*+)\s*+(,|}}|%|$)""")
_NEEDS_PARSING = re.compile(r"""['"%{]""")
_WEIGHT = re.compile(r",\s*\{[\d.\s]+\}$")
_ESCAPE = re.compile(r"\\(.)")


def is_arff(head: str) -> bool:
    """A description can be so long that the head holds little else."""
    comments = re.match(_COMMENTS, head)
    is_all_comment = comments and "%" in comments[0] and len(comments[0].encode()) > HEAD - 16
    return bool(is_all_comment or _START.match(head))


def read_arff(blocks: Iterable[bytes]) -> Cells:
    lines = ((number, line) for number, line in lines_of(blocks) if not line.startswith("%"))
    titles: list[str] = []
    omitted: list[str] = []
    nominal: set[str] = set()
    for number, line in lines:
        if line.lower().startswith("@data"):
            return Cells.from_rows(
                _rows(lines, omitted), titles=tuple(titles), nominal=frozenset(nominal)
            )
        if (match := _ATTRIBUTE.match(line)) and not match[2].lower().startswith("relational"):
            titles.append(_unquoted(match[1]))
            omitted.append(_zero(match[2], number))
            if match[2].lower().startswith(("{", "string")):
                nominal.add(titles[-1])
            limits.COLUMNS.check(len(titles))
        elif not line.lower().startswith("@relation"):
            raise _malformed(number, "it does not declare a plain attribute")
    raise InputError("The ARFF file has no @data line, so it seems cut off. Export it again.")


def _zero(declared: str, number: int) -> str:
    """What a sparse row means by leaving an attribute out: 0, or its first value."""
    if not declared.startswith("{"):
        return "" if declared.lower().startswith(("string", "date")) else "0"
    values = _values(declared[1:], number) if "," in declared else _WORD.findall(declared[1:-1])
    return _unquoted(values[0]) if len(values) > 1 else ""  # the only value can only mean "yes"


def _rows(lines: Iterator[tuple[int, str]], omitted: list[str]) -> Iterator[list[str]]:
    for number, line in lines:
        if line.startswith("{"):
            row = omitted.copy()
            for entry in filter(None, _values(line[1:], number, closed=True)):
                place, *value = entry.split(None, 1)
                if not (value and place.isdecimal() and float(place) < len(row)):
                    raise _malformed(number, f"“{entry[:40]}” is not a valid index and a value")
                row[int(place)] = _unquoted(value[0])
        else:
            row = _dense_row(line, number, len(omitted))
        if len(row) != len(omitted):
            raise _malformed(number, f"it has {len(row)} values for {len(omitted)} attributes")
        yield row


def _dense_row(line: str, number: int, width: int) -> list[str]:
    """Weka divides values at spaces too, but other programs leave spaces in values unquoted."""
    if not _NEEDS_PARSING.search(line):
        values = line.split("," if "," in line else "\t")
        if len(values) == width:
            return ["" if value.strip() == "?" else value for value in values]
    line = _WEIGHT.sub("", line)
    words = [word for word in _WORD.findall(line) if not word.startswith("%")]
    if len(words) != width or any(word[0] in "'\"" and word[0] != word[-1] for word in words):
        words = _values(line, number)
        if len(words) == width + 1 and not words[-1]:  # a trailing comma
            words.pop()
    return list(map(_unquoted, words))


def _values(text: str, number: int, closed: bool = False) -> list[str]:
    """The values up to a brace, a comment or the line's end, still in their quotes."""
    values, at = [], 0
    while match := _VALUE.match(text, at):
        values.append(match[1].strip())
        if match[2] != ",":
            if closed and match[2] != "}":
                break
            return values
        at = match.end()
    raise _malformed(number, "a quotation mark or a brace is not closed")


def _unquoted(value: str) -> str:
    if value.startswith(("'", '"')):
        return _ESCAPE.sub(lambda m: " " if m[1] in "nrt" else m[1], value[1:-1]).strip()
    return "" if value == "?" else value


def _malformed(number: int, cause: str) -> InputError:
    return InputError(
        f"Line {number:,} is not valid ARFF: {cause}. Correct it, or export the file again."
    )
