"""A job process. It takes one job at a time, and ends on a cancel or with the server."""

import logging
import os
import sys
import threading
import time
from pathlib import Path
from typing import Any

from ..core import AtlasError, cluster, select, themes
from ..core.measures.study import study
from ..core.pipeline import LABEL, SETTINGS
from ..core.progress import listening
from ..core.reading import read
from .cache import Request
from .datasets import SAMPLES
from .folder import DataFolder
from .jobs import OWN_FAULT

_POLL_SECONDS, _WATCH_SECONDS = 0.01, 0.1
_TRIM_SECONDS = 60
_OUTDATED = "Rule Atlas was updated while it was running. Restart the server."


class Worker:
    def __init__(self, folder: DataFolder, slot: int) -> None:
        self._slot, self._jobs, self._datasets = slot, folder.jobs(), folder.datasets()
        # Room for one chain of steps: a rule set keeps its similarity matrices, which are large.
        self._cache = folder.cache(in_memory=len(LABEL.chain({})) + 1)
        self._progress: tuple[str, float] | None = None  # None between jobs
        self._turnover = threading.Lock()

    def serve(self) -> None:
        last_trim = 0.0
        while True:
            # The first worker gets first pick, since it holds the latest rules in memory.
            job = self._jobs.claim(self._slot, min_age=5 * _POLL_SECONDS * self._slot)
            if job is None:
                time.sleep(_POLL_SECONDS)
                continue
            self._note("Starting", 0.0)
            request = Request.from_json(job.request)
            failure = self._attempt(request) if request.key == job.key else _OUTDATED
            with self._turnover:
                self._progress = None
                if failure:
                    self._jobs.fail(self._slot, failure)
                self._jobs.release(self._slot)
            if not failure and time.time() > last_trim + _TRIM_SECONDS:
                self._cache.trim(keep=request.keys)
                last_trim = time.time()

    def watch(self, server: int) -> None:
        """Publish progress, and stop by ending the process: a kernel cannot be interrupted."""
        try:
            while os.getppid() == server:
                with self._turnover:
                    if self._progress and not self._jobs.advance(self._slot, *self._progress):
                        return
                time.sleep(_WATCH_SECONDS)
            self._jobs.release(self._slot)
        finally:
            os._exit(0)

    def _note(self, stage: str, share_done: float) -> None:
        self._progress = (stage, share_done)

    def _attempt(self, request: Request) -> str | None:
        """Compute and store a request's missing steps. Return what went wrong, if anything."""
        try:
            with listening(self._note):
                self._compute(request)
        except AtlasError as error:
            return str(error)
        except MemoryError:
            return "The job ran out of memory. Raise the minimum support, or filter the rules."
        except OSError as error:
            return f"The data folder could not be used: {error.strerror}."
        except Exception:
            logging.exception("A job failed")
            return OWN_FAULT
        return None

    def _compute(self, request: Request) -> None:
        results: list[Any] = self._cache.finished(request)
        chain = request.step.chain(request.options)
        # A setting that names a file names an upload here, and never a path.
        files = {name for name in request.options if SETTINGS[name].kind is Path}
        paths = {name: self._datasets.get(request.options[name]).path for name in files}
        for index, (step, key) in enumerate(zip(chain, request.keys, strict=True)):
            if index == len(results):
                source = results[-1] if results else self._datasets.get(request.dataset).path
                results.append(step.run(source, {**request.options, **paths}))
            self._cache.put(key, results[index], results[:index])


def warm_up() -> None:
    """Compile or load the kernels while the user is still choosing a file."""
    rules = themes(read(SAMPLES[0].path)).clusters.rules
    for algorithm in ("pam", "average"):
        cluster(rules, algorithm=algorithm).label("medoid")
    study(select(rules, hide_redundant=True))


def main() -> None:
    path, slot, server = sys.argv[1:]
    worker = Worker(DataFolder(Path(path)), int(slot))
    threading.Thread(target=worker.watch, args=[int(server)], daemon=True).start()
    if slot == "0":
        warm_up()
    worker.serve()
