"""A table as Arrow batches. They are made from buffers, since `pyarrow.array` imports pandas."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import pyarrow as pa
from pyarrow import compute

from ..compiled.kernels import in_threads, spans
from ..data.cell_text import as_member
from ..data.itemsets import JOINER, lengths
from .table import Column, Table

_CELLS_PER_BATCH = 1 << 19


def batches(
    table: Table, keep_lists: bool, finish: Callable[[pa.RecordBatch], object] = lambda batch: batch
) -> Iterator:
    """At least one batch, each passed through `finish`. Lists become text unless they are kept."""
    readers = [_reader(column, keep_lists) for column in table.columns.values()]

    def make(part: slice) -> object:
        arrays = [read(part) for read in readers]
        return finish(pa.RecordBatch.from_arrays(arrays, list(table.columns)))

    parts = spans(table.row_count, _CELLS_PER_BATCH // len(readers))
    return in_threads(make, parts, "Writing the file")


def _reader(column: Column, keep_lists: bool) -> Callable[[slice], pa.Array]:
    if column.names is None:
        return lambda part: _numbers(column.read(part))
    if column.read(slice(0, 0)).ndim == 1:
        texts = _texts(column.names)
        return lambda part: texts.take(_numbers(column.read(part)))
    names = _texts(column.names if keep_lists else list(map(as_member, column.names)))

    def read(part: slice) -> pa.Array:
        codes = column.read(part)
        offsets = _numbers(np.append(0, lengths(codes).cumsum()).astype(np.int32))
        lists = pa.ListArray.from_arrays(offsets, names.take(_numbers(codes[codes >= 0])))
        return lists if keep_lists else compute.binary_join(lists, _texts([JOINER])[0])

    return read


def _numbers(values: np.ndarray) -> pa.Array:
    values = np.ascontiguousarray(values, np.int8 if values.dtype == bool else None)
    kind = pa.from_numpy_dtype(values.dtype)
    return pa.Array.from_buffers(kind, len(values), [None, pa.py_buffer(values)])


def _texts(texts: Sequence[str]) -> pa.Array:
    encoded = [text.encode(errors="replace") for text in texts]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    return pa.StringArray.from_buffers(
        len(encoded), pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))
    )
