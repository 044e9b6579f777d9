"""The dashboard. The address is the whole view, and each page is a function of it."""

from .factory import create_app
from .showing import show

__all__ = ["create_app", "show"]
