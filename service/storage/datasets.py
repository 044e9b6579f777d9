"""The files that users uploaded, kept as they came, and the shipped samples."""

import hashlib
import json
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from ... import assets
from ...core import InputError
from .files import discard, draft_folder, locked, publish_durably, sweep_drafts, write_durably

MAX_UPLOAD_BYTES = 4 * 2**30
MAX_NAME = 200
_ID = re.compile(r"([0-9a-z]{1,20}-)?[0-9a-f]{20}")
_DESCRIPTION = "dataset.json"
_SAMPLE_FOLDER = Path(assets.__file__).parent / "samples"


@dataclass(frozen=True)
class Dataset:
    id: str
    name: str
    path: Path
    about: str = ""
    first_page: str = "clusters"

    @property
    def is_sample(self) -> bool:
        return self in SAMPLES


def _sample(file: str, name: str, about: str, **more: str) -> Dataset:
    return Dataset(file.partition(".")[0], name, _SAMPLE_FOLDER / file, about, **more)


SAMPLES = (
    _sample(
        "grocery.csv.gz", "Grocery baskets", "A month of shopping by category. Simulated; 84.51°."
    ),
    _sample(
        "mushroom.csv.gz",
        "Mushrooms",
        "What 8,124 mushrooms look like, and which are poisonous. UCI.",
    ),
    _sample(
        "penguins.csv.gz",
        "Penguins",
        "Species, islands and measurements of 344 birds. Palmer LTER.",
    ),
    _sample(
        "joblog.jsonl.gz",
        "Grid job log",
        "6,000 nested records of a computing grid, with planted dependencies. Synthetic.",
        first_page="objects",
    ),
)


class Datasets:
    """An attachment is a second file of a dataset. Its id is the dataset's, a dash and its own."""

    def __init__(self, folder: Path, attachments: Path) -> None:
        self._folder, self._attachments = folder, attachments

    def get(self, dataset_id: str | None) -> Dataset:
        """A sample, an upload or an attachment."""
        for sample in SAMPLES:
            if sample.id == dataset_id:
                return sample
        if dataset_id and _ID.fullmatch(dataset_id):
            folder = (self._attachments if "-" in dataset_id else self._folder) / dataset_id
            with suppress(FileNotFoundError):
                name = json.loads((folder / _DESCRIPTION).read_text())["name"]
                return Dataset(dataset_id, name, folder / "source")
        raise InputError("This link names a file that is not here. Upload it again.")

    def uploaded(self) -> list[Dataset]:
        """Newest first."""
        found = []
        for folder in self._folder.glob("*"):
            with suppress(InputError, FileNotFoundError):  # a draft, or deleted just now
                dataset = self.get(folder.name)
                found.append((dataset.path.stat().st_mtime, dataset))
        return [dataset for _, dataset in sorted(found, key=lambda entry: -entry[0])]

    def all(self) -> list[Dataset]:
        return [*self.uploaded(), *SAMPLES]

    def add(self, name: str, stream: IO[bytes], size: int) -> Dataset:
        """Keep an upload of `size` bytes. The same file under the same name is the same dataset."""
        return self._keep(self._folder, "", name, stream, size)

    def attach(self, dataset_id: str, name: str, stream: IO[bytes], size: int) -> Dataset:
        owner, *_ = self.get(dataset_id).id.split("-")
        return self._keep(self._attachments, f"{owner}-", name, stream, size)

    def rename(self, dataset_id: str, name: str) -> None:
        if (dataset := self.get(dataset_id)).is_sample:
            raise InputError("A sample cannot be renamed.")
        with locked(dataset.path.parent):
            write_durably(dataset.path.with_name(_DESCRIPTION), _description(name))

    def delete(self, dataset_id: str) -> None:
        """Delete a file, unless it is a sample, and its attachments."""
        with suppress(InputError):
            dataset = self.get(dataset_id)
            for attachment in self._attachments.glob(f"{dataset.id}-*"):
                discard(attachment)
            if not dataset.is_sample:
                discard(dataset.path.parent)

    def _keep(self, parent: Path, prefix: str, name: str, stream: IO[bytes], size: int) -> Dataset:
        sweep_drafts(parent)
        digest = hashlib.sha256(_description(name))
        with draft_folder(parent) as draft:
            with (draft / "source").open("wb") as source:
                while block := stream.read(1 << 20):
                    digest.update(block)
                    source.write(block)
                # Under gunicorn an interrupted upload just ends, with no error.
                if source.tell() != size:
                    raise InputError("The upload was interrupted. Please try again.")
            (draft / _DESCRIPTION).write_bytes(_description(name))
            dataset_id = prefix + digest.hexdigest()[:20]
            publish_durably(draft, parent / dataset_id)
        return self.get(dataset_id)


def tidy_name(name: str) -> str:
    return " ".join(name.split())[:MAX_NAME] or "Untitled"


def _description(name: str) -> bytes:
    return json.dumps({"name": tidy_name(name)}).encode()
