"""What a search asked of its findings, so that any other rule can be held to the same."""

from dataclasses import dataclass, replace

import numpy as np

from ..data.transactions import Transactions
from ..ground.memo import remembered
from ..statistics.chance import ERROR_RATE
from ..statistics.checks import check_periods, check_places


@dataclass(frozen=True, eq=False)
class Standard:
    examined: int  # rules
    check_level: float  # the p-value to reach within periods and within places
    aside: np.ndarray  # the items that were set aside
    period: str  # the unit of time that was checked, or ""
    place: str  # the column that was checked, or ""
    customer: str
    substitutes: np.ndarray  # rows of two item codes

    @classmethod
    def of(
        cls, data: Transactions, examined: int, check_level: float, substitutes: np.ndarray
    ) -> "Standard":
        cut = check_periods(data)
        place = data.places.name if data.places and check_places(data) is not None else ""
        columns = cut.unit if cut else "", place, data.customers.name if data.customers else ""
        return cls(examined, check_level, data.aside, *columns, substitutes)

    @property
    def level(self) -> float:
        return bonferroni(self.examined)

    @remembered
    def screened(self, data: Transactions) -> Transactions:
        """The transactions as they were tested, in which a fee takes no place."""
        return data if np.array_equal(data.aside, self.aside) else replace(data, aside=self.aside)


def bonferroni(examined: int) -> float:
    """The p-value that each of so many rules must reach."""
    return ERROR_RATE / max(examined, 1)
