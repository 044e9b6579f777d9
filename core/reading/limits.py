"""The most that the reader takes on. docs/input-files.md states the same figures."""

from dataclasses import dataclass

from ..ground.errors import LimitError

_SPLIT = "Split the data, or export fewer rows or columns."
MB = 1 << 20


@dataclass
class Limit:
    most: int
    unit: str
    remedy: str = _SPLIT

    def check(self, amount: int, subject: str = "The data") -> None:
        if amount > self.most:
            raise LimitError(
                f"{subject} is past the limit of {self.most:,} {self.unit}. {self.remedy}"
            )


BYTES = Limit(8192 * MB, "bytes")
DOCUMENT_BYTES = Limit(512 * MB, "bytes for this format", "Save it as CSV or JSON Lines.")
WORKBOOK_BYTES = Limit(2048 * MB, "bytes", "Save it as CSV.")
LINE_BYTES = Limit(16 * MB, "bytes in a line", "Check that the file has one record per line.")
ROWS = Limit(200_000_000, "rows")
COLUMNS = Limit(100_000, "columns", "Save it with one item or one basket per row.")
CELLS = Limit(1_500_000_000, "cells")
GRID_CELLS = Limit(250_000_000, "cells for this format", "Save it as CSV, with one item per row.")
SHEET_CELLS = Limit(50_000_000, "cells in a sheet", "Delete stray far-off cells, or save as CSV.")
FILES = Limit(10_000, "files", "Choose a folder that holds only the data, or join the files.")
ITEMS = Limit(5_000_000, "distinct items", "Name id columns in ignore_columns.")
DEPTH = Limit(64, "levels of nesting", "Export flatter records.")
INFLATION = Limit(
    400,
    "times its packed size",
    "That is the mark of a decompression bomb. If you trust the file, unpack it first.",
)
