"""The views in which saved analyses and datasets open again."""

from contextlib import suppress
from urllib.parse import urlencode

from dash import html

from ..core import AtlasError
from ..core.objects.populations import TABLE
from ..core.pipeline import MINE, READ, RULES
from ..core.pipeline.defaults import resolve
from ..core.pipeline.objects import POPULATION
from ..core.pipeline.saved import RESTORE
from ..service.storage.cache import Request
from ..service.storage.saved import SavedAnalysis
from ..service.store import Store
from .analysis import Analysis
from .view import View
from .widgets import notices


def rules_request(view: View) -> Request:
    return Request(view["dataset"], RULES.taken(view.options), resolve(view.options))


def saved_view(saved: SavedAnalysis) -> View:
    """Other code might mine other rules, so then they come from the snapshot."""
    view, _ = View.parse(saved.address).usable()
    source = rules_request(view)
    is_outdated = source.key != saved.key or source.step is RESTORE
    return _from_snapshot(view, saved) if is_outdated else view


def shared_view(saved: SavedAnalysis, store: Store) -> View:
    """A guest starts no mining, so rules that have left the cache come from the snapshot too."""
    view = saved_view(saved)
    rules = store.peek(rules_request(view))
    return view if rules is not None else _from_snapshot(view, saved)


def _from_snapshot(view: View, saved: SavedAnalysis) -> View:
    is_mined = RULES.taken(view.options) in (MINE, POPULATION, RESTORE)
    return View.parse(view.link(snapshot=saved.snapshot)) if is_mined else view


def population_view(view: View) -> View:
    """The view whose rules are those that the Objects page shows, whatever other pages use."""
    name = view["rules_of"] or view["population"] or TABLE
    snapshot = view["snapshot"] if view["population"] == name else None
    return View.parse(view.link(population=name, snapshot=snapshot))


def snapshot_notice(analysis: Analysis) -> html.Ul:
    view = analysis.view
    shown = population_view(view) if view.page == "objects" else view
    if analysis.store.read_only or not shown["snapshot"]:
        return notices([])
    text = "These are the rules as they were saved. To change how they are found: "
    return notices([[text, html.A("Mine them again", href=view.without(RESTORE).link())]])


def remember_reading(analysis: Analysis) -> None:
    """An upload opens next time as the Data page last read it."""
    view, store = analysis.view, analysis.store
    if view.page != "data" or store.read_only:
        return
    with suppress(AtlasError):  # the page says what is wrong
        if not store.datasets.get(view["dataset"]).is_sample and analysis.peek(READ) is not None:
            settings = READ.settings.declared()
            given = {name: texts for name, texts in view.query.items() if name in settings}
            store.library.remember_reading(view["dataset"], urlencode(given, doseq=True))
