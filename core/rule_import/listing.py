"""Rules as a file lists them: unchecked, and in its order."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

MOST_ITEMS_PER_RULE = 24  # comparing a rule with its shorter forms doubles with each item


@dataclass(frozen=True, eq=False)
class Listing:
    origin: str  # such as "arules"
    sides: Sequence[Sequence[str]]
    left: np.ndarray  # each rule's place in `sides`
    right: np.ndarray
    # A figure named as in `rule_signs.ROLES` for each rule, with nan where it is missing.
    figure: Callable[[str], np.ndarray | None]
