"""What the holder of a read-only link may use. All that is not opened here is closed."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from flask import has_request_context

from ...core import InputError
from ...core.pipeline import RULES, SELECT, SETTINGS, Options
from ..storage.belonging import Belongings
from ..storage.cache import Request, files_among
from ..storage.datasets import Dataset, Datasets
from ..storage.notes import Notes, Subject
from ..storage.picks import Pick, Picks
from ..storage.saved import SavedAnalysis
from ..store import Store
from .mounting import guest_secret

_UP_TO_RULES = frozenset(SELECT.lineage[:-1])
# The settings that say which data is read and which rules are found. A guest cannot change them.
FIXED = frozenset(
    {name for step in _UP_TO_RULES for name in step.settings.declared()}
    | {name for name, setting in SETTINGS.items() if setting.kind is Path}
)
CLOSED = "This read-only link does not include that. Ask the person who sent it."
_SOURCES = {RULES.usual, *RULES.by_setting.values()}

Handler = TypeVar("Handler", bound=Callable[..., Any])


def open_to_guests(handler: Handler) -> Handler:
    """Let guests call a route or a callback. It goes below the decorator that registers it."""
    vars(handler)["is_open_to_guests"] = True
    return handler


def is_open_to_guests(handler: Callable[..., Any] | None) -> bool:
    return getattr(handler, "is_open_to_guests", False)


def is_fixed_for_caller(setting: str) -> bool:
    """Whether a guest is asking, who cannot change this setting."""
    return setting in FIXED and has_request_context() and guest_secret() is not None


class GuestStore:
    """What pages get in place of the `Store`: one saved analysis, and no jobs, pool or library."""

    read_only = True

    def __init__(self, store: Store, shared: SavedAnalysis, options: Options) -> None:
        """`options` are those with which the analysis opens."""
        self._store, self.shared, self._options = store, shared, options
        self._files = {shared.dataset, shared.clusters, *files_among(options).values()}
        self.datasets = _GuestDatasets(store.datasets, self._files)
        belongings = Belongings(shared, store.datasets)
        self.notes = _GuestNotes(store.notes, shared.dataset, belongings)
        self.picks = _GuestPicks(store.picks, self.notes, belongings)

    def peek(self, request: Request) -> Any | None:
        return self._store.peek(request) if self._includes(request) else None

    def fetch(self, request: Request, patience: float) -> Any:
        if not self._includes(request):
            raise InputError(CLOSED)
        return self._store.fetch(request, patience, guest=self.shared.id)

    def _includes(self, request: Request) -> bool:
        """Whether a result is made from the analysis's data, and from no other rules."""
        if request.dataset != self.shared.dataset:
            return False
        own = RULES.taken(self._options).chain(self._options)
        asked = request.step.chain(request.options)
        return (
            self._files.issuperset(files_among(request.options).values())
            and asked[0] is own[0]
            and _SOURCES.isdisjoint(set(asked) - set(own))
            and all(
                step.arguments(request.options) == step.arguments(self._options)
                for step in _UP_TO_RULES.intersection(asked)
            )
        )


class _GuestDatasets:
    def __init__(self, datasets: Datasets, ids: set[str]) -> None:
        self._all, self._ids = datasets, ids

    def get(self, dataset_id: str | None) -> Dataset:
        if dataset_id not in self._ids:
            raise InputError(CLOSED)
        return self._all.get(dataset_id)


class _GuestNotes:
    """Only those that belong to the analysis, whatever the guest's view."""

    def __init__(self, notes: Notes, dataset: str, belongings: Belongings) -> None:
        self._all, self._dataset, self._belongings = notes, dataset, belongings

    def all(self, dataset: str, kind: str) -> dict[str, str]:
        own = self.subjects(dataset)
        return {key: text for key, text in self._all.all(dataset, kind).items() if key in own}

    def subjects(self, dataset: str) -> dict[str, Subject]:
        return self._subjects if dataset == self._dataset else {}

    @cached_property
    def _subjects(self) -> dict[str, Subject]:
        subjects = self._all.subjects(self._dataset)
        own = self._belongings.keys(subjects.values())
        return {key: subject for key, subject in subjects.items() if key in own}


class _GuestPicks:
    def __init__(self, picks: Picks, notes: _GuestNotes, belongings: Belongings) -> None:
        self._all, self._notes, self._belongings = picks, notes, belongings

    def all(self, dataset: str) -> list[Pick]:
        own = self._notes.subjects(dataset)
        picks = self._all.all(dataset)
        return [pick for pick in picks if pick.key in own and self._belongings.may_show(pick)]
