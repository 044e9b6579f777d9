"""Telling a file of rules from a file of transactions, by its first few kilobytes."""

import re
import zipfile
from contextlib import suppress
from pathlib import Path

from ..ground.errors import AtlasError
from ..reading.formats import streams
from ..reading.formats.streams import HEAD, PARQUET, WORKBOOK, Content, open_entry, unpacked
from ..reading.log import ReadingLog

# Column titles, in lower case and without separators, and what they mean here.
ROLES = {
    **dict.fromkeys(["antecedent", "antecedents", "antecedants", "lhs"], "left"),
    **dict.fromkeys(["consequent", "consequents", "rhs"], "right"),
    **dict.fromkeys(["rule", "rules"], "both"),
    **{name: name for name in ("n", "support", "confidence", "lift")},
    **dict.fromkeys(["count", "nab"], "n_ab"),
    "na": "n_a",
    "nb": "n_b",
    **dict.fromkeys(["coverage", "antecedentsupport", "lhssupport"], "left_support"),
    **dict.fromkeys(["consequentsupport", "rhssupport"], "right_support"),
}

PMML = re.compile(r"\s*(?>(?:<[?!][^>]*+>[^<]*+)*)<(?:\w+:)?PMML\b")
SPACED_TITLES = re.compile(r'"\w*" "\w+" |rules support ')  # as R's write.table divides them
_CELL_ENDS = re.compile(r"""[,;|\t\r\n]|<[^<>]*>""")
_ARROW = re.compile(r"\}\s*=(?:>|&gt;)\s*\{")
_TITLE_CELLS = 200
_SHEET_PARTS = ("xl/sharedStrings.xml", "xl/worksheets/sheet1.xml")


def plain_title(title: str) -> str:
    return re.sub(r"[\W_]", "", title.lower())


def holds_rules(path: Path) -> bool:
    """A file that cannot be opened does not: reading it will say why."""
    with suppress(AtlasError), unpacked(path, None, ReadingLog()) as content:
        head = _head(content)
        cells = head.split() if SPACED_TITLES.match(head) else _CELL_ENDS.split(head)
        cells = list(filter(None, cells))[:_TITLE_CELLS]
        roles = {ROLES.get(plain_title(cell)) for cell in cells}
        has_sides = roles >= {"left", "right"} or ("both" in roles and _ARROW.search(head))
        is_table = has_sides and roles & {"support", "n_ab"} and head[0] not in "[{"
        return bool(is_table or PMML.match(head))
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
