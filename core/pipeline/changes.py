"""Seasons, places, and what changed in newer data."""

from typing import Any

from ..change_detection.change import Changes
from ..change_detection.change_search import ChangeSettings, find_changes
from ..change_detection.joining import joined
from ..change_detection.season_search import seasons
from ..ground.settings import Settings
from ..ground.signatures import accepts
from ..segment_comparison.places import compare_places
from .analysis import CLUSTER
from .run import Run
from .step import Step

SEASONS = Step("seasons", CLUSTER, Settings, seasons)
CHANGES = Step("changes", CLUSTER, ChangeSettings, find_changes)
PLACES = Step("places", CLUSTER, Settings, compare_places)

LAST_STEPS = (SEASONS, CHANGES, PLACES)


@accepts(*(step.settings for step in CHANGES.chain({})))
def changes(old: Any, new: Any = None, **options: Any) -> Changes:
    """Find what changed beyond chance in newer data.

    Parameters
    ----------
    old : Transactions, or whatever `read` takes
        The earlier data.
    new : the same, optional
        A fuller export or further data. Orders that are in `old` too do not count as new. Without
        it, the new part of `old` is that from `since` on, or else its last four weeks.

    Returns
    -------
    Changes
        The themes that grew or shrank, the items that came or went, and the rules that became
        stronger or weaker.

    Examples
    --------
    >>> old = [["tea", "milk"], ["bread"], ["jam", "tea", "bread"]] * 50
    >>> changes(old, [["tea", "lemon"], ["bread"]] * 50).items[0].item
    'lemon'
    """
    source, settings = (old, {}) if new is None else joined(old, new)
    return Run.checked(CHANGES, source, settings | options).fetch(CHANGES)
