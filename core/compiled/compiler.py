"""numba, set up for the kernels. Importing it is slow, so `kernels` does that at the first call."""

from collections.abc import Callable
from typing import Any

import numba
from numba.core import event

from ..ground.progress import COMPILING, report
from .kernel_cache import OPTIONS, KernelCache


class _CompileNotice(event.Listener):
    """Explain the one long wait after an install; later runs load the kernels from disk."""

    def on_start(self, compilation: Any) -> None:
        if compilation.data["dispatcher"].py_func.__module__.startswith(__name__.partition(".")[0]):
            report(COMPILING)

    def on_end(self, compilation: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())


def as_kernel(function: Callable[..., Any]) -> Any:
    made = numba.njit(**OPTIONS)(function)
    made._cache = KernelCache(function)
    return made


def as_intrinsic(function: Callable[..., Any]) -> Any:
    return numba.extending.intrinsic(function)
