"""Compiled kernels on disk, each under a hash of all that it was compiled from.

numba's own cache misses a change to a callee or a constant in another file, and reads only from a
folder that it could write to.
"""

import hashlib
import os
import pickle
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

import numba
import numpy as np
from numba.core.caching import CompileResultCacheImpl
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_BESIDE_PACKAGE = Path(__file__).parent / "__pycache__" / "kernels"


@cache
def folders() -> tuple[Path, ...]:
    """Where kernels are looked for. New ones go to the last, which alone may be writable."""
    found = []
    for folder in _candidates():
        found.append(folder)
        if _is_writable(folder):
            break
    return tuple(found)


def _candidates() -> Iterator[Path]:
    yield Path(numba.config.CACHE_DIR or _BESIDE_PACKAGE)
    with suppress(RuntimeError):  # an account without a home
        yield Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "ruleatlas-kernels")
    with suppress(OSError, AttributeError):  # no temporary folder; Windows, which has no user ids
        folder = Path(tempfile.gettempdir(), f"ruleatlas-kernels-{os.getuid()}")
        folder.mkdir(mode=0o700, exist_ok=True)
        # Kernels are code, so a folder that another account could have filled is passed over.
        if (folder.lstat().st_uid, folder.lstat().st_mode) == (os.getuid(), stat.S_IFDIR | 0o700):
            yield folder


def _is_writable(folder: Path) -> bool:
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return os.access(folder, os.W_OK)


def compiled_for(codegen: Any) -> tuple[Any, ...]:
    """The Python, the numba and the processor that machine code is tied to."""
    return sys.implementation.cache_tag, numba.__version__, codegen.magic_tuple(), OPTIONS


def digest(value: Any) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:24]


class _Serializer(CompileResultCacheImpl):
    def __init__(self) -> None:
        """numba's would search for a writable folder, which `reduce` and `rebuild` do not use."""


class KernelCache:
    """What numba asks for a kernel before it compiles it, and hands the result afterwards."""

    def __init__(self, function: Any) -> None:
        self._function, self.cache_path = function, str(folders()[-1])

    def load_overload(self, signature: Any, target: Any) -> Any:
        # Machine code needs only numba's runtime. Its whole compiler would be a third of a command.
        rtsys.initialize(target)
        name = self._file_name(signature, target.codegen())
        for folder in reversed(folders()):
            with suppress(Exception):  # absent or damaged, so it is compiled again
                return _Serializer().rebuild(target, pickle.loads((folder / name).read_bytes()))
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.library.has_dynamic_globals:  # addresses that hold only in this process
            return
        file = folders()[-1] / self._file_name(signature, result.codegen)
        draft = file.with_suffix(f".{os.getpid()}")
        try:
            draft.write_bytes(dumps(_Serializer().reduce(result)))
            draft.replace(file)
        except OSError:  # a full or read-only disk costs only the time to compile again
            with suppress(OSError):
                draft.unlink()

    def _file_name(self, signature: Any, codegen: Any) -> str:
        source = _described(self._function, set())
        key = digest([source, list(map(_described_type, signature)), compiled_for(codegen)])
        return f"{self._function.__name__}-{key}.nbc"


def _described(value: Any, seen: set[FunctionType]) -> Any:
    """A value as the compiler sees it. A function comes with the globals that it names."""
    value = getattr(value, "__wrapped__", value)
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, value.tobytes()
    if isinstance(value, CodeType):
        constants = [_described(constant, seen) for constant in value.co_consts]
        return value.co_code, value.co_names, value.co_varnames, constants
    if isinstance(value, FunctionType) and not value.__module__.startswith(("numba", "numpy")):
        if value in seen:
            return value.__qualname__
        seen.add(value)
        named = [value.__globals__.get(name) for name in _names_in(value.__code__)]
        parts = [_described(part, seen) for part in (value.__code__, value.__defaults__, *named)]
        return value.__module__, value.__qualname__, parts
    if hasattr(value, "__name__"):  # a module, a class, or a function of a library
        return value.__name__, getattr(value, "_fields", None)
    return value


def _names_in(code: CodeType) -> list[str]:
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return [*code.co_names, *(name for part in inner for name in _names_in(part))]


def _described_type(kind: Any) -> Any:
    """numba's name for the type of a named tuple leaves out the fields."""
    parts = kind.types if isinstance(kind, numba.types.BaseTuple) else ()
    return repr(kind), getattr(kind, "fields", None), list(map(_described_type, parts))
