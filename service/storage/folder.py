"""Where things are in the data folder."""

import logging
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ...core import InputError
from .cache import Cache
from .database import Database
from .datasets import PARTS, Datasets
from .files import locked, sweep_drafts, write_durably
from .job_table import Jobs
from .library import Library

FORMAT_VERSION = 3
STAMP = "format-version"
_LEAST_FREE_BYTES = 2**20
_TO_UPGRADE = (
    "SELECT 1 FROM analysis WHERE dataset_settings IS NULL "
    "UNION SELECT 1 FROM subject WHERE items IS NULL"
)


def default_folder() -> Path:
    return Path(os.environ.get("RULEATLAS_DATA_DIR") or Path.home() / ".ruleatlas")


@dataclass(frozen=True)
class DataFolder:
    """`work` can be deleted while the server is down. All else is what users gave."""

    path: Path

    @property
    def work(self) -> Path:
        return self.path / "work"

    def prepare(self) -> None:
        """Make the folder, or bring an older one up to date. A newer one is left untouched."""
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        with locked(self.path):  # several web processes may start at once
            version = self._version()
            for part in PARTS:
                sweep_drafts(self.path / part)
            if shutil.disk_usage(self.path).free < _LEAST_FREE_BYTES:
                shutil.rmtree(self.work / "cache", ignore_errors=True)
            if version < FORMAT_VERSION:  # first, so that no older release opens a half-done one
                write_durably(self.path / STAMP, f"{FORMAT_VERSION}\n".encode())
            self.database().prepare()
            with suppress(OSError):  # a full disk, from which the Library can still delete
                self.work.mkdir(mode=0o700, exist_ok=True)
            self.jobs().create_table()
            if version == 2 or self.database().read(_TO_UPGRADE):
                logging.warning("Bringing the saved work in %s up to date, once.", self.path)
                command = [sys.executable, "-m", f"{__package__}.upgrade", str(self.path)]
                subprocess.run(command, check=False)

    def _version(self) -> int:
        stamp = self.path / STAMP
        found = (stamp.exists() and stamp.read_text(errors="replace").strip()) or "0"
        if not found.isdecimal() or int(found) > FORMAT_VERSION:
            raise InputError(
                f"{self.path} has format {found}, from a newer Rule Atlas. "
                "Upgrade, or choose another data folder."
            )
        return int(found)

    def datasets(self) -> Datasets:
        return Datasets(self.path)

    def database(self) -> Database:
        return Database(self.path / "library.sqlite")

    def library(self, cache: Cache | None = None) -> Library:
        return Library(self.database(), self.datasets(), self.jobs(), cache or self.cache(0))

    def cache(self, in_memory: float) -> Cache:
        return Cache(self.work / "cache", in_memory)

    def jobs(self) -> Jobs:
        return Jobs(self.work / "jobs.sqlite")
