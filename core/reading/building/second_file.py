"""The items' names from a second file, where the data has only their ids."""

import numpy as np

from ...ground.errors import InputError
from ...ground.phrases import counted, quoted
from ..detection.header import find_table
from ..detection.titles import CATEGORY, ID, ITEM, NAME
from ..formats.sources import read_cells
from ..kinds import Kind
from ..log import ReadingLog
from ..settings import ReadSettings


def names_from(file: str, ids: list[str], uses: np.ndarray, notes: ReadingLog) -> list[str]:
    """A name for each id. An id that the file lacks stays as it is."""
    settings, unheard = ReadSettings(), ReadingLog()
    try:
        table = find_table(read_cells(file, settings, unheard), settings, unheard)
    except InputError as error:
        raise InputError(f"The file of item names could not be read. {error}") from None
    wanted = {ids[code].strip() for code in np.flatnonzero(uses)} - {""}
    found = {column: len(wanted.intersection(column.values)) for column in table.columns}
    # A row number may match as many ids as the id itself does.
    key = max(found, key=lambda c: (found[c], c.distinct, c.says(ITEM), c.says(ID)))
    worded = [c for c in table.columns if c is not key and c.kind in (Kind.TEXT, Kind.CODE)]
    if not (found[key] and worded):
        raise InputError(
            f"The file of item names needs a column of the data's ids, such as "
            f"{quoted(sorted(wanted))}, and a column of names."
        )
    names = max(
        worded,
        key=lambda c: (c.kind is Kind.TEXT, c.says(NAME | ITEM) > c.says(CATEGORY), c.distinct),
    )
    name_of = dict(zip(key.texts_in(slice(None)), names.texts_in(slice(None)), strict=True))
    name_of[""] = ""
    unnamed = sorted(one for one in wanted if not name_of.get(one))
    named = counted(len(wanted) - len(unnamed), "item")
    notes.say(f"Named {named} by the second file's {key.name} and {names.name}.")
    if unnamed:
        notes.say(f"Found no name there for {counted(len(unnamed), 'id')}: {quoted(unnamed)}.")
    return [name_of.get(one.strip()) or one for one in ids]
