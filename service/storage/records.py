"""Save and load the core's results as JSON beside memory-mapped arrays, with no pickle."""

import dataclasses
import json
import threading
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from isal.isal_zlib import crc32

from ... import core
from ...core.ground import notices

_INDEX, _CHECKSUM = "record.json", "checksum"
_LEAST_MAPPED = 4 << 20  # each mapping keeps a file open, and a process may have only 1,024
# NumPy reads an array's header with `ast`, which fails in two threads at once on Python 3.11.
_reading = threading.Lock()


def save(value: Any, folder: Path, upstream: Sequence[Any]) -> None:
    """Write `value` into `folder`. The `upstream` results and their fields are not copied."""
    arrays: list[np.ndarray] = []
    references = _references(upstream)

    def encode(part: Any) -> Any:
        if reference := references.get(id(part)):
            return reference
        if isinstance(part, np.ndarray):
            arrays.append(part)
            return {"array": len(arrays) - 1}
        if isinstance(part, tuple | list):
            return [encode(element) for element in part]
        if isinstance(part, dict):
            return {"dict": {key: encode(element) for key, element in part.items()}}
        if isinstance(part, notices.Notice):
            return {"notice": [type(part).__name__, part]}
        if isinstance(part, str) or not dataclasses.is_dataclass(part):
            return part
        fields = {
            field.name: encode(getattr(part, field.name)) for field in dataclasses.fields(part)
        }
        return {"record": [type(part).__module__, type(part).__name__, fields]}

    (folder / _INDEX).write_text(json.dumps(encode(value)))
    for index, array in enumerate(arrays):
        np.save(folder / f"{index}.npy", array, allow_pickle=False)
    (folder / _CHECKSUM).write_text(_checksum(folder))


def _references(upstream: Sequence[Any]) -> dict[int, dict[str, Any]]:
    """By id, what stands for each of the results, and for each of their large fields."""
    references: dict[int, dict[str, Any]] = {}
    for index, result in enumerate(upstream):
        fields = dataclasses.fields(result) if dataclasses.is_dataclass(result) else ()
        for name in (field.name for field in fields):
            part = getattr(result, name)
            is_tuple = type(part) is tuple and len(part) > 0
            if is_tuple or isinstance(part, np.ndarray) or dataclasses.is_dataclass(part):
                references.setdefault(id(part), {"upstream": index, "field": name})
        references.setdefault(id(result), {"upstream": index})
    return references


def load(folder: Path, upstream: Sequence[Any]) -> Any:
    """The saved value. A missing or damaged file raises OSError, ValueError or EOFError."""

    def decode(part: Any) -> Any:
        match part:
            case list():
                return tuple(map(decode, part))
            case {"array": int(index)}:
                return _array(folder / f"{index}.npy")
            case {"dict": entries}:
                return {key: decode(element) for key, element in entries.items()}
            case {"notice": [kind, text]}:
                return getattr(notices, kind)(text)
            case {"upstream": index, "field": name}:
                return getattr(upstream[index], name)
            case {"upstream": index}:
                return upstream[index]
            case {"record": [module, name, fields]}:
                is_own = module.startswith(f"{core.__name__}.")
                record = getattr(import_module(module), name, None) if is_own else None
                if not isinstance(record, type):
                    raise ValueError(f"{module}.{name} is not a result")
                return record(**{key: decode(element) for key, element in fields.items()})
        return part

    if (folder / _CHECKSUM).read_text() != _checksum(folder):
        raise ValueError(f"{folder} is damaged")  # kernels trust their arrays, and might crash
    return decode(json.loads((folder / _INDEX).read_text()))


def _array(file: Path) -> np.ndarray:
    # Copy-on-write, since kernels would be compiled anew for read-only arrays.
    mode: Any = "c" if file.stat().st_size > _LEAST_MAPPED else None
    with _reading:
        return np.asarray(np.load(file, mmap_mode=mode))


def _checksum(folder: Path) -> str:
    checksum = 0
    for path in [folder / _INDEX, *sorted(folder.glob("*.npy"))]:
        with path.open("rb") as file:
            while block := file.read(1 << 18):
                checksum = crc32(block, checksum)
    return str(checksum)
