"""The results that a process keeps loaded, up to a number of bytes."""

import ctypes
import threading
import time
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from ... import core

_PLAIN = (str, bytes, int, float, type(None))
_PLAIN_BYTES = 64  # a short text or a number, with the pointer to it
_CHECK_SECONDS, _MEASURE_SECONDS = 1, 60
_RELEASE_BYTES = 32e6  # of growth, after which the memory that has become free is given back


@dataclass
class _Entry:
    result: Any
    upstream: Sequence[Any]
    size: int = 0
    derived: int = -1  # how many values the result had cached when it was measured
    measured: float = 0.0
    used: float = 0.0

    def measure(self) -> int:
        """Return how much it has grown. That is slow, so it waits for a sign of growth."""
        parts = _attributes(self.result)
        derived = sum(len(part) if isinstance(part, dict) else 1 for part in parts)
        if derived == self.derived and self.used < self.measured + _MEASURE_SECONDS:
            return 0
        shared = (part for one in self.upstream for part in (one, *_attributes(one)))
        before, self.size = self.size, size_of(self.result, set(map(id, shared)))
        self.derived, self.measured = derived, time.monotonic()
        return self.size - before


class LoadedResults:
    """Drops the results used longest ago. One counts with all that has been derived from it."""

    def __init__(self, most_bytes: float) -> None:
        self._most_bytes, self._lock = most_bytes, threading.Lock()
        self._entries: OrderedDict[str, _Entry] = OrderedDict()
        self._next_check, self._growth = 0.0, 0

    def get(self, key: str) -> Any | None:
        entry = self._entries.get(key)
        return entry and entry.result

    def keep(self, keys: Sequence[str], results: Sequence[Any]) -> None:
        """Note that a chain of steps' results is in use. It stays, however large it is."""
        with self._lock:
            is_due = (now := time.monotonic()) > self._next_check
            # A result holds on to those before it, so it must be dropped before them.
            for index, key in reversed(list(enumerate(keys))):
                if self.get(key) is not results[index]:
                    self._entries[key], is_due = _Entry(results[index], results[:index]), True
                self._entries[key].used = now
                self._entries.move_to_end(key)
            if is_due:
                self._next_check = now + _CHECK_SECONDS
                self._growth += sum(entry.measure() for entry in self._entries.values())
                self._drop_surplus(keys)
            if self._growth > _RELEASE_BYTES:
                self._growth = 0
                _release_free_memory()

    def drop(self, key: str) -> None:
        with self._lock:
            self._entries.pop(key, None)

    def _drop_surplus(self, in_use: Sequence[str]) -> None:
        """Half of the room is always left to others, so that one huge result does not clear it."""
        own = sum(self._entries[key].size for key in in_use)
        others = sum(entry.size for entry in self._entries.values()) - own
        room = self._most_bytes - min(own, self._most_bytes / 2)
        while others > room:
            others -= self._entries.popitem(last=False)[1].size


def _release_free_memory() -> None:
    """glibc keeps freed memory for the thread that used it, and a web process has many threads."""
    with suppress(AttributeError):  # another C library
        ctypes.CDLL(None).malloc_trim(0)


def size_of(value: Any, counted: set[int]) -> int:
    """About how many bytes a value holds, apart from the objects whose ids are `counted`."""
    if isinstance(value, _PLAIN) or id(value) in counted:
        return _PLAIN_BYTES
    counted.add(id(value))
    if isinstance(value, np.ndarray):
        is_view = isinstance(value.base, np.ndarray)
        return _PLAIN_BYTES + (size_of(value.base, counted) if is_view else value.nbytes)
    if isinstance(value, Mapping):
        parts: Sequence[Any] = list(value.values())
    elif isinstance(value, tuple | list):
        parts = value
    elif type(value).__module__.startswith(core.__name__):
        parts = _attributes(value)
    else:
        return _PLAIN_BYTES
    if len(parts) > 100:  # a long list has parts of one kind, so a few stand for all
        sample = parts[:: len(parts) // 20]
        if not any(isinstance(part, np.ndarray) for part in sample):
            return sum(size_of(part, counted) for part in sample) * len(parts) // len(sample)
    return _PLAIN_BYTES + sum(size_of(part, counted) for part in parts)


def _attributes(value: Any) -> list[Any]:
    return list(getattr(value, "__dict__", {}).values())
