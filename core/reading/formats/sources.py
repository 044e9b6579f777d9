"""Any source → rows of text cells. A file's format is told from its content, never its name."""

import os
import re
import sys
from pathlib import Path
from typing import Any

from ...ground.errors import InputError
from ..cells import Cells
from ..log import ReadingLog
from ..settings import ReadSettings
from .arff import read_arff
from .delimited import read_delimited
from .json_records import read_json
from .python_lists import from_baskets
from .streams import PARQUET, WORKBOOK, Content, unpacked
from .workbook import read_workbook
from .xml_records import read_xml

_ARFF = re.compile(r"(?>(?:\s|%.*+)*)@(?:relation|attribute)\s", re.IGNORECASE)
_XML = re.compile(r"\s*(?:<\?xml|<!|<[^\W\d][^<>]*>\s*<)")
# A basket may open with a bracket too, as in `{gift} box` or `[0,10)`.
_JSON = re.compile(
    r"""(?>(?:\s|//.*+|```.*+)*)
    (?: \{\s*["}] | \{\s*'[^'\n]*':
      | \[\s*[\[{"\]] | \[\s*\Z | \[[-\d\s,.]*\][ \t]*(?:[\r\n]|\Z) )""",
    re.VERBOSE,
)


def read_cells(source: Any, settings: ReadSettings, notes: ReadingLog) -> Cells:
    if isinstance(source, str | os.PathLike):
        with unpacked(Path(source), settings.sheet, notes) as content:
            return _read_file(content, settings, notes)
    if "pandas" in sys.modules and isinstance(source, sys.modules["pandas"].DataFrame):
        from .frames import from_frame

        notes.format = "DataFrame"
        return from_frame(source)
    notes.format = "list"
    return from_baskets(source)


def _read_file(content: Content, settings: ReadSettings, notes: ReadingLog) -> Cells:
    if content.starts_with(WORKBOOK):
        notes.format = "xlsx"
        return read_workbook(content.seekable(), settings.sheet, notes)
    if content.starts_with(PARQUET):
        from .frames import read_parquet

        notes.format = "Parquet"
        return read_parquet(content.seekable())
    if content.starts_with(b"\xd0\xcf\x11\xe0"):
        raise InputError(
            "This is an old xls workbook, or one with a password. Save it as plain xlsx or CSV."
        )

    blocks, head = content.text(settings.encoding, notes)
    if _ARFF.match(head):
        notes.format = "ARFF"
        return read_arff(blocks)
    if _XML.match(head):
        notes.format = "XML"
        if settings.encoding:
            return read_xml(blocks, "utf-8")
        del notes.detected["encoding"]  # XML declares its own
        return read_xml(content.blocks(), None)
    if _JSON.match(head) and not settings.separator:
        notes.format = "JSON"
        return read_json(blocks, head)
    notes.format = "text"
    return read_delimited(blocks, head, settings.separator, notes)
