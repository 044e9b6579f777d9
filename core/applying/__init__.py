"""Apply what was found to new data: its rules, themes and drivers, and suggestions from rules."""

from .assignment import assign
from .matching import match
from .suggesting import suggest_many

__all__ = ["assign", "match", "suggest_many"]
