"""The Segments page."""

from typing import Any

from dash import Dash

from ....service.store import Store
from ...analysis import Analysis
from ...widgets import heading


def draw(analysis: Analysis) -> list[Any]:
    return [heading("Segments")]


def register(app: Dash, store: Store) -> None:
    """The page's own callbacks and routes."""
