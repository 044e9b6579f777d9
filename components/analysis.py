"""A view's results, for the length of one request."""

import time
from pathlib import Path
from typing import Any

from ..core.pipeline import CLUSTER, LABEL, REGROUP, SELECT, Options, Run, Step
from ..core.pipeline.analysis import takes_k
from ..core.pipeline.step import SAVED_CLUSTERS
from ..core.tables.outcome import has_outcome
from ..service.storage.cache import Request
from ..service.store import Store, Unfinished
from .stored_settings import OF_CLUSTERS, completed, saved_clusters
from .view import View

_PATIENCE = 0.5  # seconds; most results come within it, and then no progress bar flashes


class Analysis(Run):
    """A run whose results are kept in the store, and computed by its jobs."""

    def __init__(self, store: Store, view: View, patience: float | None = None) -> None:
        self.store, self.view = store, completed(store, view)
        given = {**self.view.options, "themes": view["rules"] == "themes"}
        given[SAVED_CLUSTERS] = saved_clusters(store, self.view)
        if not takes_k(view["algorithm"]):
            given.pop("k", None)  # it stays in the address for the way back
        if view.page == "measures" and view["over"] == "mined":
            given.setdefault("screen", False)  # all mined rules, as the command studies them
        super().__init__(None, given, compares=view.page == "compare")
        self.is_waiting = False  # for a job that is still at work
        self._ready: dict[Step, Any] = {}
        self._deadline = time.monotonic() + (patience or _PATIENCE)

    @property
    def files(self) -> list[tuple[str, Path]]:
        dataset = self.store.datasets.get(self.view["dataset"])
        return [(file.name, file.path) for file in dataset.files]

    @property
    def name(self) -> str:
        return self.store.datasets.get(self.view["dataset"]).name

    def file_name(self, value: str) -> str:
        return self.store.datasets.get(value).file_name

    def options_for(self, step: Step) -> Options:
        """A kept outcome that the data has lost is passed over, so that another can be chosen."""
        options = super().options_for(step)
        if (outcome := options.get("outcome")) and "outcome" in step.declared():
            data = self.peek(REGROUP)
            if data is not None and not has_outcome(data, outcome):
                return {**options, "outcome": None}
        return options

    def fetch(self, step: Step, **more: Any) -> Any:
        """A step's result. Raises `Unfinished` while its job runs, or if that stopped."""
        result = None if more else self.peek(step)
        if not OF_CLUSTERS.isdisjoint(more):
            more[SAVED_CLUSTERS] = None
        return super().fetch(step, **more) if result is None else result

    def peek(self, step: Step) -> Any | None:
        """A step's result if it is ready. This starts no job for it."""
        if self._ready.get(step) is None:
            self._ready[step] = self.store.peek(self.request(step))
        return self._ready[step]

    def unfiltered_view(self) -> View:
        """The view of all mined rules, with no filter and no themes."""
        return View.parse(self.view.without(SELECT, CLUSTER, LABEL).link(rules="all"))

    def request(self, step: Step, options: Options | None = None) -> Request:
        """What the store is asked for a step's result."""
        options = self.options_for(step) if options is None else options
        return Request(self.view["dataset"], step, options, self.view.link())

    def compute(self, step: Step, options: Options) -> Any:
        try:
            return self.store.fetch(self.request(step, options), self._deadline - time.monotonic())
        except Unfinished as unfinished:
            self.is_waiting |= unfinished.job.is_active
            raise
