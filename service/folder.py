"""Where things are in the data folder."""

import fcntl
import os
from dataclasses import dataclass
from pathlib import Path

from ..core import InputError
from .cache import Cache
from .database import Database
from .datasets import Datasets
from .jobs import Jobs

FORMAT_VERSION = "1"


def default_folder() -> Path:
    return Path(os.environ.get("RULEATLAS_DATA_DIR") or Path.home() / ".ruleatlas")


@dataclass(frozen=True)
class DataFolder:
    """`datasets` is what users gave; `work` can be deleted while the server is down."""

    path: Path

    @property
    def work(self) -> Path:
        return self.path / "work"

    def prepare(self) -> None:
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        with (self.path / "format-version").open("a+") as stamp:
            fcntl.flock(stamp, fcntl.LOCK_EX)  # several web processes may start at once
            stamp.seek(0)
            if not (found := stamp.read().strip()):
                stamp.write(FORMAT_VERSION + "\n")
                stamp.flush()
            elif found != FORMAT_VERSION:
                raise InputError(
                    f"{self.path} has format {found}, from a newer Rule Atlas. "
                    "Upgrade, or choose another data folder."
                )
            self.database().create_tables()
            self.work.mkdir(mode=0o700, exist_ok=True)
            self.jobs().create_table()

    def datasets(self) -> Datasets:
        return Datasets(self.path / "datasets", self.path / "attachments")

    def database(self) -> Database:
        return Database(self.path / "library.sqlite")

    def cache(self, in_memory: int) -> Cache:
        return Cache(self.work / "cache", in_memory)

    def jobs(self) -> Jobs:
        return Jobs(self.work / "jobs.sqlite")
