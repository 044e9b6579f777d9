"""What the analyst adds: names of clusters, stars on rules, and notes."""

from dash import Dash

from ..service.store import Store


def register(app: Dash, store: Store) -> None:
    """The callbacks that save them."""
