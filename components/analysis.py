"""A view's results, for the length of one request."""

import time
from functools import cached_property
from typing import Any

from ..core import Transactions
from ..core.clustering.algorithms import ALGORITHMS
from ..core.pipeline import READ, Options, Step, with_theme_defaults
from ..service.cache import Request
from ..service.store import Store
from .view import View

_PATIENCE = 0.5  # seconds; most results come within it, and then no progress bar flashes


class Analysis:
    def __init__(self, store: Store, view: View) -> None:
        self.store, self.view = store, view
        self._deadline = time.monotonic() + _PATIENCE

    @cached_property
    def data(self) -> Transactions:
        return self._fetch(Request(self.view["dataset"], READ, self.view.options))

    @cached_property
    def options(self) -> Options:
        given = self.view.options
        if not ALGORITHMS[self.view["algorithm"]].takes_k:
            given.pop("k", None)  # it stays in the address for the way back
        return with_theme_defaults(given, self.data) if self.view["rules"] == "themes" else given

    def fetch(self, step: Step) -> Any:
        """A step's result. Raises `Unfinished` while its job runs, or if that stopped."""
        return self._fetch(Request(self.view["dataset"], step, self.options))

    def peek(self, step: Step) -> Any | None:
        return self.store.peek(Request(self.view["dataset"], step, self.options))

    def _fetch(self, request: Request) -> Any:
        return self.store.fetch(request, self._deadline - time.monotonic())
