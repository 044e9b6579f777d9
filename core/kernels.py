"""How kernels are compiled and spread over threads.

Kernels release the GIL and run in a plain thread pool, because numba's own parallel layers
abort after a fork or when two threads call them. numba's cache misses a change to a callee in
another file, so a kernel calls only kernels of its own file, and intrinsics.
"""

from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from typing import Any, TypeVar

import numba
from numba.core import event
from numba.extending import intrinsic

from .progress import COMPILING, report

Function = TypeVar("Function", bound=Callable[..., Any])
Task = TypeVar("Task")
Result = TypeVar("Result")

LEAST_PART = 1 << 15  # light work on fewer rows is over before a thread has started


def kernel(function: Function) -> Function:
    return numba.njit(cache=True, nogil=True, error_model="numpy")(function)


class _CompileNotice(event.Listener):
    """Explain the one long wait after an install; later runs load the kernels from disk."""

    def on_start(self, compilation: Any) -> None:
        if compilation.data["dispatcher"].py_func.__module__.startswith(__package__):
            report(COMPILING)

    def on_end(self, compilation: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())


@intrinsic
def popcount(_context: Any, _word: Any) -> Any:
    """The number of set bits in a uint64, by the processor's own instruction."""

    def emit(_target: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return numba.int64(numba.uint64), emit


def thread_count() -> int:
    """The cores this process may use, or NUMBA_NUM_THREADS where that is set."""
    return numba.config.NUMBA_NUM_THREADS


def in_threads(
    work: Callable[[Task], Result], tasks: Sequence[Task], stage: str
) -> Generator[Result, None, None]:
    """Yield each task's result in order. Few tasks run ahead, so a caller can stop early."""
    threads = min(thread_count(), len(tasks))
    if threads <= 1:
        for done, task in enumerate(tasks):
            report(stage, done / len(tasks))
            yield work(task)
        return
    lead = 4 * threads
    pool = ThreadPoolExecutor(threads)

    def start(task: Task) -> Future[Result]:
        return pool.submit(copy_context().run, work, task)

    try:
        running = deque(map(start, tasks[:lead]))
        for done in range(len(tasks)):
            report(stage, done / len(tasks))
            yield running.popleft().result()
            if done + lead < len(tasks):
                running.append(start(tasks[done + lead]))
    finally:
        pool.shutdown(cancel_futures=True)


def spans(count: int, step: int) -> list[slice]:
    """Cut `range(count)` into slices of `step`; an empty range gives one empty slice."""
    step = max(step, 1)
    return [slice(start, min(start + step, count)) for start in range(0, max(count, 1), step)]


def in_parts(work: Callable[[int, int], object], count: int, stage: str) -> None:
    """Call `work(start, stop)` on a share of `range(count)` per thread, if that many repay it."""
    parts = spans(count, -(-count // max(min(thread_count(), count // LEAST_PART), 1)))
    list(in_threads(lambda part: work(part.start, part.stop), parts, stage))
