"""Figures built from plotly's own classes."""

from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from ...core.figures.style import *  # noqa: F403
from ...core.figures.style import sketch, to_plotly


def figure(traces: Sequence[Any], height: int, **layout: Any) -> go.Figure:
    return to_plotly(sketch(traces, height, **layout))
