"""What the holder of a read-only link may use. All that is not opened here is closed."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from flask import has_request_context

from ...core import InputError
from ...core.pipeline import MINE, RULES, SELECT, SETTINGS, Options, objects
from ..storage.cache import Request, files_among
from ..storage.datasets import Dataset, Datasets
from ..storage.notes import Notes
from ..storage.saved import SavedAnalysis
from ..store import Store
from .mounting import guest_secret

# The settings that say which data is read and which rules are found. A guest cannot change them.
FIXED = frozenset(
    {name for step in SELECT.lineage[:-1] for name in step.settings.declared()}
    | {name for name, setting in SETTINGS.items() if setting.kind is Path}
)
CLOSED = "This read-only link does not include that. Ask the person who sent it."
_SOURCES = {RULES.usual, *RULES.by_setting.values()}
_MINING = {MINE, *objects.RULE_SOURCES.values()}
_NOT_READY = "These rules must be found again. Ask the person who sent the link to open them once."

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
        self._store, self.shared, self.fixed = store, shared, _fixed(options)
        files = files_among(options).values()
        self.datasets = _GuestDatasets(store.datasets, {shared.dataset, *files})
        self.notes = _GuestNotes(store.notes, shared)

    def peek(self, request: Request) -> Any | None:
        return self._store.peek(request) if self._includes(request) else None

    def fetch(self, request: Request, patience: float) -> Any:
        if not self._includes(request):
            raise InputError(CLOSED)
        source = Request(request.dataset, RULES.taken(self.fixed), self.fixed)
        mines = source.step in _MINING and source.step in request.step.chain(self.fixed)
        if mines and self._store.peek(source) is None:
            raise InputError(_NOT_READY)
        return self._store.fetch(request, patience, guest=self.shared.id)

    def _includes(self, request: Request) -> bool:
        """Whether a result is made from the analysis's data, and from no other rules."""
        if request.dataset != self.shared.dataset or _fixed(request.options) != self.fixed:
            return False
        own, asked = RULES.taken(self.fixed).chain(self.fixed), request.step.chain(self.fixed)
        return asked[0] is own[0] and _SOURCES.isdisjoint(set(asked) - set(own))


def _fixed(options: Options) -> dict[str, Any]:
    """The fixed settings that are not at their defaults."""
    given = {name: SETTINGS[name].check(name, options[name]) for name in FIXED & options.keys()}
    return {name: value for name, value in given.items() if value != SETTINGS[name].default}


class _GuestDatasets:
    def __init__(self, datasets: Datasets, ids: set[str]) -> None:
        self._all, self._ids = datasets, ids

    def get(self, dataset_id: str | None) -> Dataset:
        if dataset_id not in self._ids:
            raise InputError(CLOSED)
        return self._all.get(dataset_id)


class _GuestNotes:
    def __init__(self, notes: Notes, shared: SavedAnalysis) -> None:
        self._all, self._dataset = notes, shared.dataset

    def all(self, dataset: str, kind: str) -> dict[str, str]:
        return self._all.all(dataset, kind) if dataset == self._dataset else {}

    def set(self, dataset: str, kind: str, key: str, text: str) -> None:
        raise InputError(CLOSED)
