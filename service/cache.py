"""Results that can be computed again, shared by all processes under a hash of what made them."""

import hashlib
import json
import os
import shutil
import threading
from collections import OrderedDict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from .. import core
from ..core.pipeline import STEPS, Options, Step
from . import records
from .files import draft_folder, publish

MAX_BYTES = 10 * 2**30


@cache
def _code_version() -> str:
    """Changes with the science or a sample, so that no result outlives what computed it."""
    root = Path(core.__file__).parent
    files = [*root.rglob("*.py"), *root.parent.glob("assets/samples/*.gz")]
    return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(files))).hexdigest()


@dataclass(frozen=True)
class Request:
    """One step's result on one dataset. Equal settings give an equal key, however spelled."""

    dataset: str
    step: Step
    options: Options

    @cached_property
    def keys(self) -> tuple[str, ...]:
        """The key of each step up to this one."""
        digest, keys = hashlib.sha256(f"{_code_version()} {self.dataset}".encode()), []
        for step in self.step.chain(self.options):
            digest.update(json.dumps([step.name, step.arguments(self.options)]).encode())
            keys.append(digest.hexdigest()[:32])
        return tuple(keys)

    @property
    def key(self) -> str:
        return self.keys[-1]

    def to_json(self) -> str:
        return json.dumps([self.dataset, self.step.name, dict(self.options)])

    @classmethod
    def from_json(cls, text: str) -> "Request":
        dataset, step, options = json.loads(text)
        return cls(dataset, STEPS[step], options)


class Cache:
    """Keeps the latest few results in memory too, with what has been derived from them."""

    def __init__(self, folder: Path, in_memory: int) -> None:
        self._folder, self._in_memory = folder, in_memory
        self._loaded: OrderedDict[str, Any] = OrderedDict()
        self._lock = threading.Lock()

    def finished(self, request: Request) -> list[Any]:
        """The results of the request's steps, as far as they are all there."""
        results: list[Any] = []
        for key in request.keys:
            result = self._loaded.get(key)
            if result is None and (result := self._load(self._folder / key, results)) is None:
                break
            results.append(self._remember(key, result))
        return results

    def put(self, key: str, result: Any, upstream: Sequence[Any]) -> None:
        """Make sure that the result is on disk."""
        if not (self._folder / key).is_dir():
            with draft_folder(self._folder) as draft:
                records.save(result, draft, upstream)
                publish(draft, self._folder / key)
        self._remember(key, result)

    def trim(self, keep: Sequence[str]) -> None:
        """Delete the results used longest ago until the rest fit in `MAX_BYTES`."""
        entries = []
        for folder in self._folder.iterdir():
            with suppress(FileNotFoundError):  # another process may be trimming too
                size = sum(file.stat().st_size for file in os.scandir(folder))
                entries.append((folder.stat().st_mtime, size, folder))
        total = 0
        for _, size, folder in sorted(entries, reverse=True):
            total += size
            if total > MAX_BYTES and folder.name not in keep:
                shutil.rmtree(folder, ignore_errors=True)

    def _load(self, folder: Path, upstream: Sequence[Any]) -> Any | None:
        if not folder.is_dir():
            return None
        try:
            os.utime(folder)
            return records.load(folder, upstream)
        except (OSError, ValueError, EOFError):
            shutil.rmtree(folder, ignore_errors=True)  # damaged, so it is computed again
            return None

    def _remember(self, key: str, result: Any) -> Any:
        with self._lock:
            self._loaded[key] = result
            self._loaded.move_to_end(key)
            if len(self._loaded) > self._in_memory:
                self._loaded.popitem(last=False)
        return result
