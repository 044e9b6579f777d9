"""What the catalogue knows about one measure."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .counts import Counts


@dataclass(frozen=True)
class Measure:
    """`formula`, `range` and `independence` are text for readers, since they may involve n."""

    key: str
    label: str
    help: str
    formula: str
    compute: Callable[[Counts], np.ndarray]
    range: tuple[str, str]
    independence: str = ""  # the value for independent sides; empty where that varies
    arules: tuple[str, ...] = ()  # what R arules calls the same formula
    format: str = ",.3f"  # for Python's format()
    lower_is_better: bool = False
    in_paper: bool = False
    from_table: bool = True  # False where rules with one 2×2 table can score differently
