"""Moved to the core."""

from ...core.figures.data import *  # noqa: F403
