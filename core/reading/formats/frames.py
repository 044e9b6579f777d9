"""pandas frames, dense or sparse, and NumPy's and SciPy's matrices."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from .. import limits
from ..cells import Cells, cell_text, column_texts
from .arrow_tables import from_columns
from .records import columns_of


def from_frame(frame: pd.DataFrame) -> Cells:
    if frame.shape[1] and all(map(_is_sparse_flag, frame.dtypes)):
        arrays: list[Any] = [column.array for _, column in frame.items()]
        rows = [array.sp_index.indices[array.sp_values > 0] for array in arrays]
        columns = np.repeat(np.arange(len(rows)), list(map(len, rows)))
        return _from_present(np.concatenate(rows), columns, len(frame), frame.columns)
    limits.COLUMNS.check(frame.shape[1])
    limits.GRID_CELLS.check(frame.size)
    kinds = frame.dtypes.items()
    nominal = {_title(label) for label, kind in kinds if isinstance(kind, pd.CategoricalDtype)}
    return from_columns((part for pair in _columns(frame) for part in _as_arrow(*pair)), nominal)


def from_matrix(matrix: Any) -> Cells:
    """A sparse matrix, or one of flags, has a column per item. Any other is read as a frame."""
    if isinstance(matrix, np.ndarray):
        matrix = np.asarray(matrix)
        if not (matrix.dtype.kind in "biuf" and np.array_equal(matrix, matrix != 0)):
            return from_frame(pd.DataFrame(matrix))
    else:
        matrix = matrix.tocsr()
    rows, columns = (matrix > 0).nonzero()
    return _from_present(rows, columns, matrix.shape[0], range(matrix.shape[1]))


def _from_present(
    rows: np.ndarray, columns: np.ndarray, row_count: int, labels: Iterable[Any]
) -> Cells:
    """Each row as the titles of its positive cells, so that no zero is ever stored."""
    offsets = np.append(0, np.cumsum(np.bincount(rows, minlength=row_count)))
    titles = (_title(label) or f"column {place + 1}" for place, label in enumerate(labels))
    return Cells.from_codes(titles, columns[rows.argsort(kind="stable")], offsets, layout="onehot")


def _columns(frame: pd.DataFrame) -> Iterator[tuple[str, Any]]:
    """A frame's index, unless it only numbers the rows, and its columns."""
    for level, name in enumerate(frame.index.names):
        labels = frame.index.get_level_values(level)
        if name is not None or not pd.api.types.is_integer_dtype(labels):
            yield cell_text(name), labels
    for label, column in frame.items():
        yield _title(label), column


def _as_arrow(title: str, column: Any) -> Iterable[tuple[str, Any]]:
    """Arrow takes a column of one type as it is. Values of mixed types first become text."""
    if isinstance(column.dtype, pd.CategoricalDtype):  # whose values may be intervals
        codes, names = column.array.codes, column_texts(column.dtype.categories.tolist())
        return [(title, pa.DictionaryArray.from_arrays(codes, pa.array(names, "str"), codes < 0))]
    if isinstance(column.dtype, pd.SparseDtype):
        column = pd.Series(np.asarray(column))
    nested = list | tuple | set | frozenset | dict | np.ndarray
    is_nested = column.dtype == object and any(
        isinstance(value, nested) for value in column.dropna()[:100].tolist()
    )
    if column.dtype != object or is_nested or pd.api.types.infer_dtype(column) == "string":
        with suppress(pa.ArrowException, OverflowError, UnicodeError):
            return [(title, pa.array(column, from_pandas=True))]
    if is_nested:
        paths = columns_of({title: value} for value in column).items()
        return [(path, pa.array(values)) for path, values in paths]
    return [(title, pa.array(column_texts(column.tolist()), pa.large_string()))]


def _title(label: Any) -> str:
    parts = map(cell_text, label if isinstance(label, tuple) else [label])
    return " ".join(part for part in parts if part and not part.startswith("Unnamed: "))


def _is_sparse_flag(dtype: Any) -> bool:
    is_sparse = isinstance(dtype, pd.SparseDtype) and dtype.kind in "biuf"
    return is_sparse and (pd.isna(dtype.fill_value) or not dtype.fill_value)
