"""A job process as the pool sees it. A kernel cannot be interrupted, so stopping means killing."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from multiprocessing import Pipe
from pathlib import Path
from typing import NamedTuple

import psutil

from ..storage.cache import Request
from ..storage.job_table import Job, State
from .settings import JobSettings

REPORT_SECONDS = 0.1
# How much nicer than the server: pages come before short jobs, and those before long ones.
SHORT_NICENESS, _LONG_NICENESS = 4, 14


class Order(NamedTuple):
    """To a job process."""

    key: str
    request: str
    settings: JobSettings


class Progress(NamedTuple):
    """From a job process, several times a second while it works."""

    stage: str
    share_done: float
    is_compiling: bool = False


class Outcome(NamedTuple):
    """From a job process, at the end of an order."""

    state: State
    message: str = ""


class JobProcess:
    def __init__(self, folder: Path, warms_up: bool = False) -> None:
        self.connection, theirs = Pipe()
        with theirs:
            code = f"from {__package__}.worker import main; main({theirs.fileno()}, {warms_up})"
            self._child = subprocess.Popen(
                [sys.executable, "-P", "-c", code, folder],
                stdin=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                process_group=0,  # Ctrl-C goes to the server, and they follow it
            )
        self._process = psutil.Process(self._child.pid)
        self._set_niceness(SHORT_NICENESS)
        self.is_warming_up = warms_up
        self.job: Job | None = None
        self.request: Request | None = None  # the latest, whose results it holds in memory
        self.idle_since, self.has_low_priority = time.monotonic(), False
        self._progress: Progress | None = None
        self._memory_before, self._measured = 0, 0.0

    @property
    def is_idle(self) -> bool:
        return self.job is None and not self.is_warming_up

    def memory(self) -> int:
        """Its own bytes. Mapped files are shared, and the system can drop them."""
        try:
            use = self._process.memory_info()
        except psutil.NoSuchProcess:
            return 0
        return use.rss - getattr(use, "shared", 0)

    def steps_in_common(self, request: Request) -> int:
        return len(set(self.request.keys) & set(request.keys)) if self.request else 0

    def begin(self, job: Job, request: Request, settings: JobSettings) -> None:
        self.job, self.request, self._progress = job, request, None
        self._memory_before, self._measured = self.memory(), time.monotonic()
        with suppress(ConnectionError):  # if it has just died, `receive` will tell
            self.connection.send(Order(job.key, job.request, settings))

    def receive(self) -> Progress | Outcome | None:
        """The latest news. None means that the process has died."""
        try:
            news = self.connection.recv()
            while isinstance(news, Progress) and self.connection.poll():
                news = self.connection.recv()
        except (EOFError, ConnectionError):
            return None
        self._progress = news if isinstance(news, Progress) else None
        return news

    def measured(self, job: Job) -> Job | None:
        """Its job as of now, or None if that was taken only just.

        Time and memory are taken from outside, since a library may keep the process from talking.
        """
        if (passed := time.monotonic() - self._measured) < REPORT_SECONDS:
            return None
        self._measured += passed
        job = job._replace(memory=max(job.memory, self.memory() - self._memory_before))
        if self._progress is None:
            return job._replace(message="Starting")
        stage, share_done, is_compiling = self._progress
        seconds = job.seconds if is_compiling else job.seconds + passed
        return job._replace(message=stage, share_done=share_done, seconds=seconds)

    def become_idle(self) -> None:
        self.job, self.is_warming_up, self.idle_since = None, False, time.monotonic()

    def lower_priority(self) -> None:
        """Leave the processor to pages and short jobs first. This cannot be undone."""
        self.has_low_priority = True
        self._set_niceness(_LONG_NICENESS)

    def _set_niceness(self, steps: int) -> None:
        with suppress(OSError):  # it has died, or has a lower priority already
            os.setpriority(os.PRIO_PGRP, self._child.pid, os.nice(0) + steps)

    def kill(self) -> int:
        """End it, and return its exit status."""
        self._child.kill()
        self.connection.close()
        return self._child.wait()
