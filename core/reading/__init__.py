"""Files, frames and lists → `Transactions`.

Every format first becomes rows of text cells (`read_cells`). The table is found among them
(`find_table`), its layout is decided once (`decide`), and the plan is followed (`assemble`).
"""

from typing import Any

from ..errors import LimitError
from ..settings import takes
from ..transactions import Transactions
from .assemble import assemble
from .formats import read_cells
from .header import find_table
from .layout import decide
from .notes import Notes
from .plan import ROLES
from .settings import ReadSettings

__all__ = ["ROLES", "ReadSettings", "read"]


@takes(ReadSettings)
def read(source: Any, settings: ReadSettings) -> Transactions:
    """Read a path, a DataFrame or a list of baskets. The result's `account` says how."""
    notes = Notes()
    try:
        table = find_table(read_cells(source, settings, notes), settings, notes)
        return assemble(table, decide(table, settings, notes), settings, notes)
    except MemoryError:
        raise LimitError(
            "The data does not fit in memory. Split it, or export fewer rows or columns."
        ) from None
