"""Data that is given in Python. An object of an unknown kind is refused, and never iterated."""

import io
import sys
from collections.abc import Collection, Iterator, Mapping, Sequence, ValuesView
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from ...ground.errors import InputError, LimitError
from ..cells import Cells
from ..log import ReadingLog
from .records import from_document
from .tokenizer import tokenize

_MARK = "\x1f"
_BLOCK_ROWS = 1024


def from_object(source: Any, notes: ReadingLog) -> Cells | bytes:
    """The cells of a frame, a matrix or a list. A list of lines gives their text instead."""
    if _is_a(source, "pandas", "DataFrame"):
        from .frames import from_frame

        notes.format = "DataFrame"
        return from_frame(source)
    if _is_matrix(source):
        from .frames import from_matrix

        notes.format = "matrix"
        return from_matrix(source)
    if _is_a(source, "pandas", "Series"):
        source = source.astype(object).where(source.notna(), None).tolist()
    elif isinstance(source, np.ndarray) and source.ndim == 1:
        source = source.tolist()
    elif hasattr(source, "__arrow_c_stream__") or hasattr(source, "__arrow_c_array__"):
        from .arrow_tables import from_stream

        notes.format = "DataFrame"
        if isinstance(source := from_stream(source), Cells):
            return source
    notes.format = "list"
    if isinstance(source, Mapping):
        return from_document(source)
    is_list = isinstance(source, Sequence | Iterator | ValuesView | set | frozenset)
    if not is_list or isinstance(source, io.IOBase | bytes) or hasattr(source, "_fields"):
        raise InputError(
            f"Cannot read an object of type {type(source).__name__}. Give a path, a data frame, a "
            "matrix, or a list of baskets or of lines. Collect a lazy frame first."
        )
    return _from_list(list(source))


def is_frame(source: Any) -> bool:
    """Whether this is a table of pandas, polars, Arrow or their like, and not a single column."""
    return hasattr(source, "__arrow_c_stream__") and hasattr(source, "columns")


def _is_a(source: Any, module: str, name: str) -> bool:
    """`isinstance`, without importing a library that the caller does not use."""
    return module in sys.modules and isinstance(source, getattr(sys.modules[module], name))


def _is_matrix(source: Any) -> bool:
    if isinstance(source, np.ndarray) and source.dtype.names:
        return source.ndim == 1
    is_sparse = any(_is_a(source, "scipy.sparse", name) for name in ("sparray", "spmatrix"))
    return (is_sparse or isinstance(source, np.ndarray)) and source.ndim == 2


def _from_list(rows: list[Any]) -> Cells | bytes:
    kinds = set(map(type, rows))
    if kinds and all(issubclass(kind, Mapping) for kind in kinds):
        return from_document(rows)
    if any(issubclass(kind, str) for kind in kinds):
        lines = (row.rstrip("\r\n") for row in rows if row is not None and row == row)
        with suppress(AttributeError, TypeError, ValueError):  # a row that is no text
            return "\n".join([*lines, ""]).encode(errors="replace")
    elif not all(issubclass(kind, Collection) for kind in kinds):
        filled = [() if row is None or _is_nan(row) else row for row in rows]
        if all(isinstance(row, Collection) for row in filled):
            return _from_list(filled)
    elif bytes not in kinds:
        with suppress(TypeError):  # an item that is itself a list
            return _from_names(rows) or Cells.from_rows(rows, layout="basket")
    raise InputError(
        "Each basket must be a list, tuple or set of names or numbers, as in "
        "[['tea', 'milk'], ['tea']], or else each a line of text."
    )


def _is_nan(value: Any) -> bool:
    return isinstance(value, float) and value != value


def _from_names(baskets: list[Collection[Any]]) -> Cells | None:
    """Joining names and tokenizing them is faster than a dict. None if they are not plain text."""
    try:
        cells = tokenize(_blocks(baskets), _MARK, has_quotes=False)
    except (TypeError, LimitError):
        return None
    sizes = np.maximum(np.fromiter(map(len, baskets), int), 1)
    is_intact = np.array_equal(np.diff(cells.offsets), sizes)  # no name held a mark or line break
    return replace(cells, layout="basket") if is_intact else None


def _blocks(baskets: list[Collection[Any]]) -> Iterator[bytes]:
    for start in range(0, len(baskets), _BLOCK_ROWS):
        lines = [*map(_MARK.join, baskets[start : start + _BLOCK_ROWS]), ""]
        yield "\n".join(lines).encode(errors="replace")
