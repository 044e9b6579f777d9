"""Moved to the core."""

from ...core.figures.comparison import *  # noqa: F403
