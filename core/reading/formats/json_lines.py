"""Large JSON Lines files whose lines are all alike, which Arrow parses many times faster."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain

import pyarrow as pa
from pyarrow import json as arrow_json

from .. import limits
from ..cells import Cells
from .arrow_tables import from_lists, from_table
from .streams import whole_lines

_SAMPLE_LINES = 1_000
_PART_BYTES = 16 * limits.MB


def read_regular_lines(blocks: Iterable[bytes]) -> Cells | None:
    """None unless every line has the fields and types that the first lines show."""
    parts = _parts(blocks)
    first = next(parts)
    parts = chain([first], parts)
    if are_lists := first.lstrip().startswith(b"["):
        parts = (b'{"":' + part.strip().replace(b"\n", b'}\n{"":') + b"}" for part in parts)
    try:
        lines = filter(bytes.strip, first.split(b"\n", _SAMPLE_LINES)[:_SAMPLE_LINES])
        kind = pa.array(list(map(json.loads, lines))).type
        # With a schema, Arrow neither turns text into dates nor follows nesting without end.
        schema = pa.schema([("", kind)] if are_lists else list(kind))
        options = arrow_json.ParseOptions(schema, unexpected_field_behavior="error")
        tables, count = [], 0
        for part in parts:
            tables.append(arrow_json.read_json(pa.BufferReader(part), parse_options=options))
            count += len(tables[-1])
            limits.GRID_CELLS.check(count * len(schema))
    except (pa.ArrowException, json.JSONDecodeError, RecursionError, OverflowError, TypeError):
        return None
    table = pa.concat_tables(tables)
    return from_lists(table[0]) if are_lists else from_table(table)


def _parts(blocks: Iterable[bytes]) -> Iterator[bytes]:
    waiting = bytearray()
    for lines in whole_lines(blocks):
        waiting += lines
        if len(waiting) >= _PART_BYTES:
            yield bytes(waiting)
            waiting.clear()
    if waiting.strip():
        yield bytes(waiting)
