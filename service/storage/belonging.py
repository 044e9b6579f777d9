"""Which notes belong to which clusters, and to which saved analysis."""

from collections.abc import Collection
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import compress
from typing import Any, Protocol

import numpy as np

from ...core import AtlasError, Clusters
from ...core.mining.settings import ITEM_CONSTRAINTS
from ...core.pipeline import CLUSTER, SELECT
from ...core.saving.clusters import saved_rules
from ...core.saving.following import follow
from ...core.saving.identity import cluster_keys, is_cluster_key, key_fingerprints, sides_of
from ...core.saving.snapshot import saved_items
from .addresses import Query, options_of, query_of
from .datasets import Datasets
from .notes import CLUSTER_NOTE, NAME, Notes, Subject
from .picks import Pick, Picks
from .saved import SavedAnalysis

_FILTERS = {*ITEM_CONSTRAINTS, "search", "where"}
# A view that lacks one of these shows other things than one that has it.
_NARROWING = {*_FILTERS, "about", "population", "merge", "level", "rules_from"}
_OF_RULES = SELECT.declared().keys() - {"snapshot"}
_OF_CLUSTERS = CLUSTER.declared().keys() - {"snapshot"}
# A saved file never changes.
_saved_rules, _saved_items = lru_cache(maxsize=8)(saved_rules), lru_cache(maxsize=8)(saved_items)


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


def cluster_note_keys(notes: Notes, picks: Picks, address: str, clusters: Clusters) -> str:
    """`SavedAnalysis.note_keys`. A theme that a filter has left without rules is no part of it."""
    query = query_of(address)
    (dataset,), is_filtered = query["dataset"], not _FILTERS.isdisjoint(query)
    subjects = notes.subjects(dataset)
    picked_earlier = {
        pick.key: subjects[pick.key].items
        for pick in picks.all(dataset)
        if is_cluster_key(pick.key) and query_of(pick.address).get("dataset") != [dataset]
    }
    keys = [
        *enumerate(cluster_keys(clusters)),
        *noted_clusters(notes, dataset, clusters).items(),
        *follow(picked_earlier, clusters).items(),
    ]
    return " ".join(sorted({key for one, key in keys if clusters.sizes[one] or not is_filtered}))


class Belongings:
    """Says which notes and picks are those of one saved analysis."""

    def __init__(self, saved: SavedAnalysis, datasets: Datasets) -> None:
        self._saved, self._datasets, self._settings = saved, datasets, saved.settings

    def keys(self, subjects: Collection[Subject]) -> set[str]:
        """Those of its clusters and its rules, and of what was written about within it."""
        written = {subject.key for subject in subjects if self._was_written_within(subject)}
        among_rules = self._among_rules([subject.key for subject in subjects])
        return {*self._saved.note_keys.split(), *written, *among_rules}

    def may_show(self, pick: Pick) -> bool:
        """A pick is drawn in its own view, which must tell of no other filter and no newer data."""
        query = query_of(pick.address)
        return self._is_no_newer(query) and self._agrees(query, _NARROWING & query.keys())

    def _was_written_within(self, subject: Subject) -> bool:
        query, own = query_of(subject.address), [self._saved.id]
        named = {"rules", *_NARROWING} | (_OF_RULES & query.keys())
        if is_cluster_key(subject.key):
            may_belong = query.get("saved") == own
        elif sides := sides_of(subject.key):  # an address does not say which items were dropped
            may_belong = self._items.issuperset(sides.antecedent + sides.consequent)
        else:  # a figure, a comparison or a driver
            may_belong = query.get("saved", own) == own
            named |= _OF_CLUSTERS & query.keys()
        return may_belong and self._is_no_newer(query) and self._agrees(query, named)

    def _agrees(self, query: Query, names: set[str]) -> bool:
        with suppress(AtlasError):
            return _values(query, names) == _values(self._settings, names)
        return False

    def _is_no_newer(self, query: Query) -> bool:
        return query.get("dataset", [""])[-1] in self._versions

    @cached_property
    def _versions(self) -> set[str]:
        version = self._datasets.get(self._saved.dataset)
        return {one.id for one in self._datasets.versions(version.id)[: version.number]}

    @cached_property
    def _items(self) -> frozenset[str]:
        with suppress(AtlasError):
            return _saved_items(self._datasets.get(self._saved.snapshot).path)
        return frozenset()

    def _among_rules(self, keys: list[str]) -> set[str]:
        with suppress(AtlasError):  # it has no clusters
            rules = _saved_rules(self._datasets.get(self._saved.clusters).path)
            return set(compress(keys, np.isin(key_fingerprints(keys), rules)))
        return set()


def _values(query: Query, names: set[str]) -> dict[str, Any]:
    values = options_of({name: query[name] for name in names & query.keys()})
    return values | ({"rules": query.get("rules", ["themes"])} if "rules" in names else {})
