"""Jobs that last as long as a test wants, however fast the kernels are."""

import io
import os
from contextlib import suppress

import psutil
import pytest

from ruleatlas.core.pipeline import MINE
from ruleatlas.service.jobs.process import SHORT_NICENESS
from ruleatlas.service.storage.cache import Request
from ruleatlas.service.store import Unfinished
from tests.processes import wait_for

BASKETS = b"tea,milk\ntea,milk,jam\nbread,jam\n" * 5


def stalling_request(store, name="stalls.csv"):
    """Its file is a named pipe that nobody writes to, so opening it never returns."""
    dataset = store.datasets.add(name, io.BytesIO(BASKETS), len(BASKETS))
    dataset.path.unlink()
    os.mkfifo(dataset.path)
    return Request(dataset.id, MINE, {}, f"rules?dataset={dataset.id}")


def mend(store, request):
    """Put the file back, for the next process that opens it."""
    path = store.datasets.get(request.dataset).path
    path.unlink()
    path.write_bytes(BASKETS)


def start(store, request):
    with pytest.raises(Unfinished):
        store.fetch(request, patience=0)


def until_long(store, request):
    return wait_for(lambda: (job := store.jobs.get(request.key)).is_long and job)


def job_processes(folder):
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.cmdline()[-1:] == [str(folder)] and "worker" in process.cmdline()[-2]:
                found.append(process)
    return found


def long_job_processes(folder):
    return wait_for(
        lambda: [p for p in job_processes(folder) if p.nice() > os.nice(0) + SHORT_NICENESS]
    )
