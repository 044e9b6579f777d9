"""Keeps the job processes alive, however many web processes share them.

Each job process holds a file lock for life. A lock that can be taken therefore means a dead
process, whatever killed it, and whoever takes the lock starts the next one.
"""

import fcntl
import os
import subprocess
import sys

from . import worker
from .folder import DataFolder

SIZE = 2  # so that a short job does not wait behind one long one
_KILLED = (
    "The job's process was killed, most likely for lack of memory. "
    "Raise the minimum support, or filter the rules before clustering."
)


class Pool:
    def __init__(self, folder: DataFolder) -> None:
        self._folder, self._jobs = folder, folder.jobs()
        self._children: dict[int, subprocess.Popen[bytes]] = {}

    def revive(self) -> None:
        """Start any job process that is missing, and fail the job that it died on."""
        for slot in range(SIZE):
            with (self._folder.work / f"worker-{slot}.lock").open("w") as lock:
                try:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    continue
                self._jobs.fail(slot, _KILLED)
                if slot in self._children:
                    self._children[slot].wait()
                arguments = map(str, (self._folder.path, slot, os.getpid()))
                self._children[slot] = subprocess.Popen(
                    [
                        sys.executable,
                        "-P",
                        "-c",
                        f"import {worker.__name__} as w; w.main()",
                        *arguments,
                    ],
                    stdin=subprocess.DEVNULL,
                    pass_fds=[lock.fileno()],
                    start_new_session=True,  # Ctrl-C goes to the server, and they follow it
                )

    def close(self) -> None:
        for slot, child in self._children.items():
            if child.poll() is None:
                child.kill()
                child.wait()
                self._jobs.release(slot)
