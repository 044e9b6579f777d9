"""The view in which a saved analysis opens."""

from ..core.pipeline import MINE, RULES
from ..core.pipeline.saved import RESTORE
from ..service.cache import Request, code_version
from ..service.saved import SavedAnalysis
from ..service.store import Store
from .view import View


def saved_view(saved: SavedAnalysis) -> View:
    """Other code might mine other rules, so then they come from the snapshot."""
    view, _ = View.parse(saved.address).usable()
    is_outdated = saved.code != code_version() or RULES.taken(view.options) is RESTORE
    return _from_snapshot(view, saved) if is_outdated else view


def shared_view(saved: SavedAnalysis, store: Store) -> View:
    """A guest starts no mining, so rules that have left the cache come from the snapshot too."""
    view = saved_view(saved)
    rules = store.peek(Request(saved.dataset, RULES.taken(view.options), view.options))
    return view if rules is not None else _from_snapshot(view, saved)


def _from_snapshot(view: View, saved: SavedAnalysis) -> View:
    is_mined = RULES.taken(view.options) in (MINE, RESTORE)
    return View.parse(view.link(snapshot=saved.snapshot)) if is_mined else view
