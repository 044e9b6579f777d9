"""How kernels are compiled and spread over threads.

Kernels release the GIL and run in a plain thread pool, because numba's own parallel layers
abort after a fork or when two threads call them. A kernel sums by a plain loop: loading one that
uses NumPy's arithmetic would import SciPy. It imports a callee or a constant by its name, not by
its module, so that the cache sees a change to it.
numba takes long to import, so that waits until the first kernel is called.
"""

import os
import threading
from collections import defaultdict, deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import copy_context
from functools import update_wrapper
from typing import Any, TypeVar, cast

from ..ground.progress import report

Function = TypeVar("Function", bound=Callable[..., Any])
Task = TypeVar("Task")
Result = TypeVar("Result")

_LEAST_SHARE = 1 << 15  # light work on fewer rows is over before a thread has woken
_MOST_SHARES = 8  # and it waits for memory, so more threads gain nothing
_handing_over = threading.Lock()
_resting: defaultdict[int, list[ThreadPoolExecutor]] = defaultdict(list)  # by number of threads
if hasattr(os, "register_at_fork"):  # Windows has no fork
    os.register_at_fork(after_in_child=_resting.clear)  # threads do not survive a fork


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
            from .compiler import as_intrinsic, as_kernel

            self._made = (as_intrinsic if self._is_intrinsic else as_kernel)(self._function)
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


def thread_count() -> int:
    """The cores this process may use, or NUMBA_NUM_THREADS where that is set."""
    import numba

    return numba.config.NUMBA_NUM_THREADS


@contextmanager
def _helpers() -> Iterator[Callable[..., Future[Any]]]:
    """Lend a thread per core, as a function that submits to them. None is at work afterwards.

    They are kept for the next caller, since starting one takes as long as a short task.
    """
    count = thread_count()
    try:
        pool = _resting[count].pop()
    except IndexError:
        pool = ThreadPoolExecutor(count)
    unfinished: set[Future[Any]] = set()

    def submit(work: Callable[..., Any], *arguments: Any) -> Future[Any]:
        unfinished.add(future := pool.submit(copy_context().run, work, *arguments))
        future.add_done_callback(unfinished.discard)
        return future

    try:
        yield submit
    finally:
        wait([future for future in unfinished.copy() if not future.cancel()])
        _resting[count].append(pool)


def in_threads(
    work: Callable[[Task], Result], tasks: Sequence[Task], stage: str
) -> Generator[Result, None, None]:
    """Yield each task's result in order. Few tasks run ahead, so a caller can stop early."""
    if min(thread_count(), len(tasks)) <= 1:
        for done, task in enumerate(tasks):
            report(stage, done / len(tasks))
            yield work(task)
        return
    lead = 4 * thread_count()
    with _helpers() as submit:
        running = deque(submit(work, task) for task in tasks[:lead])
        for done in range(len(tasks)):
            report(stage, done / len(tasks))
            yield running.popleft().result()
            if done + lead < len(tasks):
                running.append(submit(work, tasks[done + lead]))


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
    with _helpers() as submit:
        others = [submit(work, task) for task in tasks[1:]]
        work(tasks[0])
        while others:
            others.pop().result()  # a kept future would tie its error and this frame in a cycle


def in_parts(work: Callable[[int, int], object], count: int, stage: str = "") -> None:
    """Call `work(start, stop)` on each of the `shares`."""
    if stage:
        report(stage)
    at_once(lambda share: work(share.start, share.stop), shares(count))
