"""What jobs may use. Each setting has an environment variable."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import psutil

from ...core import SettingError
from ...core.ground.settings import Settings, setting

GB = 10**9
_OWN_GROUPS, _GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def refuse_windows() -> None:
    """Jobs rely on file locks, inherited pipes and process groups."""
    if sys.platform == "win32":
        raise SettingError("The dashboard does not run on Windows itself: use Docker or WSL.")


def variable(name: str) -> str:
    return f"RULEATLAS_{name.upper()}"


@dataclass(frozen=True)
class JobSettings(Settings):
    job_memory_gb: float | None = setting(
        float,
        None,
        "Memory for a job",
        "A job that takes more is stopped. By default half of the memory available.",
        bounds=(0.01, 100_000),
    )
    job_minutes: float = setting(
        float,
        60,
        "Time for a job",
        "A job that runs longer is stopped. Waiting and compiling do not count.",
        bounds=(0.001, 100_000),
    )
    long_jobs: int = setting(
        int,
        2,
        "Long jobs at once",
        "Further long jobs wait. Short ones have room of their own.",
        bounds=(1, 256),
    )
    cache_gb: float = setting(
        float,
        10,
        "Kept results",
        "Beyond this size, the results used longest ago are deleted, and computed again if needed.",
        bounds=(0, 1_000_000),
    )
    scheduler: str | None = setting(
        str, None, "Dask scheduler", "Run on the Dask cluster at this address."
    )

    @classmethod
    def from_environment(cls, **given: Any) -> Self:
        """What is `given`, and not None, goes before the environment."""
        found = {
            name: declared.check(variable(name), os.environ.get(variable(name)) or None)
            for name, declared in cls.declared().items()
        }
        return cls(**found | {name: value for name, value in given.items() if value is not None})

    @property
    def memory_bytes(self) -> float:
        return self.job_memory_gb * GB if self.job_memory_gb else _usable_memory() / 2


def _usable_memory() -> int:
    limits = [psutil.virtual_memory().total]
    for file in _limit_files():
        with suppress(OSError, ValueError):  # it is absent, or says "max"
            limits.append(int(file.read_text()))
    return min(limits)


def _limit_files() -> Iterator[Path]:
    """Those of this process's control group and of all above it, as Docker and systemd set them."""
    for line in _OWN_GROUPS.read_text().splitlines() if _OWN_GROUPS.exists() else ():
        _, controllers, path = line.split(":", 2)
        group = Path(path.lstrip("/"))
        for level in (group, *group.parents):
            if not controllers:
                yield _GROUPS / level / "memory.max"
            elif "memory" in controllers.split(","):  # version 1
                yield _GROUPS / "memory" / level / "memory.limit_in_bytes"
