"""A job process. It carries out one order at a time, and ends with the pool that started it."""

import errno
import logging
import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from queue import SimpleQueue

from ...core import AtlasError, InputError
from ...core.ground.progress import COMPILING, listening
from ...core.pipeline.step import run_steps
from ...core.reading import AmbiguousFileWarning
from .. import warmup
from ..storage.cache import Request, files_among
from ..storage.folder import DataFolder
from ..storage.job_table import OWN_FAULT
from .dask_cluster import ClusterError, on_cluster, run_step
from .process import REPORT_SECONDS, Order, Outcome, Progress

_SPARE_MEMORY = 100e6  # bytes of results kept loaded, beside those of the latest job
_DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, None)  # NumPy gives no number
_OUTDATED = "Rule Atlas was updated while it was running. Restart the server."


class Worker:
    def __init__(self, folder: DataFolder, pool: Connection) -> None:
        self._pool, self._datasets = pool, folder.datasets()
        self._cache = folder.cache(in_memory=_SPARE_MEMORY)
        self._compiler = warmup.SharedCompiler()
        self._orders: SimpleQueue[Order] = SimpleQueue()
        self._progress: Progress | None = None  # None between orders
        self._expects_compiling = False
        self._progress_lock = threading.Lock()

    def serve(self, warms_up: bool) -> None:
        _in_background(self._exchange_messages)
        if warms_up:
            self._carry_out(warmup.compile_kernels)
        _in_background(warmup.load_usual_kernels)
        while True:
            self._carry_out(partial(self._compute, self._orders.get()))

    def _exchange_messages(self) -> None:
        """Take orders and send progress until the pool is gone."""
        try:
            while True:
                if self._pool.poll(REPORT_SECONDS):
                    self._orders.put(self._pool.recv())
                else:
                    self._report()
        finally:
            os._exit(0)

    def _report(self) -> None:
        with self._progress_lock:
            if progress := self._progress:
                is_compiling = self._compiler.is_busy
                stage = COMPILING if is_compiling and self._expects_compiling else progress.stage
                self._pool.send(Progress(stage, progress.share_done, is_compiling))

    def _note(self, stage: str, share_done: float) -> None:
        with self._progress_lock:
            if stage == COMPILING:
                self._expects_compiling = True
            elif self._progress:
                self._progress = Progress(stage, float(share_done))

    def _carry_out(self, work: Callable[[], None]) -> None:
        self._expects_compiling = not warmup.is_done()
        with self._progress_lock, suppress(ConnectionError):
            self._progress = Progress("Starting", 0.0)
            self._pool.send(self._progress)  # its time counts from now, even if it says no more
        with listening(self._note):
            outcome = _attempt(work)
        with self._progress_lock, suppress(ConnectionError):
            self._progress = None
            self._pool.send(outcome)

    def _compute(self, order: Order) -> None:
        """Compute and store a request's missing steps."""
        request = Request.from_json(order.request)
        if request.key != order.key:
            raise AtlasError(_OUTDATED)
        files = files_among(request.options)
        options = {**request.options, **{n: self._datasets.get(f).source for n, f in files.items()}}
        finished, file = self._cache.finished(request), self._datasets.get(request.dataset).source
        steps = request.step.chain(options)
        try:
            with on_cluster(order.settings.scheduler):
                for index, result in run_steps(steps, file, options, finished, run_step):
                    if index == 0:
                        self._datasets.note_reading(request.dataset, worked=True)
                    self._cache.put(request.keys, [*finished, result])
        except InputError:
            self._datasets.note_reading(request.dataset, worked=bool(finished))
            raise


def _in_background(work: Callable[[], None]) -> None:
    threading.Thread(target=work, daemon=True).start()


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
        is_full = error.errno in _DISK_FULL
        remedy = "Make room on its disk" if is_full else "Check that the server may write there"
        cause = f"The data folder could not be used: {error.strerror or 'it is full'}. {remedy}."
        return Outcome("stopped", cause)
    except Exception:
        logging.exception("A job failed")
        return Outcome("failed", OWN_FAULT)
    return Outcome("done")


def main(descriptor: int, warms_up: bool) -> None:
    # A service manager signals all processes at once. The job is then to resume, not to fail.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    with suppress(OSError):  # where memory runs out, Linux then kills a job and not the server
        Path("/proc/self/oom_score_adj").write_text("1000")
    warnings.simplefilter("ignore", AmbiguousFileWarning)  # the page asks the user
    Worker(DataFolder(Path(sys.argv[1])), Connection(descriptor)).serve(warms_up)
