"""Files, frames and lists → `Transactions`.

Every format first becomes rows of text cells (`read_cells`). The table is found among them
(`find_table`), its readings are scored (`decide`), and the best is followed (`assemble`).
"""

import warnings
from typing import Any

from ..data.transactions import Transactions
from ..ground.errors import LimitError
from ..ground.signatures import takes
from .detection.plan import ROLES
from .formats.sources import read_cells
from .interpret import AmbiguousFileWarning, from_cells
from .log import ReadingLog
from .settings import ReadSettings

__all__ = ["ROLES", "AmbiguousFileWarning", "ReadSettings", "read", "read_without_warning"]


@takes(ReadSettings)
def read(source: Any, settings: ReadSettings) -> Transactions:
    """Read baskets, order lines, one-hot columns or a table. What is not set is detected.

    Parameters
    ----------
    source : path, DataFrame or list
        A file in any known format, a frame, a list of baskets or a list of dicts.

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
        return from_cells(read_cells(source, settings, notes), settings, notes)
    except MemoryError:
        raise LimitError(
            "The data does not fit in memory. Split it, or export fewer rows or columns."
        ) from None


# For commands and pages, which show a result's notices themselves.
read_without_warning = takes(ReadSettings)(_read)
