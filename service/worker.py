"""A job process. It carries out one order at a time, and ends with the pool that started it."""

import errno
import logging
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import nullcontext, suppress
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from ..core import AtlasError
from ..core.pipeline import LABEL
from ..core.progress import COMPILING, listening
from . import warmup
from .cache import Request, files_among
from .cluster import ClusterError, on_cluster, run_step
from .folder import DataFolder
from .job_process import Order, Outcome, Progress
from .jobs import OWN_FAULT

_REPORT_SECONDS = 0.1
_OUTDATED = "Rule Atlas was updated while it was running. Restart the server."


class Worker:
    def __init__(self, folder: DataFolder, pool: Connection) -> None:
        self._pool, self._datasets = pool, folder.datasets()
        # Room for one chain of steps: a rule set keeps its similarity matrices, which are large.
        self._cache = folder.cache(in_memory=len(LABEL.chain({})) + 1)
        self._compiler = warmup.SharedCompiler()
        self._orders: SimpleQueue[Order] = SimpleQueue()
        self._progress: Progress | None = None  # None between orders
        self._expects_compiling = False
        self._turnover = threading.Lock()

    def serve(self, warms_up: bool) -> None:
        threading.Thread(target=self._keep_in_touch, daemon=True).start()
        if warms_up:
            self._carry_out(warmup.compile_kernels)
        threading.Thread(target=warmup.load_usual_kernels, daemon=True).start()
        while True:
            self._carry_out(partial(self._compute, self._orders.get()))

    def _keep_in_touch(self) -> None:
        """Take orders and send progress until the pool is gone."""
        try:
            while True:
                since = time.monotonic()
                if self._pool.poll(_REPORT_SECONDS):
                    self._orders.put(self._pool.recv())
                else:
                    self._report(time.monotonic() - since)
        finally:
            os._exit(0)

    def _report(self, seconds_passed: float) -> None:
        with self._turnover:
            if progress := self._progress:
                if not self._compiler.is_busy:
                    progress = progress._replace(seconds=progress.seconds + seconds_passed)
                    self._progress = progress
                elif self._expects_compiling:
                    progress = progress._replace(stage=COMPILING)
                self._pool.send(progress)

    def _note(self, stage: str, share_done: float) -> None:
        with self._turnover:
            if stage == COMPILING:
                self._expects_compiling = True
            elif self._progress:
                self._progress = Progress(stage, share_done, self._progress.seconds)

    def _carry_out(self, work: Callable[[], None]) -> None:
        self._progress, self._expects_compiling = (
            Progress("Starting", 0.0, 0.0),
            not warmup.is_done(),
        )
        with listening(self._note):
            outcome = _attempt(work)
        with self._turnover, suppress(ConnectionError):
            self._progress = None
            self._pool.send(outcome)

    def _compute(self, order: Order) -> None:
        """Compute and store a request's missing steps."""
        request = Request.from_json(order.request)
        if request.key != order.key:
            raise AtlasError(_OUTDATED)
        files = files_among(request.options)
        options = {**request.options, **{n: self._datasets.get(f).path for n, f in files.items()}}
        results: list[Any] = self._cache.finished(request)
        steps = [*zip(request.step.chain(options), request.keys, strict=True)][len(results) :]
        with on_cluster(order.scheduler) if order.scheduler else nullcontext():
            for step, key in steps:
                source = results[-1] if results else self._datasets.get(request.dataset).path
                result = run_step(step, source, options)
                self._cache.put(key, result, results)
                results.append(result)


def _attempt(work: Callable[[], None]) -> Outcome:
    try:
        work()
    except ClusterError as error:
        return Outcome("stopped", str(error))
    except AtlasError as error:
        return Outcome("failed", str(error))
    except MemoryError:
        cause = "The job ran out of memory. Raise the minimum support or filter the rules."
        return Outcome("stopped", cause)
    except OSError as error:
        is_full = error.errno in (errno.ENOSPC, errno.EDQUOT, None)  # NumPy gives no number
        remedy = "Make room on its disk" if is_full else "Check that the server may write there"
        cause = f"The data folder could not be used: {error.strerror or 'it is full'}. {remedy}."
        return Outcome("stopped", cause)
    except Exception:
        logging.exception("A job failed")
        return Outcome("failed", OWN_FAULT)
    return Outcome("done")


def main(descriptor: int, warms_up: bool) -> None:
    with suppress(OSError):  # where memory runs out, Linux then kills a job and not the server
        Path("/proc/self/oom_score_adj").write_text("1000")
    Worker(DataFolder(Path(sys.argv[1])), Connection(descriptor)).serve(warms_up)
