"""The pages, in the order of the menu. A page's key is its address and its icon's name."""

from collections.abc import Callable
from typing import Any, NamedTuple

from dash import Dash

from ...core import Transactions
from ...core.ground.memo import remembered
from ...core.pipeline import SELECT, Step
from ...core.pipeline.findings import FINDINGS
from ...core.segment_comparison.splits import splits
from ...service.store import Store
from ..analysis import Analysis
from . import (
    clusters,
    compare,
    data,
    export,
    findings,
    item_picker,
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
    shows: Step | None = SELECT  # what narrows this step is named above the page
    needs_data: bool = True
    for_guests: bool = True  # whether a read-only link may open it
    applies: Callable[[Transactions], bool] = lambda _data: True  # or the menu leaves it out


def _has_transactions(data: Transactions) -> bool:
    return len(data) > 0


def _has_columns(data: Transactions) -> bool:
    """Whether rows are described by columns, as a table's or a nested log's are."""
    return data.layout in ("table", "onehot") or data.account.format.startswith(("JSON", "XML"))


@remembered
def _can_be_split(data: Transactions) -> bool:
    return bool(data.times or data.source_index is not None or splits(data))


_OWN: dict[str, Any] = {"shows": None, "for_guests": False}
_ALWAYS: dict[str, Any] = _OWN | {"needs_data": False}

PAGES = {
    "data": Page("Data", "Prepare", data.draw, **_ALWAYS),
    "rules": Page("Rules", "Prepare", rules.draw),
    "objects": Page(
        "Objects", "Prepare", objects.draw, objects.register, applies=_has_columns, **_OWN
    ),
    "clusters": Page("Clusters", "Explain", clusters.draw),
    "findings": Page(
        "Findings", "Explain", findings.draw, shows=FINDINGS, applies=_has_transactions
    ),
    "items": Page("Items", "Explain", items.draw, item_picker.register),
    "segments": Page("Segments", "Explain", segments.draw, applies=_can_be_split),
    "export": Page("Export", "Explain", export.draw),
    "measures": Page("Measures", "Study", measures.draw),
    "compare": Page("Compare", "Study", compare.draw),
    "library": Page("Library", "Server", library.draw, library.register, **_ALWAYS),
    "jobs": Page("Jobs", "Server", jobs.draw, jobs.register, **_ALWAYS),
}
