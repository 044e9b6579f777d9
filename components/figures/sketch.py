"""Figures as plain dicts, for the main screen: a `go.Figure` takes longer than all else there."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from .style import figure

Sketch = dict[str, Any]


def sketch(traces: Sequence[dict[str, Any]], height: int, **layout: Any) -> Sketch:
    """`style.figure` without plotly's checks, which the tests make instead."""
    return {"data": list(traces), "layout": _shared() | layout | {"height": height}}


@cache
def _shared() -> dict[str, Any]:
    return figure([], 100).to_dict()["layout"]
