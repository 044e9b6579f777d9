"""Any source → rows of text cells. A file's format is told from its content, never its name."""

import io
import os
import re
from pathlib import Path
from typing import Any

from ...ground.errors import InputError
from ..cells import Cells
from ..log import ReadingLog
from ..settings import ReadSettings
from .arff import is_arff, read_arff
from .delimited import read_delimited, unwrapped
from .dialects import is_spmf, read_spmf, without_orange_header
from .json_records import JSON, read_json
from .python_objects import from_object
from .rule_signs import shows_rules
from .streams import HEAD, OLD_WORKBOOK, PARQUET, WORKBOOK, Content, unpacked
from .workbook import read_workbook
from .xml_records import XML, read_xml

_EXPORT = "Export its data as CSV, xlsx or Parquet."
# How a file of another kind begins → what it is, and what to do.
_OTHER_KINDS = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|BM....\0{4}"
    rb"|....ftyp(?:hei[cx]|mif1|avif)|(?:<[?!][^>]*>\s*)*<svg\b": (
        "an image. Choose the file that holds the data, such as a CSV or an Excel workbook."
    ),
    rb"(?i)(?:\xef\xbb\xbf)?\s*(?:<[?!][^>]*>\s*)*"
    rb"<(?:html\b|table[^>]*>\s*<(?:thead|tbody|tr)\b)": (
        "a web page, whatever its name. Open it in a spreadsheet, and save it as CSV or xlsx."
    ),
    rb"%PDF-": f"a PDF document. {_EXPORT}",
    rb"SQLite format 3\0|.{8}DUCK": f"a database. {_EXPORT}",
    rb"\$FL[23]@|<stata_dta>|RD[XA][23]\n|X\n\0\0|\0{12}\xc2\xea\x81": (
        f"a file of SPSS, Stata, R or SAS. {_EXPORT}"
    ),
    rb"7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|BZh\d1AY|\x28\xb5\x2f\xfd": (
        "an archive other than zip or gzip. Unpack it first."
    ),
}
_TOP_ROWS = 20


def read_cells(source: Any, settings: ReadSettings, notes: ReadingLog) -> Cells:
    """Rules are refused, unless `rules_only` is off."""
    if isinstance(source, str | os.PathLike):
        with unpacked(Path(source), settings.sheet, notes) as content:
            cells = _read_file(content, settings, notes)
    elif isinstance(found := from_object(source, notes), Cells):
        cells = found
    else:
        text = io.BytesIO(found)
        cells = _read_text(Content(text, text, len(found) or 1), settings, notes)
    if not (cells.layout or settings.list_separator):
        cells = unwrapped(cells, notes)
    if not cells.layout and notes.format != "text":
        top = [cells.titles] if cells.titles else map(cells.row, range(min(len(cells), _TOP_ROWS)))
        _refuse_rules("\n".join(map(",".join, top))[:HEAD], settings)
    return cells


def _refuse_rules(head: str, settings: ReadSettings) -> None:
    if settings.rules_only is not False and shows_rules(head):
        raise InputError(
            "This holds rules or itemsets, not transactions. To work on rules, turn rules_only on "
            "(mine, cluster and report), or call read_rules. If these are transactions after all, "
            "turn rules_only off."
        )


def _refuse_other_kinds(start: bytes) -> None:
    """Name an image, a document, a database or an archive by its first few hundred bytes."""
    for mark, kind in _OTHER_KINDS.items():
        if re.match(mark, start, re.DOTALL):
            raise InputError(f"This is {kind}")


def _read_file(content: Content, settings: ReadSettings, notes: ReadingLog) -> Cells:
    if content.starts_with(WORKBOOK, OLD_WORKBOOK):
        cells = read_workbook(content.seekable(), settings.sheet, notes)
        return without_orange_header(cells, notes)
    if content.starts_with(PARQUET):
        from .arrow_tables import read_parquet

        notes.format = "Parquet"
        return read_parquet(content.seekable())
    _refuse_other_kinds(content.first_bytes())
    return _read_text(content, settings, notes)


def _read_text(content: Content, settings: ReadSettings, notes: ReadingLog) -> Cells:
    blocks, head = content.text(settings.encoding, notes)
    _refuse_rules(head, settings)
    if is_arff(head):
        notes.format = "ARFF"
        return read_arff(blocks)
    if XML.match(head):
        notes.format = "XML"
        return read_xml(blocks)
    if JSON.match(head) and not settings.separator:
        notes.format = "JSON"
        encoding = notes.detected["encoding"]
        return read_json(lambda: content.text(encoding, notes)[0], head, content.file_size)
    if is_spmf(head):
        notes.format = "SPMF"
        return read_spmf(blocks, notes)
    notes.format = "text"
    return without_orange_header(read_delimited(blocks, head, settings.separator, notes), notes)
