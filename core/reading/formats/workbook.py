"""Excel workbooks (xlsx)."""

import re
import zipfile
from typing import IO

from ...ground.errors import InputError
from .. import limits
from ..cells import Cells, cell_text
from ..log import ReadingLog
from .streams import check_size, choose_part, open_entry, zip_errors

_COLUMN = re.compile(rb""" r=["']([A-Za-z]+)""")
_ROW = re.compile(rb""" r=["'][A-Za-z]*(\d{1,12})""")


def read_workbook(file: IO[bytes], wanted: str | None, notes: ReadingLog) -> Cells:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    _check_size(file)
    file.seek(0)
    try:
        book = CalamineWorkbook.from_filelike(file)
        sizes = {}
        for entry in book.sheets_metadata:
            is_shown = entry.visible == SheetVisibleEnum.Visible or entry.name == wanted
            if entry.typ == SheetTypeEnum.WorkSheet and is_shown:
                sheet = book.get_sheet_by_name(entry.name, load_merged_cells=False)
                sizes[entry.name], loaded = sheet.height * sheet.width, entry.name
        # A name that chose the workbook from a zip is not meant for its sheets.
        name = choose_part(sizes, None if wanted in notes.sheets else wanted, notes)
        if name != loaded:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        rows = sheet.to_python(skip_empty_area=False)
    except CalamineError as error:
        raise InputError(f"The workbook is damaged ({error}). Save it again, or as CSV.") from None
    left = sheet.start[1] if sheet.start else 0
    return Cells.from_rows(list(map(cell_text, row[left:])) for row in rows)


def _check_size(file: IO[bytes]) -> None:
    """The library holds a sheet as a full grid, so one far-off cell could exhaust memory."""
    with zip_errors():
        archive = zipfile.ZipFile(file)
        entries = archive.infolist()
        size = sum(entry.file_size for entry in entries)
        check_size(size, sum(entry.compress_size for entry in entries))
        limits.WORKBOOK_BYTES.check(size, "The unpacked workbook")
        for entry in entries:
            height = width = 0
            with open_entry(archive, entry) as part:
                tail = b""
                while block := part.read(limits.MB):
                    text, tail = tail + block, block[-32:]
                    height = max(height, *map(int, set(_ROW.findall(text))), 0)
                    width = max(width, *map(_column_number, set(_COLUMN.findall(text))), 0)
                    limits.SHEET_CELLS.check(height * width, "The workbook")


def _column_number(letters: bytes) -> int:
    return sum(26**power * (letter - 64) for power, letter in enumerate(letters.upper()[:9][::-1]))
