"""Weka's ARFF, dense or sparse."""

import re
from collections.abc import Iterable, Iterator

from ...ground.errors import InputError
from .. import limits
from ..cells import Cells
from ..lists import QUOTED_TEXT
from .streams import lines_of

_ATTRIBUTE = re.compile(rf"@attribute\s+({QUOTED_TEXT}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
_VALUE = re.compile(rf"""\s*+((?:\d+\s+)?(?:{QUOTED_TEXT})|(?!['"])[^,%}}]*+)\s*+(,|}}|%|$)""")
_NEEDS_PARSING = re.compile(r"""['"%{]""")
_WEIGHT = re.compile(r",\s*\{[\d.\s]+\}$")
_ESCAPE = re.compile(r"\\(.)")


def read_arff(blocks: Iterable[bytes]) -> Cells:
    lines = ((number, line) for number, line in lines_of(blocks) if not line.startswith("%"))
    titles: list[str] = []
    omitted: list[str] = []
    for number, line in lines:
        if line.lower().startswith("@data"):
            return Cells.from_rows(_rows(lines, omitted), titles=tuple(titles))
        if (match := _ATTRIBUTE.match(line)) and not match[2].lower().startswith("relational"):
            titles.append(_unquoted(match[1]))
            omitted.append(_zero(match[2], number))
            limits.COLUMNS.check(len(titles))
        elif not line.lower().startswith("@relation"):
            raise _malformed(number, "it does not declare a plain attribute")
    raise InputError("The ARFF file has no @data line, so it seems cut off. Export it again.")


def _zero(declared: str, number: int) -> str:
    """What a sparse row means by leaving an attribute out: 0, or its first value."""
    if not declared.startswith("{"):
        return "" if declared.lower().startswith(("string", "date")) else "0"
    values = _values(declared[1:], number)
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
        elif _NEEDS_PARSING.search(line):
            row = list(map(_unquoted, _values(_WEIGHT.sub("", line), number)))
        else:
            row = line.split("," if "," in line else "\t")
            row = ["" if value.strip() == "?" else value for value in row]
        if len(row) != len(omitted):
            raise _malformed(number, f"it has {len(row)} values for {len(omitted)} attributes")
        yield row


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
