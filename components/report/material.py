"""The former name of `Report`."""

from .contents import Report as Material

__all__ = ["Material"]
