"""One HTML file for a reader who has neither the dashboard nor the data."""

from .document import document
from .making import write_report
from .material import Material

__all__ = ["Material", "document", "write_report"]
