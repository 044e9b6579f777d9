"""A view's results, for the length of one request."""

import time
from functools import cached_property
from typing import Any

from ..core import Transactions
from ..core.clustering.algorithms import ALGORITHMS
from ..core.pipeline import REGROUP, SELECT, Options, Step, with_theme_defaults
from ..service.cache import Request
from ..service.guests import FIXED
from ..service.store import Store, Unfinished
from .importing import as_detected
from .view import View

_PATIENCE = 0.5  # seconds; most results come within it, and then no progress bar flashes


class Analysis:
    def __init__(self, store: Store, view: View, patience: float | None = None) -> None:
        view = _pinned(view, View.parse(store.shared.address)) if store.shared else view
        self.store, self.view = store, as_detected(store, view)
        self.is_waiting = False  # for a job that is still at work
        self._results: dict[Step, Any] = {}
        self._deadline = time.monotonic() + (patience or _PATIENCE)

    @cached_property
    def data(self) -> Transactions:
        """What the rules are about. It has items but no rows where they came on their own."""
        return self.fetch(REGROUP) if REGROUP in self._chain else self.fetch(self.source).data

    @property
    def source(self) -> Step:
        """The step that gives the rules: mining, the Objects page or an import."""
        return self._chain[-2]

    @cached_property
    def _chain(self) -> tuple[Step, ...]:
        return SELECT.chain(self.view.options)

    @cached_property
    def options(self) -> Options:
        given = self.view.options
        if not ALGORITHMS[self.view["algorithm"]].takes_k:
            given.pop("k", None)  # it stays in the address for the way back
        return with_theme_defaults(given, self.data) if self.view["rules"] == "themes" else given

    def fetch(self, step: Step, **more: Any) -> Any:
        """A step's result. Raises `Unfinished` while its job runs, or if that stopped."""
        if not more and (result := self.peek(step)) is not None:
            return result
        try:
            return self.store.fetch(self._request(step, **more), self._deadline - time.monotonic())
        except Unfinished as unfinished:
            self.is_waiting |= unfinished.job.is_active
            raise

    def peek(self, step: Step) -> Any | None:
        if self._results.get(step) is None:
            self._results[step] = self.store.peek(self._request(step))
        return self._results[step]

    def _request(self, step: Step, **more: Any) -> Request:
        # The themes' defaults depend on the data, so the steps up to the rules go without them.
        options = self.options if SELECT in step.lineage else self.view.options
        return Request(self.view["dataset"], step, {**options, **more}, self.view.link())


def _pinned(view: View, saved: View) -> View:
    """A guest's view has the saved analysis's data and rules, whatever its address says."""
    fixed = FIXED | {"dataset"}
    own = {name: texts for name, texts in view.query.items() if name not in fixed}
    return View(view.page, {name: saved.query[name] for name in saved.query if name in fixed} | own)
