"""Completes a view with what is stored: its dataset's own settings, or a saved analysis's."""

from collections.abc import Collection
from dataclasses import replace

from ..core.pipeline import CLUSTER, DATASET_SETTINGS
from ..service.access.guests import FIXED
from ..service.storage.addresses import Query, query_of
from ..service.storage.saved import SavedAnalysis
from ..service.store import Store
from .importing import as_detected
from .view import View

_OF_RULES = FIXED - {"snapshot"}
OF_CLUSTERS = {"rules", *CLUSTER.declared()} - {"snapshot"}


def opened_analysis(store: Store, view: View) -> SavedAnalysis | None:
    """The saved analysis that a view shows, or started from."""
    saved = store.shared or (view["saved"] and store.library.analyses.find(view["saved"]))
    return saved if saved and saved.dataset == view["dataset"] else None


def completed(store: Store, view: View) -> View:
    """The address wins over what is stored, except that a guest has the saved data and rules."""
    given = {name: texts for name, texts in view.query.items() if texts != view.kept.get(name)}
    if shared := store.shared:
        fixed, saved_query = FIXED | {"dataset"}, query_of(shared.address)
        given = {name: texts for name, texts in given.items() if name not in fixed}
        given |= {name: saved_query[name] for name in saved_query if name in fixed}
    view = View(view.page, given)
    if saved := opened_analysis(store, view):
        kept = _known(saved.implied_settings, {*DATASET_SETTINGS, "variety"})
        if view.page == "compare" or not _agrees(given, saved, {"algorithm"}):
            kept.pop("variety", None)  # other algorithms have their own default
        now = View(view.page, kept | given)
        is_imported = now["rules_only"] or now["rules_from"]  # these are read from their own file
        if _agrees(now.query, saved, _OF_RULES) and not is_imported:
            kept["snapshot"] = [saved.snapshot]
    else:
        stored = store.library.settings.of(view["dataset"]) if view["dataset"] else {}
        kept = _known(stored, DATASET_SETTINGS)
    return replace(as_detected(store, View(view.page, kept | given)), kept=kept)


def saved_clusters(store: Store, view: View) -> str | None:
    """The file of a completed view's clusters, while it has the settings that were saved."""
    saved = opened_analysis(store, view)
    if saved and saved.clusters and _agrees(view.with_shown_rules().query, saved, OF_CLUSTERS):
        return saved.clusters
    return None


def _known(stored: Query, names: Collection[str]) -> dict[str, list[str]]:
    return {name: texts for name, texts in stored.items() if name in names}


def _agrees(query: Query, saved: SavedAnalysis, names: Collection[str]) -> bool:
    then = saved.settings
    return all(query.get(name) == then.get(name) for name in names)
