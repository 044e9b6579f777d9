"""Several files, frames or a folder as one dataset.

The parts are found (`parts`), their rows are stacked under the same columns (`stacking`), and
what is in more than one of them is kept once (`repeats`).
"""

from dataclasses import replace
from typing import Any

from ...ground.phrases import counted
from ..cells import Cells
from ..formats.sources import read_cells
from ..log import ReadingLog
from ..settings import ReadSettings
from .parts import Several, files_of, parts_of
from .repeats import without_repeats
from .stacking import Stack

__all__ = ["Several", "cells_of_all", "files_of"]


def cells_of_all(
    source: Any, settings: ReadSettings, notes: ReadingLog
) -> tuple[Cells, ReadSettings]:
    """The cells of a source with one part or several, and the settings to interpret them by."""
    parts = parts_of(source, notes)
    if len(parts) == 1:
        return read_cells(parts[0].source, settings, notes), settings
    stack = Stack.of(parts, settings, notes)
    cells, model = without_repeats(stack, notes), stack.model.account
    notes.headlines.append(f"from {counted(len(parts), 'file')}")
    notes.alternatives += model.alternatives
    # Each part has lost its top rows already.
    notes.detected["skip_rows"] = model.settings["skip_rows"]
    settings = replace(settings, skip_rows=None, header=cells.titles is not None)
    if not (cells.layout or model.question):
        # Repeats were told by the model's key, so the whole must be read in the same way.
        key = model.settings["key_columns"]
        settings = replace(settings, layout=stack.model.layout, key_columns=key)
    return cells, settings
