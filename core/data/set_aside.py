"""What screening found, kept with the data so that every result can say it."""

from dataclasses import dataclass

SAME, DETERMINES, SHARED_VALUE, IDLE, FEE = "same", "determines", "shared value", "idle", "fee"
WIDE = "wide"  # only for the rules of themes
RESTATING = (SAME, DETERMINES, SHARED_VALUE)


@dataclass(frozen=True)
class SetAside:
    """One reason to keep some items out of themes and findings."""

    reason: str
    sentence: str
    items: tuple[str, ...] = ()  # in no rule
    columns: tuple[str, ...] = ()  # in no profile and no driver
    apart: tuple[str, ...] = ()  # two columns that no rule joins
    kept: str = ""  # the column that stands for `columns`
