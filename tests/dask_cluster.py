"""A real Dask scheduler and workers as processes of their own, on loopback only."""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np

from ruleatlas.core.ground.progress import report
from tests.processes import wait_for

DASK = Path(sys.executable).with_name("dask")
ON_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextmanager
def dask_cluster(folder, workers, tls=()):
    """Give the scheduler's address and the processes, its own first. Nothing restarts them."""
    environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[1])}
    with ExitStack() as stack:

        def launch(name, *arguments):
            log = stack.enter_context((folder / f"{name}.log").open("w"))
            command = [DASK, *arguments, *ON_LOOPBACK, *tls]
            process = subprocess.Popen(command, stdout=log, stderr=log, cwd=folder, env=environment)
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        contact = folder / "scheduler.json"
        protocol = ["--protocol", "tls" if tls else "tcp"]
        listening = ["--port", "0", "--scheduler-file", contact, *protocol]
        scheduler = launch("scheduler", "scheduler", *listening)
        joining = ["--scheduler-file", contact, "--nthreads", "1", "--no-nanny", *protocol]
        names = [f"worker-{number}" for number in range(workers)]
        processes = [launch(name, "worker", "--name", name, *joining) for name in names]
        for name in names:
            wait_for(lambda name=name: "Registered to" in (folder / f"{name}.log").read_text())
        yield json.loads(contact.read_text())["address"], [scheduler, *processes]


def work_forever(_shared, _task):
    while True:
        report("Still at it", np.float32(0.5))
        time.sleep(0.02)
