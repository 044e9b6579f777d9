"""Compiling the kernels before anyone needs them, and only once.

`python -m ruleatlas.service.warmup` does it ahead of time, as the Docker image does.
"""

import fcntl
import hashlib
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from .. import core
from ..core import AtlasError, read, themes
from ..core.pipeline import LABEL, STEPS, Options, Step, with_theme_defaults
from ..core.progress import COMPILING, listening, report
from .cache import code_version
from .datasets import SAMPLES

_PROGRESS_FILE = "compiling"


def note_progress(work: Path, share_done: float | None) -> None:
    """Tell all web processes how far the compiling is. None means that it is over."""
    if share_done is None:
        (work / _PROGRESS_FILE).unlink(missing_ok=True)
    elif share_done > 0 and share_done != progress(work):
        with suppress(OSError):  # a full disk
            (work / _PROGRESS_FILE).write_text(str(share_done))


def progress(work: Path) -> float | None:
    try:
        return float((work / _PROGRESS_FILE).read_text() or 0)
    except FileNotFoundError:
        return None


def compile_kernels() -> None:
    """Run every step with each of its choices on the samples, the first click's steps first."""
    if _stamp().exists():
        return
    trials = list(_trials())
    results: dict[str, Any] = {}
    for done, (file, step, options) in enumerate(trials):
        report("Compiling", (done + 1) / (len(trials) + 1))
        with listening(None), suppress(AtlasError):  # not every step suits every sample
            key, source = str(file), file
            for earlier in step.chain(options):
                key += repr((earlier.name, earlier.arguments(options)))
                if key not in results:
                    results[key] = earlier.run(source, options)
                source = results[key]
    _stamp().touch()


def load_kernels() -> None:
    """Load the usual kernels from disk while the user is still choosing a file."""
    if _stamp().exists():
        themes(read(SAMPLES[-1].path))


def _trials() -> Iterator[tuple[Path, Step, Options]]:
    baskets, _, table = (sample.path for sample in SAMPLES)
    usual = {}
    for file in (baskets, table):
        yield file, LABEL.chain({})[0], {}
        usual[file] = with_theme_defaults({}, read(file))
        yield from ((file, step, usual[file]) for step in LABEL.chain({}))
    for step in STEPS.values():
        yield table, step, usual[table]
        for name, setting in step.settings.declared().items():
            for choice in (True, False) if setting.kind is bool else setting.choices or ():
                yield table, step, {**usual[table], name: choice}


@cache
def _stamp() -> Path:
    """It lies among the compiled kernels, so it goes when they go."""
    import numba
    from numba.core.registry import cpu_target

    from ..core.kernels import kernel

    target = cpu_target.target_context.codegen().magic_tuple()
    setting = repr((code_version(), sys.version, numba.__version__, target))
    probe: Any = kernel(core.errors.AtlasError)
    return Path(probe.stats.cache_path) / f"warm-{hashlib.sha256(setting.encode()).hexdigest()[:16]}"


class SharedCompiler:
    """Makes this process take turns with others on each kernel, so that none is compiled twice.

    numba looks in its cache and compiles in one method, and offers no hook before it.
    """

    def __init__(self) -> None:
        from numba.core.compiler_lock import global_compiler_lock
        from numba.core.dispatcher import Dispatcher

        self._depth, compile_alone = 0, Dispatcher.compile

        def compile_in_turn(kernel: Any, signature: Any) -> Any:
            if not kernel.py_func.__module__.startswith(core.__name__):
                return compile_alone(kernel, signature)
            name = f"{kernel.py_func.__module__}.{kernel.py_func.__qualname__}.lock"
            # numba's lock comes first, or two threads could each hold what the other needs.
            with global_compiler_lock, Path(kernel.stats.cache_path, name).open("w") as lock:
                self._depth += 1
                try:
                    _take(lock)
                    return compile_alone(kernel, signature)
                finally:
                    self._depth -= 1

        Dispatcher.compile = compile_in_turn

    @property
    def is_busy(self) -> bool:
        """Whether a kernel is being compiled, loaded or waited for."""
        return self._depth > 0


def _take(lock: Any) -> None:
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        if not _stamp().exists():
            report(COMPILING)
        fcntl.flock(lock, fcntl.LOCK_EX)


if __name__ == "__main__":
    compile_kernels()
