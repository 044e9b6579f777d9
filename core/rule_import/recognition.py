"""Whether a file holds rules, told quickly enough for a page to ask."""

import zipfile
from contextlib import suppress
from pathlib import Path

from ..ground.errors import AtlasError
from ..reading.formats import streams
from ..reading.formats.rule_signs import shows_rules
from ..reading.formats.streams import HEAD, PARQUET, WORKBOOK, Content, open_entry, unpacked
from ..reading.log import ReadingLog

_SHEET_PARTS = ("xl/sharedStrings.xml", "xl/worksheets/sheet1.xml", "content.xml")


def holds_rules(path: Path) -> bool:
    """A file that cannot be opened does not: reading it will say why."""
    with suppress(AtlasError), unpacked(path, None, ReadingLog()) as content:
        return shows_rules(_head(content))
    return False


def _head(content: Content) -> str:
    if content.starts_with(WORKBOOK):
        with streams.zip_errors():
            book = zipfile.ZipFile(content.seekable())
            parts = (entry for entry in book.infolist() if entry.filename in _SHEET_PARTS)
            texts = sorted((part.filename, open_entry(book, part).read(HEAD)) for part in parts)
        return b"".join(text for _, text in texts).decode(errors="ignore")
    if content.starts_with(PARQUET):
        from pyarrow import ArrowException, parquet

        with suppress(ArrowException, OSError, ValueError):
            return ",".join(parquet.read_schema(content.seekable()).names)
        return ""
    return content.text(None, ReadingLog())[1]
