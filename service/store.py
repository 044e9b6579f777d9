"""What pages ask for results. Nothing is computed here: a missing result becomes a job."""

import time
from pathlib import Path
from typing import Any

from .jobs.pool import Pool
from .jobs.settings import JobSettings
from .storage.cache import WEB_MEMORY, Request
from .storage.folder import DataFolder
from .storage.job_table import Job
from .storage.saved import SavedAnalysis

_POLL_SECONDS = 0.005


class Unfinished(Exception):
    """The result is not there: its job is waiting, running, failed or cancelled."""

    def __init__(self, job: Job) -> None:
        self.job = job


class Store:
    # These two tell it from the `GuestStore`, which pages get under a read-only link.
    shared: SavedAnalysis | None = None
    read_only = False

    def __init__(self, path: Path, job_settings: JobSettings | None = None) -> None:
        self.folder = DataFolder(path.resolve())
        self.folder.prepare()
        self.datasets, self.jobs = self.folder.datasets(), self.folder.jobs()
        self.pool = Pool(self.folder, job_settings)
        self._cache = self.folder.cache(in_memory=WEB_MEMORY)
        self.library = self.folder.library(self._cache)
        self.notes, self.picks = self.library.notes, self.library.picks

    def peek(self, request: Request) -> Any | None:
        """The result if it is ready. This starts nothing."""
        results = self._cache.finished(request)
        return results[-1] if len(results) == len(request.keys) else None

    def fetch(self, request: Request, patience: float, guest: str = "") -> Any:
        """The result, or `Unfinished` if its job does not deliver within `patience` seconds.

        Requests that name the same `guest` get one job at a time.
        """
        deadline = time.monotonic() + patience
        while (result := self.peek(request)) is None:
            self.datasets.get(request.dataset)
            if not (guest and self.jobs.count_active(guest)):
                self.jobs.submit(request.key, request.to_json(), guest)
            elif not self.jobs.get(request.key):
                raise Unfinished(Job(request.key, "", "queued", "", 0, 0, 0, False, time.time()))
            self.pool.revive()
            while job := self.jobs.get(request.key):
                if not job.is_active or time.monotonic() > deadline:
                    raise Unfinished(job)
                time.sleep(_POLL_SECONDS)
        return result
