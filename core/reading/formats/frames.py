"""pandas frames, dense or sparse, and Parquet files."""

from collections.abc import Iterator
from typing import IO, Any

import numpy as np
import pandas as pd

from ...ground.errors import AtlasError, InputError
from .. import limits
from ..cells import Cells, cell_text
from .records import flatten


def read_parquet(file: IO[bytes]) -> Cells:
    import pyarrow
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
        frame = table.to_pandas(integer_object_nulls=True, maps_as_pydicts="lossy")
    except AtlasError:
        raise
    except (pyarrow.ArrowException, OSError, ValueError, KeyError, TypeError) as error:
        cause = str(error).partition("\n")[0][:200]
        raise InputError(
            f"The Parquet file is cut off or damaged ({cause}). Export or copy it again."
        ) from None
    return from_frame(frame)


def from_frame(frame: pd.DataFrame) -> Cells:
    if frame.shape[1] and all(map(_is_sparse_flag, frame.dtypes)):
        return _from_sparse(frame)
    limits.COLUMNS.check(frame.shape[1])
    limits.GRID_CELLS.check(frame.size)
    titles, columns = [], []
    values: list[Any] = [None]
    for title, column in _columns(frame):
        try:
            codes, distinct = pd.factorize(column)
        except (TypeError, NotImplementedError):  # lists
            codes, distinct = pd.factorize(np.array(list(map(cell_text, column)), object))
        titles.append(title)
        columns.append(np.where(codes < 0, 0, codes + len(values)).astype(np.int32))
        is_short_float = distinct.dtype == np.float32  # which tolist would give false digits
        values.extend(np.asarray(distinct) if is_short_float else distinct.tolist())
    grid = np.column_stack(columns) if columns else np.zeros((0, 0), np.int32)
    return Cells.from_grid(values, grid, titles)


def _columns(frame: pd.DataFrame) -> Iterator[tuple[str, Any]]:
    """A frame's index, unless it only numbers the rows, and its columns, with records spread."""
    for level, name in enumerate(frame.index.names):
        labels = frame.index.get_level_values(level)
        if name is not None or not pd.api.types.is_integer_dtype(labels):
            yield cell_text(name), labels
    for label, column in frame.items():
        title = _title(label)
        if not _holds_records(column):
            yield title, column
            continue
        records = [flatten({title: value}) for value in column]
        for path in dict.fromkeys(path for record in records for path in record):
            yield path, np.array([cell_text(record.get(path)) for record in records], object)


def _title(label: Any) -> str:
    parts = map(cell_text, label if isinstance(label, tuple) else [label])
    return " ".join(part for part in parts if part and not part.startswith("Unnamed: "))


def _holds_records(column: pd.Series) -> bool:
    if column.dtype.kind != "O" or isinstance(column.dtype, pd.CategoricalDtype | pd.StringDtype):
        return False
    for value in column.dropna()[:100].tolist():
        members = value if isinstance(value, list | tuple | np.ndarray) else [value]
        if any(isinstance(member, dict) for member in members):
            return True
    return False


def _is_sparse_flag(dtype: Any) -> bool:
    is_sparse = isinstance(dtype, pd.SparseDtype) and dtype.kind in "biuf"
    return is_sparse and (pd.isna(dtype.fill_value) or not dtype.fill_value)


def _from_sparse(frame: pd.DataFrame) -> Cells:
    """Each row as the titles of its positive cells, so that no zero is ever stored."""
    arrays: list[Any] = [column.array for _, column in frame.items()]
    filled_rows = [array.sp_index.indices[array.sp_values > 0] for array in arrays]
    rows = np.concatenate(filled_rows)
    columns = np.repeat(np.arange(len(arrays), dtype=np.int32), list(map(len, filled_rows)))
    offsets = np.append(0, np.cumsum(np.bincount(rows, minlength=len(frame))))
    titles = (_title(label) or f"column {place + 1}" for place, label in enumerate(frame.columns))
    return Cells.from_codes(titles, columns[rows.argsort(kind="stable")], offsets, layout="onehot")
