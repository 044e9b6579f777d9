"""Files, frames and lists → `Transactions`.

Every format first becomes rows of text cells (`cells_of_all`). The table is found among them
(`find_table`), its readings are scored (`decide`), and the best is followed (`assemble`).
"""

import warnings
from typing import Any

from ..data.transactions import Transactions
from ..ground.errors import LimitError
from ..ground.hooks import CONVERTERS
from ..ground.signatures import takes
from .detection.plan import ROLES
from .interpret import AmbiguousFileWarning, from_cells
from .log import ReadingLog
from .settings import ReadSettings
from .several import cells_of_all

__all__ = ["ROLES", "AmbiguousFileWarning", "ReadSettings", "read", "read_without_warning"]


@takes(ReadSettings)
def read(source: Any, settings: ReadSettings) -> Transactions:
    """Read baskets, order lines, one-hot columns or a table. What is not set is detected.

    Parameters
    ----------
    source : path, frame, matrix or list
        A file in any known format; a frame of pandas, polars, DuckDB or Arrow; a NumPy or SciPy
        matrix; or a list of baskets, of dicts or of lines. A folder, or a list of files or of
        frames with the oldest first, is one dataset, in which each order counts once.

    Returns
    -------
    Transactions
        Its `account` says how the source was read, and its `notices` what was left out.
        If two readings come close, the likelier is taken under an `AmbiguousFileWarning`.

    Examples
    --------
    >>> lines = [(1, "tea"), (1, "jam"), (2, "tea"), (2, "rye")]
    >>> data = read([{"order": order, "product": product} for order, product in lines])
    >>> data.account.summary
    'long layout, grouped by order; 2 transactions'
    """
    data = _read(source, settings)
    if data.account.question:
        warnings.warn(data.notices[0], AmbiguousFileWarning, stacklevel=3)
    return data


def _read(source: Any, settings: ReadSettings) -> Transactions:
    notes = ReadingLog()
    try:
        return from_cells(*cells_of_all(source, settings, notes), notes)
    except MemoryError:
        raise LimitError(
            "The data does not fit in memory. Split it, or export fewer rows or columns."
        ) from None


# For commands and pages, which show a result's notices themselves.
read_without_warning = takes(ReadSettings)(_read)


CONVERTERS[Transactions] = read  # so that every step that takes data takes whatever `read` does
