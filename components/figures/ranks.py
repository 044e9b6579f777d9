"""Moved to the core."""

from ...core.figures.ranks import *  # noqa: F403
