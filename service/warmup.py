"""Compiling the kernels before anyone needs them, and only once.

`python -m ruleatlas.service.warmup` does it ahead of time, as the Docker image does.
"""

import warnings
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from .. import core
from ..core import AtlasError, Rules, Transactions, mine, read, themes
from ..core.applying import suggest_many
from ..core.data.rules import Thresholds
from ..core.data.sets import group_bits
from ..core.ground.progress import listening, report
from ..core.pipeline import LABEL, RULES, SETTINGS, STEPS, Options, Run, Step
from .storage.datasets import SAMPLES

_PROGRESS_FILE = "compiling"


def note_progress(work: Path, share_done: float | None) -> None:
    """Tell all web processes: 0 while it may yet begin, then a share, and None once it is over."""
    if share_done is None:
        (work / _PROGRESS_FILE).unlink(missing_ok=True)
    elif share_done != progress(work):
        with suppress(OSError):  # a full disk
            (work / _PROGRESS_FILE).write_text(str(share_done))


def progress(work: Path) -> float | None:
    try:
        return float((work / _PROGRESS_FILE).read_text() or 0)
    except FileNotFoundError:
        return None


def is_done() -> bool:
    return any(stamp.exists() for stamp in _stamps())


def load_usual_kernels() -> None:
    """Load or compile what a first click needs, while the user is still choosing a file.

    Mining comes last, since the process that warms up begins with it.
    """
    themes(_some_rules())
    themes(read(SAMPLES[0].path))


def compile_kernels() -> None:
    """Run every step with each of its choices, those of a first click before the others."""
    if is_done():
        return
    rules = _some_rules()
    report("Compiling", 0.1)
    with listening(None):
        mine(rules.data)
    report("Compiling", 0.35)
    with listening(None):
        themes(rules)
        rules.measures()
        suggest_many(rules, [["a"]])
        group_bits._only(rules.data, rules.used_items, np.arange(2))  # only huge data reaches it
    trials = list(_trials())
    for done, (run, step, options) in enumerate(trials):
        report("Compiling", 0.5 + 0.5 * done / len(trials))
        # Not every step and choice suits every sample.
        with listening(None), suppress(AtlasError), warnings.catch_warnings(action="ignore"):
            run.fetch(step, **options)
    with suppress(OSError):  # a full or read-only disk
        _stamps()[-1].touch()


def _some_rules() -> Rules:
    """Of six pairs in baskets of two sizes. They need neither the reader nor the miner."""
    codes = np.tile(np.arange(12, dtype=np.int32), 50)
    data = Transactions(tuple("abcdefghijkl"), np.r_[0:300:2, 300:601:4], codes)
    sides = [row for a in range(0, 12, 2) for row in ([a, -1], [a, a + 1], [a + 1, -1])]
    itemsets = np.array(sides, np.int32)
    left, n = np.arange(0, 18, 3, dtype=np.int32), np.full(6, 50)
    return Rules(data, itemsets, left, left + 2, left + 1, n, n, n, Thresholds(0.1, 23, 0.5, 2))


def _some_orders() -> list[dict[str, Any]]:
    """Order lines with the customers, places, times and prices that no sample has."""
    rng = np.random.default_rng(0)
    return [
        {
            "order": f"order {order}",
            "customer": f"customer {order % 40}",
            "store": f"store {order % 3}",
            "date": f"2024-{order // 50 + 1:02}-01",
            "item": f"{kind} {pair}",
            "price": 1.5 + pair,
        }
        for order in range(600)
        for pair in rng.choice(12, rng.integers(1, 4), replace=False).tolist()
        for kind in ("cup", "saucer")
    ]


def _trials() -> Iterator[tuple[Run, Step, Options]]:
    baskets, _, table, *_ = (Run(sample.path, {}) for sample in SAMPLES)
    yield baskets, LABEL, {}
    for algorithm in SETTINGS["algorithm"].choices or ():
        yield baskets, LABEL, {"algorithm": algorithm}
    sparse = [[f"a{pair}", f"b{pair}"] for pair in range(300)]  # rules that share nothing
    yield Run(sparse, {"min_support": 0}), LABEL, {"k": 2}
    many = Run(SAMPLES[1].path, {"min_support": 0.3, "min_confidence": 0})
    yield many, LABEL, {"algorithm": "communities"}  # which has a kernel for large graphs
    orders = Run(_some_orders(), {"key_columns": "order", "item_columns": "item"})
    from_files = {step for name, step in RULES.by_setting.items() if SETTINGS[name].kind is Path}
    for step in (step for step in STEPS.values() if step not in from_files):
        yield from ((run, step, {}) for run in (baskets, orders, table))
        for name, setting in step.settings.declared().items():
            for choice in (True, False) if setting.kind is bool else setting.choices or ():
                yield table, step, {name: choice}


@cache
def _stamps() -> list[Path]:
    """A stamp lies among the compiled kernels, so it goes when they go."""
    from numba.core.registry import cpu_target

    from ..core.compiled.kernel_cache import compiled_for, digest, folders

    sources = (file.read_bytes() for file in sorted(Path(core.__file__).parent.rglob("*.py")))
    kernels = [text for text in sources if b"@kernel" in text or b"@intrinsic" in text]
    name = f"warm-{digest([kernels, compiled_for(cpu_target.target_context.codegen())])}"
    return [folder / name for folder in folders()]


class SharedCompiler:
    """Makes this process take turns with others on each kernel, so that none is compiled twice.

    numba looks in its cache and compiles in one method, and offers no hook before it.
    """

    def __init__(self) -> None:
        import fcntl  # here, since Windows has none and can still warm up

        from numba.core.compiler_lock import global_compiler_lock
        from numba.core.dispatcher import Dispatcher

        self._depth, compile_alone = 0, Dispatcher.compile

        def compile_in_turn(kernel: Any, signature: Any) -> Any:
            if not kernel.py_func.__module__.startswith(core.__name__):
                return compile_alone(kernel, signature)
            name = f"{kernel.py_func.__module__}.{kernel.py_func.__qualname__}.lock"
            # numba's lock comes first, or two threads could each hold what the other needs.
            with global_compiler_lock, ExitStack() as stack:
                self._depth += 1
                try:
                    with suppress(OSError):  # in a folder that cannot be written, none shares
                        lock = stack.enter_context(Path(kernel.stats.cache_path, name).open("w"))
                        fcntl.flock(lock, fcntl.LOCK_EX)
                    return compile_alone(kernel, signature)
                finally:
                    self._depth -= 1

        Dispatcher.compile = compile_in_turn

    @property
    def is_busy(self) -> bool:
        """Whether a kernel is being compiled, loaded or waited for."""
        return self._depth > 0


if __name__ == "__main__":
    compile_kernels()
