"""How kernels are compiled and spread over threads.

Kernels release the GIL and run in a plain thread pool, because numba's own parallel layers
abort after a fork or when two threads call them. numba's cache misses a change to a callee in
another file, so a kernel calls only kernels of its own file, and intrinsics.
numba takes long to import, so that waits until the first kernel is called.
"""

import threading
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from functools import cache, update_wrapper
from typing import Any, TypeVar, cast

from .progress import COMPILING, report

Function = TypeVar("Function", bound=Callable[..., Any])
Task = TypeVar("Task")
Result = TypeVar("Result")

_LEAST_SHARE = 1 << 15  # light work on fewer rows is over before a thread has started
_MOST_SHARES = 8  # and it waits for memory, so more threads gain nothing
_handing_over = threading.Lock()


class _Deferred:
    """Stands for a kernel or an intrinsic until one of the kernels beside it is called."""

    def __init__(self, function: Callable[..., Any], is_intrinsic: bool) -> None:
        update_wrapper(self, function)
        self._function, self._is_intrinsic = function, is_intrinsic
        self._made: Any = None

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        with _handing_over:
            made = self._make()
        return made(*arguments, **named)

    def _make(self) -> Any:
        if self._made is None:
            numba = _numba()
            njit = numba.njit(cache=True, nogil=True, error_model="numpy")
            self._made = (numba.extending.intrinsic if self._is_intrinsic else njit)(self._function)
            # numba looks up what a kernel calls in its globals, and needs the real things there.
            # They go in all at once, since another thread may call the first that it finds.
            names = self._function.__globals__
            waiting = {
                name: value for name, value in names.copy().items() if type(value) is _Deferred
            }
            names.update({name: value._make() for name, value in waiting.items()})
        return self._made


def kernel(function: Function) -> Function:
    return cast(Function, _Deferred(function, is_intrinsic=False))


def intrinsic(function: Callable[..., Any]) -> Any:
    """numba's `intrinsic`. The function imports what it needs of numba itself."""
    return _Deferred(function, is_intrinsic=True)


@cache
def _numba() -> Any:
    import numba.extending
    from numba.core import event

    class CompileNotice(event.Listener):
        """Explain the one long wait after an install; later runs load the kernels from disk."""

        def on_start(self, compilation: Any) -> None:
            if compilation.data["dispatcher"].py_func.__module__.startswith(__package__):
                report(COMPILING)

        def on_end(self, compilation: Any) -> None:
            pass

    event.register("numba:compile", CompileNotice())
    return numba


@intrinsic
def popcount(_context: Any, _word: Any) -> Any:
    """The number of set bits in a uint64, by the processor's own instruction."""
    from numba import int64, uint64

    def emit(_target: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return int64(uint64), emit


def thread_count() -> int:
    """The cores this process may use, or NUMBA_NUM_THREADS where that is set."""
    import numba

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


def shares(count: int) -> list[slice]:
    """Cut `range(count)` into a slice per thread, or fewer if light work would not repay them."""
    parts = max(min(thread_count(), count // _LEAST_SHARE, _MOST_SHARES), 1)
    return spans(count, -(-count // parts))


def at_once(work: Callable[[Task], object], tasks: Sequence[Task]) -> None:
    """Do a few short tasks side by side, the first on this thread."""
    if len(tasks) == 1:
        work(tasks[0])
        return
    with ThreadPoolExecutor(len(tasks) - 1) as pool:
        others = pool.map(work, tasks[1:])
        work(tasks[0])
        list(others)


def in_parts(work: Callable[[int, int], object], count: int, stage: str = "") -> None:
    """Call `work(start, stop)` on each of the `shares`."""
    if stage:
        report(stage)
    at_once(lambda share: work(share.start, share.stop), shares(count))
