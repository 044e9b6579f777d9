"""A table as the bytes of a CSV, xlsx or Parquet file."""

import codecs
import io
import math
from collections.abc import Iterator
from typing import Any

import pyarrow as pa
from pyarrow import compute, csv

from ..data.cell_text import FORMULA_START
from ..ground.phrases import shortened
from .batches import batches
from .table import Table

_TEXT_WIDTH, _NUMBER_WIDTH = 42, 10  # characters
_CELL_LENGTH = 32_767  # Excel's limit


def csv_blocks(table: Table) -> Iterator[bytes]:
    """Text that a spreadsheet would run gets a leading apostrophe."""

    def guarded(column: pa.Array) -> pa.Array:
        if column.type != pa.string():
            return column
        return compute.replace_substring_regex(column, f"^{FORMULA_START}", r"'\0")

    def as_csv(batch: pa.RecordBatch) -> bytes:
        block = io.BytesIO()
        safe = pa.RecordBatch.from_arrays(list(map(guarded, batch.columns)), batch.schema.names)
        csv.write_csv(safe, block, csv.WriteOptions(include_header=False, batch_size=1 << 14))
        return block.getvalue()

    # Excel misreads UTF-8 without the mark, and some other programs trip over it.
    is_ascii = all("".join(column.names or ()).isascii() for column in table.columns.values())
    yield (b"" if is_ascii else codecs.BOM_UTF8) + ",".join(table.columns).encode() + b"\n"
    yield from batches(table, False, as_csv)


def parquet_blocks(table: Table) -> Iterator[bytes]:
    from pyarrow import parquet

    parts, written = batches(table, keep_lists=True), _DrainedFile()
    first = next(parts)
    with parquet.ParquetWriter(written, first.schema) as writer:
        writer.write_batch(first)
        for batch in parts:
            yield written.take()
            writer.write_batch(batch)
    yield written.take()


def xlsx_blocks(table: Table) -> Iterator[bytes]:
    from xlsxwriter import Workbook

    written = io.BytesIO()
    with Workbook(written, {"constant_memory": True, "use_zip64": True}) as book:
        sheet = book.add_worksheet(table.title)
        sheet.write_row(0, 0, table.columns, book.add_format({"bold": True, "bottom": 1}))
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, table.row_count, len(table.columns) - 1)
        for place, (name, column) in enumerate(table.columns.items()):
            width = _NUMBER_WIDTH if column.names is None else _TEXT_WIDTH
            sheet.set_column(place, place, max(width, len(name) + 4))
        rows = (
            row
            for batch in batches(table, keep_lists=False)
            for row in zip(*(column.to_pylist() for column in batch.columns), strict=True)
        )
        for number, row in enumerate(rows, 1):
            for place, value in enumerate(row):
                _write_cell(sheet, number, place, value)
    yield written.getvalue()


def _write_cell(sheet: Any, row: int, place: int, value: str | float) -> None:
    """Text is never a formula or a link. An undefined number is an empty cell."""
    if isinstance(value, str):
        # The library would copy <r>…</r> into the file as markup.
        text = f"{value} " if value.endswith("</r>") else value
        sheet.write_string(row, place, shortened(text, _CELL_LENGTH))
    elif math.isfinite(value):
        sheet.write_number(row, place, value)
    elif math.isinf(value):
        sheet.write_string(row, place, str(value))


class _DrainedFile(io.RawIOBase):
    """A file whose bytes are taken away while it is still being written."""

    def __init__(self) -> None:
        self._waiting: list[bytes] = []

    def writable(self) -> bool:
        return True

    def write(self, block: Any) -> int:
        self._waiting.append(bytes(block))
        return len(self._waiting[-1])

    def take(self) -> bytes:
        taken, self._waiting = b"".join(self._waiting), []
        return taken
