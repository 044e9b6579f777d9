"""One HTML file for a reader who has neither the dashboard nor the data."""

from .making import write_report

__all__ = ["write_report"]
