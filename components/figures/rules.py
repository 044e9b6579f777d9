"""Moved to the core."""

from ...core.figures.rules import *  # noqa: F403
