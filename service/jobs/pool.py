"""One pool of job processes for a data folder, however many web processes share it.

Every web process has a thread that waits for one file lock, and the holder runs the jobs. When
that process ends, for whatever reason, its job processes end too and the next thread takes over.
"""

import logging
import threading
from contextlib import closing

from ...core import LimitError
from ..storage.folder import DataFolder
from .runner import Runner
from .settings import JobSettings

_TAKEOVER_SECONDS, _PAUSE_SECONDS = 0.2, 1


class Pool:
    def __init__(self, folder: DataFolder, settings: JobSettings | None = None) -> None:
        self._folder, self.settings = folder, settings or JobSettings.from_environment()
        self._closed, self._starting = threading.Event(), threading.Lock()
        self._thread: threading.Thread | None = None

    def revive(self) -> None:
        """Make sure that jobs get run. A thread does not survive a fork, so it may start anew."""
        with self._starting:
            if not (self._thread and self._thread.is_alive()):
                self._thread = threading.Thread(target=self._serve, name="pool", daemon=True)
                self._thread.start()

    def close(self) -> None:
        self._closed.set()
        if self._thread:
            self._thread.join()

    def _serve(self) -> None:
        reported = ""
        while not self._closed.is_set():
            try:
                self._run_jobs_in_turn()
            except Exception as error:  # such as a full disk, which may pass
                if reported != (reported := str(error)):
                    is_expected = isinstance(error, LimitError | OSError)
                    logging.error("Jobs cannot run now: %s", error, exc_info=not is_expected)
                self._closed.wait(_PAUSE_SECONDS)

    def _run_jobs_in_turn(self) -> None:
        import fcntl  # here, since Windows has none and the report imports this module

        with (self._folder.work / "pool.lock").open("w") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                self._closed.wait(_TAKEOVER_SECONDS)
                return
            with closing(Runner(self._folder, self.settings)) as runner:
                while not self._closed.is_set():
                    runner.turn()
