"""Independent tasks run here, or on the machines that whoever started the work provides."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from contextvars import ContextVar
from typing import Any, Protocol, TypeVar

from .progress import listening, report

Shared = TypeVar("Shared")
Task = TypeVar("Task")
Result = TypeVar("Result")


class Machines(Protocol):
    @property
    def count(self) -> int:
        """How many tasks can run at once."""

    def map(
        self, work: Callable[[Any, Task], Result], shared: Any, tasks: Iterable[Task]
    ) -> Generator[Result, None, None]:
        """Yield `work(shared, task)` for each task in order, taking few tasks ahead."""


_machines: ContextVar[Machines | None] = ContextVar("machines", default=None)


def machines() -> Machines | None:
    return _machines.get()


@contextmanager
def running_on(provided: Machines) -> Iterator[None]:
    token = _machines.set(provided)
    try:
        yield
    finally:
        _machines.reset(token)


def spread(
    work: Callable[[Shared, Task], Result], shared: Shared, tasks: Sequence[Task], stage: str
) -> Generator[Result, None, None]:
    """Yield `work(shared, task)` for each task in order.

    `work` is a module's function. A machine gets `shared` once and keeps what is derived from it.
    """
    provided = machines()
    results = provided.map(work, shared, tasks) if provided else (work(shared, t) for t in tasks)
    with closing(results):
        for done in range(len(tasks)):
            report(stage, done / len(tasks))
            with listening(None):
                result = next(results)
            yield result
