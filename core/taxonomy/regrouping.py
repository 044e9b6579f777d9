"""Items as they are mined: merged, or lifted to a level of a taxonomy."""

from dataclasses import dataclass

from ..settings import Settings, takes
from ..transactions import Transactions


@dataclass(frozen=True)
class RegroupSettings(Settings):
    pass


@takes(RegroupSettings)
def regroup(data: Transactions, settings: RegroupSettings) -> Transactions:
    return data
