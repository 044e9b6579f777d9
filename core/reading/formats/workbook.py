"""Workbooks: xlsx, xls and ods."""

import re
import zipfile
from collections import defaultdict
from typing import IO, Any
from xml.parsers import expat

from ...ground.errors import InputError
from .. import limits
from ..cells import Cells, cell_text
from ..log import ReadingLog
from .streams import WORKBOOK, check_size, choose_part, is_ods, open_entry, whole, zip_errors
from .xml_parsing import run_parser

Merge = tuple[tuple[int, int], tuple[int, int]]  # its first and last cell, as row and column

# A cell that is only formatted has no content, and so ends in "/>".
_FILLED = rb"""["'](?=[^<>]*+(?<!/)>(?!\s*</))"""
_COLUMN = re.compile(rb""" r=["']([A-Za-z]+)\d+""" + _FILLED)
_ROW = re.compile(rb""" r=["'][A-Za-z]+(\d{1,12})""" + _FILLED)
_ROW_OF_PLAIN_CELLS = re.compile(
    rb"""row r=["'](\d{1,12})["'][^<>]*+(?<!/)>\s*<(?:\w+:)?c(?! r=)"""
)


def read_workbook(file: IO[bytes], wanted: str | None, notes: ReadingLog) -> Cells:
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum
    from python_calamine import SheetVisibleEnum as Visibility

    known_merges = _examine(file, notes)
    file.seek(0)
    try:
        book = CalamineWorkbook.from_filelike(file)
        sizes = {}
        for entry in book.sheets_metadata:
            is_shown = entry.visible == Visibility.Visible or entry.name == wanted
            if entry.typ == SheetTypeEnum.WorkSheet and is_shown:
                sheet = book.get_sheet_by_name(entry.name, load_merged_cells=known_merges is None)
                sizes[entry.name] = sheet.height * sheet.width
        # A name that chose the workbook from a zip is not meant for its sheets.
        name = choose_part(sizes, None if wanted in notes.sheets else wanted, notes)
        if name != sheet.name:
            sheet = book.get_sheet_by_name(name, load_merged_cells=known_merges is None)
        rows = sheet.to_python(skip_empty_area=False)
    except PasswordError:
        raise InputError("The workbook has a password. Save it without one, or as CSV.") from None
    except CalamineError as error:
        raise InputError(
            f"This is no workbook, or a damaged one ({error}). Save its table as xlsx or CSV."
        ) from None
    _fill_merged(rows, sheet.merged_cell_ranges if known_merges is None else known_merges[name])
    left = sheet.start[1] if sheet.start else 0
    return Cells.from_rows(list(map(cell_text, row[left:])) for row in rows)


def _fill_merged(rows: list[list[Any]], merges: list[Merge]) -> None:
    """A merged cell holds for all its rows. Those that span columns too are part of a heading."""
    headings = {top for (top, left), (_, right) in merges if right > left}
    filled = 0
    for (top, left), (bottom, _) in merges:
        if top not in headings and top < len(rows) and left < len(rows[top]):
            below = rows[top + 1 : bottom + 1]
            limits.SHEET_CELLS.check(filled := filled + len(below), "The workbook")
            for row in below:
                row[left] = rows[top][left]


def _examine(file: IO[bytes], notes: ReadingLog) -> dict[str, list[Merge]] | None:
    """Name the format and check the size. Return each sheet's merged cells, if that showed them.

    calamine holds a sheet as a full grid, so one far-off cell could exhaust memory; an xls sheet
    cannot be that large. It finds no merged cells in ods, and takes a second pass for others.
    """
    file.seek(0)
    if file.read(len(WORKBOOK)) != WORKBOOK:
        notes.format = "xls"
        return None
    with zip_errors():
        archive = zipfile.ZipFile(file)
        entries = archive.infolist()
        size = sum(entry.file_size for entry in entries)
        check_size(size, sum(entry.compress_size for entry in entries))
        limits.WORKBOOK_BYTES.check(size, "The unpacked workbook")
        if is_ods(archive):
            notes.format = "ods"
            return _OdsSheets(open_entry(archive, archive.getinfo("content.xml"))).merges
        notes.format = "xlsx"
        has_merges = [_check_xlsx_part(open_entry(archive, entry)) for entry in entries]
    return None if any(has_merges) else defaultdict(list)


def _check_xlsx_part(part: IO[bytes]) -> bool:
    """Refuse a sheet that is too large. Return whether it has merged cells."""
    height, width, tail, has_merges = 0, 0, b"", False
    while block := part.read(limits.MB):
        text, tail = tail + block, block[-256:]
        rows = set(_ROW.findall(text)).union(_ROW_OF_PLAIN_CELLS.findall(text))
        height = max(height, *map(int, rows), 0)
        width = max(width, *map(_column_number, set(_COLUMN.findall(text))), 0)
        limits.SHEET_CELLS.check(height * width, "The workbook")
        has_merges |= b"mergeCell" in text
    return has_merges


def _column_number(letters: bytes) -> int:
    return sum(26**power * (letter - 64) for power, letter in enumerate(letters.upper()[:9][::-1]))


class _OdsSheets:
    """Follows the cells of an ods file, in which one element may stand for many rows or columns."""

    def __init__(self, content: IO[bytes]) -> None:
        self.merges: dict[str, list[Merge]] = defaultdict(list)
        self._name = ""
        self._row = self._next_row = self._column = self._width = 0
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        run_parser(parser, whole(iter(lambda: content.read(limits.MB), b"")))

    def _start(self, tag: str, fields: dict[str, str]) -> None:
        def number(name: str) -> int:
            text = fields.get(f"table:number-{name}", "")
            return int(text[:12]) if text.isdecimal() else 1

        if tag == "table:table":
            self._name, self._next_row, self._width = fields.get("table:name", ""), 0, 0
        elif tag == "table:table-row":
            self._row, self._column = self._next_row, 0
            self._next_row += number("rows-repeated")
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            first = self._row, self._column
            last = first[0] + number("rows-spanned") - 1, first[1] + number("columns-spanned") - 1
            if last != first:
                self.merges[self._name].append((first, last))
            self._column += number("columns-repeated")
            if any(name.startswith("office:") for name in fields):  # it has a value
                self._width = max(self._width, self._column)
                limits.SHEET_CELLS.check(self._next_row * self._width, "The workbook")
