"""JSON and JSON Lines."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ...ground.errors import InputError
from .. import limits
from ..cells import Cells
from .records import from_document, from_records
from .streams import lines_of, whole

# A basket may open with a bracket too, as in `{gift} box` or `[0,10)`.
JSON = re.compile(
    r"""(?>(?:\s|//.*+|```.*+)*)
    (?: \{\s*["}] | \{\s*'[^'\n]*':
      | \[\s*[\[{"\]] | \[\s*\Z | \[[-\d\s,.]*\][ \t]*(?:[\r\n]|\Z) )""",
    re.VERBOSE,
)
# Numbers stay as written, so that long ids keep their digits.
_DECODER = json.JSONDecoder(parse_int=str, parse_constant=lambda _: None)
_WORTH_ARROW = 1 << 19  # bytes; Python reads fewer before Arrow is imported
_SPACE = re.compile(r"\s*")
_TWO_LINES = re.compile(r"\s*[\[{][^\r\n]*[\]}][ \t]*[\r\n]\s*[\[{]")


def read_json(blocks: Callable[[], Iterable[bytes]], head: str, size: int) -> Cells:
    """`blocks` gives the text from its start, each time that it is called."""
    if not _TWO_LINES.match(head):
        values = list(_values(whole(blocks()).decode(), 1))
        return from_document(values[0] if len(values) == 1 else values)
    if size > _WORTH_ARROW:
        from .json_lines import read_regular_lines

        if cells := read_regular_lines(blocks()):
            return cells
    lines = lines_of(blocks())
    return from_records(value for number, line in lines for value in _values(line, number))


def _values(text: str, first_line: int) -> Iterator[Any]:
    """The JSON values that follow one another in a text."""
    at = 0
    try:
        while (space := _SPACE.match(text, at)) and space.end() < len(text):
            value, at = _DECODER.raw_decode(text, space.end())
            if not isinstance(value, dict | list):
                raise json.JSONDecodeError("Expecting an object or an array", text, space.end())
            yield value
    except json.JSONDecodeError as error:
        line, cause = first_line + error.lineno - 1, error.msg.removesuffix(" at")
        raise InputError(
            f"Line {line:,} is not valid JSON: {cause} at column {error.colno:,}. Correct it; "
            "if the file is cut off, export it again."
        ) from None
    except RecursionError:
        limits.DEPTH.check(limits.DEPTH.most + 1)
