"""Moved to the core."""

from ...core.figures.measure_values import *  # noqa: F403
