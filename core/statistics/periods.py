"""Time, cut into hours, days, weeks, months or years."""

from typing import NamedTuple

import numpy as np

FEW_PERIODS = 36
_UNITS = {"h": "hour", "D": "day", "W": "week", "M": "month", "Y": "year"}
_TO_MONDAY = np.timedelta64(3, "D")  # NumPy's weeks start on a Thursday


class Periods(NamedTuple):
    unit: str
    starts: np.ndarray  # of the periods that have a transaction
    of_transaction: np.ndarray  # -1 where the time is unknown

    def tally(self, among: np.ndarray | slice = slice(None)) -> np.ndarray:
        return np.bincount(self.of_transaction[among] + 1, minlength=len(self.starts) + 1)[1:]


def periods(times: np.ndarray, most: int = FEW_PERIODS) -> Periods:
    """Cut by the finest unit that gives at most `most` periods. Empty ones do not count."""
    is_known = ~np.isnat(times)
    hours, of_known = np.unique(times[is_known].astype("M8[h]").view("i8"), return_inverse=True)
    for code in _UNITS:
        shift = _TO_MONDAY if code == "W" else np.timedelta64(0, "D")
        moments = (hours.view("M8[h]") + shift).astype(f"M8[{code}]")
        starts, period = np.unique(moments, return_inverse=True)
        is_dates_only = code == "h" and (starts == starts.astype("M8[D]")).all()
        if len(starts) <= most and not is_dates_only:
            break
    of_transaction = np.full(len(times), -1)
    of_transaction[is_known] = period[of_known]
    return Periods(_UNITS[code], starts - shift if code == "W" else starts, of_transaction)
