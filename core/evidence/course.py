"""Moved to `core.statistics.periods`."""

from ..statistics.periods import Periods, periods

__all__ = ["Periods", "periods"]
