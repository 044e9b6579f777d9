"""The pages, in the order of the menu. A page's key is its address and its icon's name."""

from collections.abc import Callable
from typing import Any, NamedTuple

from dash import Dash

from ...service.store import Store
from ..analysis import Analysis
from . import (
    clusters,
    compare,
    data,
    export,
    findings,
    items,
    jobs,
    library,
    measures,
    objects,
    rules,
    segments,
)


class Page(NamedTuple):
    title: str
    group: str
    draw: Callable[[Analysis], Any]
    register: Callable[[Dash, Store], None] | None = None  # its own callbacks and routes
    needs_data: bool = True
    for_guests: bool = True  # whether a read-only link may open it


PAGES = {
    "data": Page("Data", "Prepare", data.draw, needs_data=False, for_guests=False),
    "rules": Page("Rules", "Prepare", rules.draw),
    "objects": Page("Objects", "Prepare", objects.draw, objects.register, for_guests=False),
    "clusters": Page("Clusters", "Explain", clusters.draw),
    "findings": Page("Findings", "Explain", findings.draw),
    "items": Page("Items", "Explain", items.draw),
    "segments": Page("Segments", "Explain", segments.draw),
    "export": Page("Export", "Explain", export.draw),
    "measures": Page("Measures", "Study", measures.draw),
    "compare": Page("Compare", "Study", compare.draw),
    "library": Page(
        "Library", "Server", library.draw, library.register, needs_data=False, for_guests=False
    ),
    "jobs": Page("Jobs", "Server", jobs.draw, jobs.register, needs_data=False, for_guests=False),
}
