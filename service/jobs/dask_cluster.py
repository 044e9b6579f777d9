"""Running on an existing Dask cluster. Tasks carry their data, so workers share no files."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError, Future, wait
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from itertools import cycle
from typing import Any

from ...core import AtlasError, SettingError
from ...core.ground.progress import listening, report
from ...core.ground.remote_tasks import machines, running_on
from ...core.pipeline import COMPARE, SELECT, STEPS, Options, Step
from ...core.pipeline.step import SAVED_CLUSTERS
from ..storage.cache import code_version, files_among
from .dask_packing import pack, records_in, unpack

_CONNECT_SECONDS, _WORKER_SECONDS, _POLL_SECONDS = 10, 60, 0.2
_GREETING_SECONDS, _ANSWER_SECONDS = 20, 60
_SAME_VERSION = "Install the same ruleatlas[cluster] here, on the scheduler and on every worker."


class ClusterError(AtlasError):
    """The cluster could not do the work."""


@contextmanager
def on_cluster(address: str | None, security: Any = None) -> Iterator[None]:
    """Within this block, mining and the comparison spread over the scheduler's workers.

    A tls:// address uses `security`, a `distributed.Security`, or else Dask's configuration.
    With no address, the work stays on this machine.
    """
    if address is None:
        yield
        return
    try:
        import dask
        import distributed
    except ImportError:
        raise SettingError("A scheduler needs Dask: pip install 'ruleatlas[cluster]'.") from None
    if not address:
        raise SettingError("The scheduler's address is empty. Give one like tcp://HOST:8786.")
    with ExitStack() as stack:
        # Data goes inside the tasks on purpose: the scheduler can then repeat a lost one.
        stack.enter_context(
            dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"})
        )
        report("Connecting to the cluster")
        try:
            client = _connected(distributed.Client, address, security)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise ClusterError(
                f"No Dask scheduler could be reached at {address}: {error.__cause__ or error}. "
                "Check that it runs, its address, and Dask's TLS settings."
            ) from None
        stack.callback(_close, client)
        stack.enter_context(running_on(Cluster(client)))
        yield


def _connected(make_client: Any, address: str, security: Any) -> Any:
    """Dask's own timeout ends before the greeting, which a frozen scheduler never sends."""
    options = {"timeout": _CONNECT_SECONDS, "security": security, "set_as_default": False}
    connecting = _in_thread(lambda: make_client(address, **options))
    if not wait([connecting], _CONNECT_SECONDS + _GREETING_SECONDS).done:
        raise TimeoutError("it does not answer")
    return connecting.result()


def _in_thread(call: Callable[[], Any]) -> Future[Any]:
    """Start a call that may never return. Unlike an executor's thread, it lets the process end."""
    outcome: Future[Any] = Future()

    def run() -> None:
        try:
            outcome.set_result(call())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return outcome


def _close(client: Any) -> None:
    """With a frozen scheduler this times out, and Dask would log tracebacks of its own."""
    log = logging.getLogger("distributed.client")
    was_disabled, log.disabled = log.disabled, True
    with suppress(TimeoutError):
        client.close(timeout=_CONNECT_SECONDS)
    log.disabled = was_disabled


def run_step(step: Step, source: Any, options: Options) -> Any:
    """Run a step where it belongs.

    Steps that read files, and those up to the selected rules, stay here, so that mining alone
    sends no worker the whole dataset. Mining and the comparison hand out their own parts.
    """
    cluster, arguments = machines(), step.arguments(options)
    stays = step is COMPARE or SELECT not in step.chain(options)[:-1] or files_among(arguments)
    if cluster is None or stays or (step.restore and options.get(SAVED_CLUSTERS)):
        return step.run(source, options)
    (result,) = cluster.map(_run_step, source, [(step.name, arguments)])
    return result


def _run_step(source: Any, task: tuple[str, Options]) -> Any:
    name, arguments = task
    return STEPS[name].run(source, arguments)


class Cluster:
    """The `Machines` of a Dask client."""

    def __init__(self, client: Any) -> None:
        self._client, self._heard = client, deque[tuple[str, str, float]](maxlen=1)
        self._topic = f"progress-{client.id}"
        client.subscribe_topic(self._topic, lambda event: self._heard.append(event[1]))

    @property
    def count(self) -> int:
        return sum(self._workers().values())

    def map(
        self, work: Callable[[Any, Any], Any], shared: Any, tasks: Iterable[Any]
    ) -> Generator[Any, None, None]:
        client, workers, known = self._client, self._workers(), records_in(shared)
        # Left to itself, Dask sends short tasks to the one worker that has their input.
        turns = cycle([worker for worker, threads in workers.items() for _ in range(threads)])
        common = client.submit(bytes, pack(shared), pure=False)
        running: deque[Any] = deque()
        try:
            for task in tasks:
                order = (code_version(), self._topic, common, pack((work, task)))
                place = {"workers": [next(turns)], "allow_other_workers": True}
                running.append(client.submit(_work_on, *order, pure=False, **place))
                if len(running) >= 3 * sum(workers.values()):
                    yield unpack(self._result(running.popleft()), known)
            while running:
                yield unpack(self._result(running.popleft()), known)
        finally:
            for future in (*running, common):
                future.release()

    def _workers(self) -> dict[str, int]:
        """Each worker's threads. Where there is none, it waits for one to start or come back."""
        deadline = time.monotonic() + _WORKER_SECONDS
        while True:
            with _explained():
                if workers := self._client.nthreads(callback_timeout=_ANSWER_SECONDS):
                    return workers
            if time.monotonic() > deadline:
                raise ClusterError("The Dask cluster has no workers. Start some, and try again.")
            report("Waiting for a worker of the cluster")
            time.sleep(_POLL_SECONDS)

    def _result(self, future: Any) -> bytes:
        fetching = _in_thread(future.result)  # a timeout of its own would cut off a long transfer
        while not wait([fetching], _POLL_SECONDS).done:
            self._workers()
            if self._heard and self._heard[0][0] == future.key:
                report(*self._heard[0][1:])
        with _explained():
            result = fetching.result()
        if isinstance(result, AtlasError):
            raise result
        return result


@contextmanager
def _explained() -> Iterator[None]:
    from distributed import KilledWorker

    try:
        yield
    except KilledWorker:
        raise ClusterError(
            "The job killed the workers that took it, most likely for lack of memory. "
            "Raise the minimum support, filter the rules, or raise the workers' --memory-limit."
        ) from None
    except TimeoutError:
        raise ClusterError(
            "The Dask scheduler has stopped answering. Restart it, and try again."
        ) from None
    except (OSError, CancelledError):
        raise ClusterError(
            "The connection to the Dask scheduler was lost. Check that it runs, and try again."
        ) from None
    except Exception as error:
        raise ClusterError(f"A task failed on the cluster: {error!r}. {_SAME_VERSION}") from error


def _work_on(version: str, topic: str, shared: bytes, task: bytes) -> bytes | AtlasError:
    """Run on a worker. An error is returned, since Dask would log it with the task's data."""
    from distributed import get_worker

    if version != code_version():
        return ClusterError(f"A worker runs another version of Rule Atlas. {_SAME_VERSION}")
    worker = get_worker()
    key, next_report = worker.get_current_task(), time.monotonic() + _POLL_SECONDS

    def listen(stage: str, share_done: float) -> None:
        nonlocal next_report
        if worker.state.tasks[key].state == "cancelled":  # Dask itself would let it run on
            raise ClusterError("The job was cancelled.")
        if time.monotonic() > next_report:
            worker.log_event(topic, (key, stage, float(share_done)))
            next_report = time.monotonic() + _POLL_SECONDS

    (work, argument), source = unpack(task), _unpacked(shared)
    try:
        with listening(listen):
            return pack(work(source, argument), records_in(source))
    except AtlasError as error:
        return error.with_traceback(None)


# The latest rules keep their similarity matrix for the next task.
_unpacked = lru_cache(maxsize=1)(unpack)
