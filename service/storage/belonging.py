"""Which notes belong to which clusters, and to which saved analysis."""

from collections.abc import Collection
from contextlib import suppress
from functools import lru_cache
from itertools import compress
from typing import Any, Protocol
from urllib.parse import parse_qs

import numpy as np

from ...core import AtlasError, Clusters
from ...core.mining.settings import ITEM_CONSTRAINTS
from ...core.pipeline import SELECT
from ...core.saving.clusters import saved_rules
from ...core.saving.following import follow
from ...core.saving.identity import cluster_keys, is_cluster_key, key_fingerprints
from .addresses import Query, options_of, query_of
from .datasets import Datasets
from .notes import CLUSTER_NOTE, NAME, Subject
from .saved import SavedAnalysis

_FILTERS = {*ITEM_CONSTRAINTS, "search", "where"}
# A view that lacks one of these shows other things than one that has it.
_NARROWING = {*_FILTERS, "about", "population", "merge", "level", "rules_from"}
_saved_rules = lru_cache(maxsize=8)(saved_rules)  # a saved file never changes


class ReadableNotes(Protocol):
    def all(self, dataset: str, kind: str) -> dict[str, str]: ...
    def subjects(self, dataset: str) -> dict[str, Subject]: ...


def noted_clusters(notes: ReadableNotes, dataset: str, clusters: Clusters) -> dict[int, str]:
    """For each cluster that has a name or a note, or follows one that has, the key of those."""
    written = notes.all(dataset, NAME) | notes.all(dataset, CLUSTER_NOTE)
    # A cluster whose followed name was erased counts too, or the name would come back.
    earlier = {
        key: subject.items
        for key, subject in notes.subjects(dataset).items()
        if key in written or subject.continues
    }
    return follow(earlier, clusters)


def cluster_note_keys(notes: ReadableNotes, address: str, clusters: Clusters) -> str:
    """`SavedAnalysis.note_keys`. A theme that a filter has left without rules is no part of it."""
    query = query_of(address)
    is_filtered = not _FILTERS.isdisjoint(query)
    shown = [one for one, size in enumerate(clusters.sizes) if size or not is_filtered]
    own, followed = cluster_keys(clusters), noted_clusters(notes, query["dataset"][0], clusters)
    return " ".join(
        sorted({key for one in shown for key in (own[one], followed.get(one, own[one]))})
    )


def keys_of_analysis(
    saved: SavedAnalysis, subjects: Collection[Subject], datasets: Datasets
) -> set[str]:
    """The keys of those subjects that belong to a saved analysis.

    They are its clusters and its rules, other clusters that were written about with it open,
    and the findings and figures that were written about under its settings and no newer data.
    """
    keys = set(saved.note_keys.split())
    settings = _rule_settings(parse_qs(saved.dataset_settings or "") | query_of(saved.address))
    versions = [[version.id] for version in datasets.versions(saved.dataset)]
    so_far = versions[: datasets.get(saved.dataset).number]
    for key, _, address, *_ in subjects:
        query = query_of(address)
        if is_cluster_key(key):
            may_belong = query.get("saved") == [saved.id]
        else:
            may_belong = query.get("dataset") in so_far
        if may_belong and _is_within(query, settings):
            keys.add(key)
    return keys | _among_rules(saved, [subject.key for subject in subjects], datasets)


def _among_rules(saved: SavedAnalysis, keys: list[str], datasets: Datasets) -> set[str]:
    with suppress(AtlasError):  # it has no clusters
        is_among = np.isin(key_fingerprints(keys), _saved_rules(datasets.get(saved.clusters).path))
        return set(compress(keys, is_among))
    return set()


def _is_within(query: Query, saved: dict[str, Any]) -> bool:
    """Whether a view has the saved settings, as far as it names any."""
    with suppress(AtlasError):
        own = _rule_settings(query)
        return all(own.get(name) == saved.get(name) for name in own.keys() | _NARROWING)
    return False


def _rule_settings(query: Query) -> dict[str, Any]:
    names = (SELECT.declared().keys() | _NARROWING) - {"snapshot"}
    settings = options_of({name: query[name] for name in names & query.keys()})
    return settings | {"rules": query.get("rules", ["themes"])}
