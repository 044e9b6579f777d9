"""Figures as plain dicts."""

from ...core.figures.style import Sketch, sketch

__all__ = ["Sketch", "sketch"]
