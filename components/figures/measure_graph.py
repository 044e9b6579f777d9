"""Moved to the core."""

from ...core.figures.measure_graph import *  # noqa: F403
