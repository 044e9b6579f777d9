"""Results that can be computed again, shared by all processes under a hash of what made them."""

import hashlib
import json
import os
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from ... import core
from ...core.pipeline import SETTINGS, STEPS, Options, Step
from . import records
from .files import DRAFT_PREFIX, discard, draft_folder, publish, sweep_drafts
from .memory import LoadedResults

WEB_MEMORY = 400e6  # bytes of results that a web process keeps loaded
_IN_USE_SECONDS = 60


@cache
def code_version() -> str:
    """Changes with the science or a sample, so that no result outlives what computed it."""
    root = Path(core.__file__).parent
    files = [*root.rglob("*.py"), *root.parent.glob("assets/samples/*.gz")]
    return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(files))).hexdigest()


def mark(file_id: str) -> str:
    """What the key of everything made from an upload contains."""
    return "-" + hashlib.sha256(file_id.encode()).hexdigest()[:12]


def files_among(options: Options) -> dict[str, str]:
    """The settings that name a second file. Here that is an upload's id, and never a path."""
    return {name: file for name, file in options.items() if file and SETTINGS[name].kind is Path}


@dataclass(frozen=True)
class Request:
    """One step's result on one dataset. Equal settings give an equal key, however spelled."""

    dataset: str
    step: Step
    options: Options
    address: str = ""  # of the view that asked

    @cached_property
    def keys(self) -> tuple[str, ...]:
        """The key of each step up to this one."""
        digest, keys = hashlib.sha256(f"{code_version()} {self.dataset}".encode()), []
        marks = mark(str(self.dataset))
        steps = self.step.chain(self.options)
        for step, text in zip(steps, self.step.keys(self.options), strict=True):
            digest.update(text.encode())
            files = files_among({name: self.options.get(name) for name in step.settings.declared()})
            marks += "".join(map(mark, files.values()))
            keys.append(digest.hexdigest()[:32] + marks)
        return tuple(keys)

    @property
    def key(self) -> str:
        return self.keys[-1]

    def to_json(self) -> str:
        return json.dumps([self.dataset, self.step.name, dict(self.options), self.address])

    @classmethod
    def from_json(cls, text: str) -> "Request":
        dataset, step, options, address = json.loads(text)
        return cls(dataset, STEPS[step], options, address)


class Cache:
    """Keeps the latest results in memory too, up to `in_memory` bytes."""

    def __init__(self, folder: Path, in_memory: float) -> None:
        self._folder, self._loaded = folder, LoadedResults(in_memory)

    def finished(self, request: Request) -> list[Any]:
        """The results of the request's steps, as far as they are all there."""
        results: list[Any] = []
        for key in request.keys:
            if (result := self._load(key, results)) is None:
                break
            results.append(result)
        self._loaded.keep(request.keys[: len(results)], results)
        return results

    def next_missing(self, request: Request) -> str | None:
        """The key of the first result that a request still needs."""
        return next((key for key in request.keys if not (self._folder / key).is_dir()), None)

    def put(self, keys: Sequence[str], results: Sequence[Any]) -> None:
        """Store the last of a chain of steps' results."""
        *upstream, result = results
        keys = keys[: len(results)]
        with draft_folder(self._folder) as draft:
            records.save(result, draft, upstream)
            publish(draft, self._folder / keys[-1])
        self._loaded.keep(keys, results)

    def forget(self, file_id: str) -> None:
        """Delete every result that was made from an upload."""
        self.remove([folder.name for folder in self._folder.glob(f"*{mark(file_id)}*")])

    def remove(self, keys: Sequence[str]) -> None:
        for key in keys:
            discard(self._folder / key)
            self._loaded.drop(key)
        self.sweep()

    def sweep(self) -> None:
        """Delete the halves of results that killed processes left."""
        sweep_drafts(self._folder)

    def sizes(self) -> list[tuple[float, int, str]]:
        """Each result's last use, bytes and key, the latest first."""
        entries = []
        for folder in self._folder.glob("*"):
            with suppress(FileNotFoundError):  # another process may be deleting it
                if not folder.name.startswith(DRAFT_PREFIX):
                    size = sum(file.stat().st_size for file in os.scandir(folder))
                    entries.append((folder.stat().st_mtime, size, folder.name))
        return sorted(entries, reverse=True)

    def trim(self, max_bytes: float) -> bool:
        """Delete the results used longest ago, but none in use. Return whether the rest fit."""
        total, surplus = 0, {}
        for last_use, size, key in self.sizes():
            total += size
            if total > max_bytes:
                surplus[key] = last_use < time.time() - _IN_USE_SECONDS
        self.remove([key for key, is_unused in surplus.items() if is_unused])
        return all(surplus.values())

    def _load(self, key: str, upstream: Sequence[Any]) -> Any | None:
        try:
            os.utime(self._folder / key)  # the disk decides what exists, for every process alike
        except FileNotFoundError:
            return None
        if (result := self._loaded.get(key)) is not None:
            return result
        try:
            return records.load(self._folder / key, upstream)
        except (OSError, ValueError, EOFError):
            discard(self._folder / key)  # damaged, so it is computed again
            return None
