"""One rule and its evidence, over whichever page opened it."""

from typing import Any

from dash import Dash

from ...service.store import Store
from ..analysis import Analysis


def draw(analysis: Analysis) -> Any:
    return None


def register(app: Dash, store: Store) -> None:
    """The panel's own callbacks."""
