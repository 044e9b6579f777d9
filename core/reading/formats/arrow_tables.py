"""Arrow's tables, and so Parquet files and the frames of polars, DuckDB and their like."""

from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import IO, Any

import numpy as np
import pyarrow as pa
from pyarrow import compute, types

from ...compiled.kernels import in_threads
from ...data.transactions import TEXT_END
from ...ground.errors import AtlasError, InputError
from .. import limits
from ..cells import Cells, Texts, column_texts
from .fields import Field, from_fields
from .records import columns_of

Columns = Iterable[tuple[str, Any]]  # titles with their Arrow arrays
_TEXT = pa.large_string()


def read_parquet(file: IO[bytes]) -> Cells:
    from pyarrow import parquet

    try:
        facts = parquet.read_metadata(file)
        groups = [facts.row_group(index) for index in range(facts.num_row_groups)]
        chunks = [group.column(index) for group in groups for index in range(group.num_columns)]
        limits.ROWS.check(facts.num_rows)
        limits.GRID_CELLS.check(sum(chunk.num_values for chunk in chunks))
        limits.BYTES.check(sum(chunk.total_uncompressed_size for chunk in chunks))
        # As dictionaries, repeated texts stay as small in memory as they are in the file.
        paths = [column.path for column in facts.schema]
        table = parquet.ParquetFile(file, read_dictionary=paths).read()
        table.validate(full=True)
        return from_table(table)
    except AtlasError:
        raise
    except (pa.ArrowException, OSError, ValueError, KeyError, TypeError, OverflowError) as error:
        cause = str(error).partition("\n")[0][:200]
        raise InputError(
            f"The Parquet file is cut off or damaged ({cause}). Export or copy it again."
        ) from None


def from_stream(source: Any) -> Cells | list[Any]:
    """The cells of a frame that offers Arrow's interface, or the values of a single column."""
    try:
        values = pa.chunked_array(source if hasattr(source, "__arrow_c_stream__") else [source])
    except pa.ArrowException as error:
        raise InputError(
            f"Arrow cannot take the frame ({error}). Cast its columns to text or usual numbers."
        ) from None
    if not types.is_struct(values.type):
        return values.to_pylist()
    return from_table(
        source if isinstance(source, pa.Table) else pa.Table.from_struct_array(values)
    )


def from_table(table: pa.Table) -> Cells:
    """A frame that pandas saved gets its index in front, unless that only numbers the rows."""
    saved = table.schema.pandas_metadata or {}
    columns = list(zip(map(str.strip, table.column_names), table.columns, strict=True))
    index = []
    for level in saved.get("index_columns", ()):
        if isinstance(level, dict) and level["name"] is not None:
            labels = level["start"] + level["step"] * np.arange(len(table))
            index.append((str(level["name"]), pa.array(labels)))
        elif level in table.column_names:
            title, labels = columns.pop([title for title, _ in columns].index(level.strip()))
            if not title.startswith("__index_level_"):
                index.append((title, labels))
            elif not types.is_integer(labels.type):
                index.append(("", labels))
    kinds = {column["name"]: column["pandas_type"] for column in saved.get("columns", ())}
    nominal = {title for title, kind in kinds.items() if kind == "categorical"}
    return from_columns([*index, *columns], nominal)


def from_columns(columns: Columns, nominal: set[str]) -> Cells:
    return from_fields(*_fields(columns, nominal))


def from_lists(lists: pa.ChunkedArray) -> Cells | None:
    """A row for each list, like the lines of a CSV file. None if the lists hold objects."""
    texts, fields = _fields([("", lists)], set())
    match fields:
        case [Field("", codes, np.ndarray() as offsets)]:
            return Cells(texts, codes, offsets)
    return None


def _fields(columns: Columns, nominal: set[str]) -> tuple[Texts, list[Field]]:
    leaves = [leaf for title, values in columns for leaf in _leaves(title, values, None, 1)]
    limits.COLUMNS.check(len(leaves))
    limits.GRID_CELLS.check(sum(len(values) for _, values, _ in leaves))
    coded = list(in_threads(_coded, [values for _, values, _ in leaves], "Reading the columns"))
    texts, recode = _merged([distinct for distinct, _ in coded])
    fields, start = [], 0
    for (title, _, offsets), (distinct, codes) in zip(leaves, coded, strict=True):
        own = np.append(recode[start : start + len(distinct)], np.int32(0))
        fields.append(Field(title, own.take(codes), offsets, title in nominal))
        start += len(distinct)
    return texts, fields


def _leaves(
    title: str, values: Any, offsets: np.ndarray | None, depth: int
) -> Iterator[tuple[str, Any, np.ndarray | None]]:
    """The plain values under a column by path, with each record's place among them in a list."""
    limits.DEPTH.check(depth)
    values = values if isinstance(values, pa.ChunkedArray) else pa.chunked_array([values])
    kind = values.type
    if types.is_struct(kind):
        for child, part in zip(kind, values.flatten(), strict=True):
            yield from _leaves(f"{title}.{child.name.strip()}", part, offsets, depth + 1)
    elif types.is_map(kind):  # its keys name columns, as an object's do in JSON
        records = ({title: dict(pairs or ())} for pairs in values.to_pylist())
        for path, part in columns_of(records).items():
            yield from _leaves(path, pa.array(part), offsets, depth + 1)
    elif hasattr(kind, "value_field"):
        sizes = compute.list_value_length(values).fill_null(0).to_numpy()
        ends = np.append(0, np.cumsum(sizes, dtype=np.int64))
        inner = ends if offsets is None else ends[offsets]
        yield from _leaves(title, compute.list_flatten(values), inner, depth + 1)
    else:
        yield title, values, offsets


def _coded(values: Any) -> tuple[pa.Array, np.ndarray]:
    """A column's distinct texts, and each cell's place among them; -1 where it is missing."""
    if isinstance(values.type, pa.BaseExtensionType):  # such as a UUID or a period
        values = pa.array(column_texts(values.to_pandas().tolist()), _TEXT)
    elif types.is_string_view(values.type) or types.is_null(values.type):
        values = values.cast(_TEXT)
    elif types.is_float16(values.type):
        values = values.cast(pa.float32())
    encoded = values if types.is_dictionary(values.type) else compute.dictionary_encode(values)
    if isinstance(encoded, pa.ChunkedArray):
        if types.is_string_view(encoded.type.value_type):
            encoded = encoded.cast(pa.dictionary(pa.int32(), _TEXT))
        encoded = encoded.combine_chunks()
    codes = encoded.indices.cast(pa.int32())
    codes = codes.fill_null(-1) if codes.null_count else codes
    return _as_texts(encoded.dictionary), codes.to_numpy()


def _as_texts(values: pa.Array) -> pa.Array:
    """`column_texts`, but left to Arrow for the types that come with many distinct values."""
    kind = values.type
    if types.is_integer(kind) or kind in (_TEXT, pa.string(), pa.date32()):
        return values.cast(_TEXT)
    if types.is_timestamp(kind):
        texts = values.cast(pa.timestamp(kind.unit)).cast(_TEXT)  # in UTC, if there is a zone
        needless, mark = (r"(\.0+)?$", "Z") if kind.tz else (r"( 00:00:00)?(\.0+)?$", "")
        return compute.replace_substring_regex(texts, needless, mark, max_replacements=1)
    # As Python's floats, short ones would get false digits.
    listed = values.to_numpy(False) if types.is_float32(kind) else values.to_pylist()
    return pa.array(column_texts(listed), _TEXT)


def _merged(parts: list[pa.Array]) -> tuple[Texts, np.ndarray]:
    """The distinct trimmed texts of all columns, and the code of each of the parts' texts."""
    every = pa.concat_arrays([pa.array([""], _TEXT), *parts]).fill_null("")
    letters, bounds, codes = _distinct(compute.utf8_trim_whitespace(every))
    packed = np.insert(letters, bounds[1:], TEXT_END[0])
    return Texts(packed, bounds + np.arange(len(bounds))), codes[1:]


def merged_texts(parts: list[Texts]) -> tuple[Texts, list[np.ndarray]]:
    """The distinct texts of several files, and for each file the new codes of its own."""
    buffers = ([None, pa.py_buffer(part.bounds), pa.py_buffer(part.packed)] for part in parts)
    arrays = map(pa.Array.from_buffers, repeat(pa.large_binary()), map(len, parts), buffers)
    packed, bounds, codes = _distinct(pa.concat_arrays(list(arrays)))
    return Texts(packed.copy(), bounds.copy()), np.split(codes, np.cumsum([*map(len, parts)])[:-1])


def _distinct(texts: pa.Array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The distinct texts' bytes and bounds, in order of appearance, and each text's code."""
    encoded = texts.dictionary_encode()
    _, offsets, letters = encoded.dictionary.buffers()
    bounds = np.frombuffer(offsets, np.int64, len(encoded.dictionary) + 1)
    return np.frombuffer(letters, np.uint8, bounds[-1]), bounds, encoded.indices.to_numpy()
