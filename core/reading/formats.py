"""Any source → rows of text cells. A file's format is told from its content, never its name."""

import os
from itertools import chain
from pathlib import Path
from typing import Any

from .cells import Cells
from .delimited import read_delimited
from .notes import Notes
from .settings import ReadSettings
from .streams import as_utf8, unpacked


def read_cells(source: Any, settings: ReadSettings, notes: Notes) -> Cells:
    if not isinstance(source, str | os.PathLike):
        return Cells.from_rows(source, layout="basket")
    with unpacked(Path(source), settings.sheet, notes) as content:
        blocks = as_utf8(content.blocks(), settings.encoding, notes)
        first = next(blocks, b"")
        head = first[:16384].decode(errors="ignore")
        return read_delimited(chain([first], blocks), head, settings.separator, notes)
