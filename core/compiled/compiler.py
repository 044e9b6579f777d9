"""numba, set up for the kernels. Importing it is slow, so `kernels` does that at the first call."""

from collections.abc import Callable
from typing import Any

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

from ..ground.progress import COMPILING, report


class _QuickCache(FunctionCache):
    """numba sets up its whole compiler before it loads machine code, which needs only the runtime.

    That would be a third of a short command. Compiling does the set-up itself.
    """

    def load_overload(self, signature: Any, target: Any) -> Any:
        rtsys.initialize(target)
        return self._load_overload(signature, target)


class _CompileNotice(event.Listener):
    """Explain the one long wait after an install; later runs load the kernels from disk."""

    def on_start(self, compilation: Any) -> None:
        if compilation.data["dispatcher"].py_func.__module__.startswith(__name__.partition(".")[0]):
            report(COMPILING)

    def on_end(self, compilation: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())


def as_kernel(function: Callable[..., Any]) -> Any:
    made = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    made._cache = _QuickCache(function)
    return made


def as_intrinsic(function: Callable[..., Any]) -> Any:
    return numba.extending.intrinsic(function)
