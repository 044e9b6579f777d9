"""One HTML file for a reader who has neither the dashboard nor the data."""

from .document import document
from .making import write_report
from .viewed import material_of

__all__ = ["document", "material_of", "write_report"]
