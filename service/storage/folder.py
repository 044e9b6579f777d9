"""Where things are in the data folder."""

import os
from dataclasses import dataclass
from pathlib import Path

from ...core import InputError
from .cache import Cache
from .database import Database
from .datasets import Datasets
from .files import locked, sweep_drafts, write_durably
from .job_table import Jobs

FORMAT_VERSION = 2
_STAMP = "format-version"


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
            self.database().create_tables()
            if version < FORMAT_VERSION:
                write_durably(self.path / _STAMP, f"{FORMAT_VERSION}\n".encode())
            self.work.mkdir(mode=0o700, exist_ok=True)
            self.jobs().create_table()
        for part in ("datasets", "attachments"):
            sweep_drafts(self.path / part)

    def _version(self) -> int:
        stamp = self.path / _STAMP
        found = (stamp.exists() and stamp.read_text(errors="replace").strip()) or "0"
        if not found.isdecimal() or int(found) > FORMAT_VERSION:
            raise InputError(
                f"{self.path} has format {found}, from a newer Rule Atlas. "
                "Upgrade, or choose another data folder."
            )
        return int(found)

    def datasets(self) -> Datasets:
        return Datasets(self.path / "datasets", self.path / "attachments")

    def database(self) -> Database:
        return Database(self.path / "library.sqlite")

    def cache(self, in_memory: int) -> Cache:
        return Cache(self.work / "cache", in_memory)

    def jobs(self) -> Jobs:
        return Jobs(self.work / "jobs.sqlite")
