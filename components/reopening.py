"""Saving a view, opening it again, and changing the settings that belong to a dataset."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from dash import Dash, html

from ..core import AtlasError, InputError
from ..core.ground.phrases import listed
from ..core.pipeline import CLUSTER, DATASET_SETTINGS, LABEL, SETTINGS
from ..core.pipeline.analysis import GROUPINGS
from ..core.pipeline.recording import dataset_settings, view_settings
from ..service.access.guests import open_to_guests
from ..service.storage.addresses import changed, query_of
from ..service.storage.saved import SavedAnalysis
from ..service.store import Store, Unfinished
from .analysis import Analysis
from .request_fields import request_field
from .stored_settings import opened_analysis, saved_clusters
from .view import View
from .widgets import notices

_SAVE_PATIENCE = 10  # seconds
_LEAVING = {"saved": None, "snapshot": None}
# The dataset's settings that say what an analysis is about, and not how a file is read.
_MOVED = {
    *("drop_items", "ignore_columns", "keep_fees", "keep_restating"),
    *("outcome", "taxonomy", "taxonomy_columns"),
}


def saved_view(saved: SavedAnalysis) -> View:
    return View.parse(changed(saved.address, {"saved": saved.id})).usable()[0]


def save(
    store: Store,
    view: View,
    name: str,
    replaced: SavedAnalysis | None = None,
    patience: float = _SAVE_PATIENCE,
) -> SavedAnalysis:
    """Store a view with every setting in force, its rules, and its clusters if it can have any."""
    # Compare has no clusters of its own, and its rules follow from the settings of the others.
    shown = replace(view, page="clusters") if view.page == "compare" else view
    analysis, rules, clusters = Analysis(store, shown, patience), None, None
    try:
        rules = analysis.fetch(analysis.rules_step)
        settings = view_settings(analysis, analysis.rules_step)
        settings |= view_settings(analysis, LABEL)
        clusters = analysis.fetch(CLUSTER)
    except Unfinished as unfinished:
        if unfinished.job.state != "failed":
            raise InputError("Its results are not ready yet. Try again in a moment.") from None
        if rules is None:
            raise InputError(f"There are no rules to save. {unfinished.job.message}") from None
    address = replace(analysis.view.with_shown_rules(), page=view.page).link()
    implied = dataset_settings(analysis)
    if settings.get("algorithm") in GROUPINGS and "variety" not in query_of(address):
        implied["variety"] = settings.pop("variety")
    address = changed(address, settings | dict.fromkeys(DATASET_SETTINGS) | _LEAVING)
    return store.library.save(name, address, implied, rules, clusters, replaced)


def move_to_newest(store: Store, saved: SavedAnalysis) -> SavedAnalysis:
    """The same view of the newest version, read as that is, but for what the analysis left out."""
    own = saved.implied_settings
    names = {*_MOVED, "item_columns"} if own.get("layout") == ["table"] else _MOVED
    changes = {name: own[name] for name in names & own.keys()}
    newest = store.datasets.versions(saved.dataset)[-1]
    address = saved_view(saved).link(**changes, dataset=newest.id, saved=None)
    return save(store, View.parse(address), saved.name, saved)


def stored_notices(analysis: Analysis) -> html.Div:
    """What every page says at its top about saved work."""
    store, view = analysis.store, analysis.view
    if store.read_only:
        return html.Div()
    faults = store.library.faults(of_files=view.page in ("library", "data"))
    lines = []
    with suppress(AtlasError):  # the page says that the dataset is not here
        if view.page != "library" and store.datasets.get(view["dataset"]):
            lines = [*_about_version(analysis), *_about_settings(analysis)]
    return html.Div([notices(faults, kind="fault"), notices(lines)], className="stored-notices")


def _about_version(analysis: Analysis) -> Iterator[list[Any]]:
    view, datasets = analysis.view, analysis.store.datasets
    shown, newest = datasets.get(view["dataset"]), datasets.versions(view["dataset"])[-1]
    if shown.number < newest.number:
        address = view.without().link(dataset=newest.id, **_LEAVING)
        text = f"This is version {shown.number} of {newest.number} of the data. "
        yield [text, html.A("See it on the newest", href=address)]
    elif view["added"]:
        changes = html.A("See what changed", href=view.on("segments").link(show="changes"))
        yield [f"The newer data is in. This is version {shown.number}. ", changes]


def _about_settings(analysis: Analysis) -> Iterator[list[Any]]:
    store, view = analysis.store, analysis.view
    again = html.A("Mine them again", href=view.without().link(**_LEAVING))
    if saved := opened_analysis(store, view):
        afresh = html.A("Open the dataset afresh", href=store.library.opening(saved.dataset))
        if saved_clusters(store, view) or (view["snapshot"] and not saved.clusters):
            yield [
                f"“{saved.name}”, with its rules and clusters as they were saved. ",
                again,
                afresh,
            ]
        else:
            back = html.A("Back to it", href=saved_view(saved).link())
            yield [f"You have changed settings since opening “{saved.name}”. ", back, afresh]
        return
    if view.with_shown_rules()["snapshot"]:
        yield ["These are the rules as they were saved. ", again]
    own = {
        name: view.query[name]
        for name in sorted((DATASET_SETTINGS - {"rules_only"}) & view.query.keys())
        if view.query[name] != view.kept.get(name) and (name in view.kept or view.page == "data")
    }
    if own:
        names = listed([SETTINGS[name].label for name in own])
        yield [
            f"This view differs from what is kept with the dataset in: {names}. ",
            html.A("Use the dataset's settings", href=view.without().link(**dict.fromkeys(own))),
            html.A("Keep these instead", href=view.keeping(**own)),
        ]


def register(app: Dash, store: Store) -> None:
    @app.server.post("/dataset-settings")
    @open_to_guests
    def keep() -> dict[str, str]:
        """Store the settings that an address names under `keep`, and give the address to show."""
        address = request_field("address", str)
        view = View.parse(address)
        usable = view.usable()[0].query
        names = DATASET_SETTINGS.intersection(query_of(address).get("keep", ()))
        if store.read_only or any(view.query.get(name) != usable.get(name) for name in names):
            return {"address": view.link()}  # the page then says which value cannot be used
        try:
            store.datasets.get(view["dataset"])
            store.library.settings.change(view["dataset"], {n: view.query.get(n) for n in names})
        except AtlasError as error:
            return {"address": view.link(), "error": str(error)}
        return {"address": view.link(**dict.fromkeys(names), **_LEAVING)}
