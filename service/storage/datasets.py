"""The files that users uploaded, kept as they came, their versions, and the shipped samples."""

import hashlib
import json
import re
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO

from ... import assets
from ...core import InputError
from .files import discard, draft_folder, locked, publish_durably, sweep_drafts, write_durably

MAX_UPLOAD_BYTES = 4 * 2**30
MAX_NAME = 200
PARTS = ("datasets", "attachments", "versions")  # of the data folder
_ID = re.compile(r"([0-9a-z]{1,20}-)?[0-9a-f]{20}")
_DESCRIPTION, _VERSION = "dataset.json", "version.json"
# Empty files beside an upload that no job has read yet, and beside one that could not be read.
_UNREAD, _REFUSED = "unread", "refused"
_REFUSED_SECONDS = 24 * 3600
_SAMPLE_FOLDER = Path(assets.__file__).parent / "samples"


@dataclass(frozen=True)
class NamedFile:
    """A stored file under the name that its user knows, which the reader's messages then use."""

    name: str
    path: Path

    def __fspath__(self) -> str:
        return str(self.path)


@dataclass(frozen=True)
class Dataset:
    """One version of a dataset, or a second file of it."""

    id: str
    name: str
    path: Path  # of its newest file
    file_name: str  # of that file as it was uploaded, or its path here if that name is lost
    about: str = ""
    first_page: str = "clusters"
    fault: str = ""  # what is damaged, though it can be used
    added: tuple[tuple[str, ...], ...] = ()  # the attachments that each later version added
    older_files: tuple[NamedFile, ...] = ()

    @property
    def is_sample(self) -> bool:
        return self in SAMPLES

    @property
    def files(self) -> tuple[NamedFile, ...]:
        """Oldest first."""
        return (*self.older_files, NamedFile(self.file_name, self.path))

    @property
    def source(self) -> Path | list[NamedFile]:
        """What `read` takes."""
        return list(self.files) if self.older_files else self.path

    @property
    def number(self) -> int:
        return len(self.added) + 1


def _sample(file: str, name: str, about: str, first_page: str = "clusters") -> Dataset:
    return Dataset(file.partition(".")[0], name, _SAMPLE_FOLDER / file, file, about, first_page)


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
    """The id of a later version or of a second file is the first version's, a dash and its own."""

    def __init__(self, data_folder: Path) -> None:
        self._uploads, self._attachments, self._versions = (data_folder / part for part in PARTS)
        self._trials = data_folder / "work" / "versions"

    def get(self, dataset_id: str | None) -> Dataset:
        """A sample, an upload, a later version of either, or an attachment."""
        for sample in SAMPLES:
            if sample.id == dataset_id:
                return sample
        if dataset_id and _ID.fullmatch(dataset_id):
            for folder in (self._versions / dataset_id, self._trials / dataset_id):
                if folder.is_dir():
                    return self._version(folder)
            folder = (self._attachments if "-" in dataset_id else self._uploads) / dataset_id
            if (folder / "source").exists():
                return _described(folder)
        raise InputError("This link names a file that is not here. Upload it again.")

    def uploaded(self) -> list[Dataset]:
        """The first version of each upload, newest first, without those that were refused."""
        folders = (one for one in self._uploads.glob("*") if not (one / _REFUSED).exists())
        return self._by_age(folders)[::-1]

    def all(self) -> list[Dataset]:
        return [*self.uploaded(), *SAMPLES]

    def versions(self, dataset_id: str) -> list[Dataset]:
        """All versions of a dataset that can be opened, the first one first."""
        first = self.get(first_version(dataset_id))
        later = self._by_age(self._versions.glob(f"{first.id}-*"))
        return [first, *sorted(later, key=lambda version: version.number)]

    def faults(self) -> list[str]:
        """What is damaged, each with its remedy."""
        faults = [dataset.fault for dataset in self.uploaded()]
        for folder in self._versions.glob("*"):
            try:
                if _ID.fullmatch(folder.name):
                    self._version(folder)
            except InputError as error:
                faults.append(str(error))
        return list(dict.fromkeys(filter(None, faults)))

    def add(self, name: str, stream: IO[bytes], size: int) -> Dataset:
        """Keep an upload of `size` bytes. The same file under the same name is the same dataset."""
        for mark in self._uploads.glob(f"*/{_REFUSED}"):
            with suppress(FileNotFoundError):
                if mark.stat().st_mtime < time.time() - _REFUSED_SECONDS:
                    self.delete(mark.parent.name)
        return self._keep(self._uploads, "", name, stream, size)

    def note_reading(self, dataset_id: str, worked: bool) -> None:
        """An upload that has never been read is refused: unlisted, and deleted after a day.

        Its address works until then, since a setting may be the remedy.
        """
        unread, refused = (self._uploads / dataset_id / mark for mark in (_UNREAD, _REFUSED))
        with suppress(OSError):
            if worked:
                unread.unlink(missing_ok=True)
                refused.unlink(missing_ok=True)
            else:
                unread.rename(refused)

    def attach(self, dataset_id: str, name: str, stream: IO[bytes], size: int) -> Dataset:
        prefix = f"{first_version(self.get(dataset_id).id)}-"
        return self._keep(self._attachments, prefix, name, stream, size)

    def try_version(self, earlier: Dataset, attachments: Sequence[str]) -> Dataset:
        """A version that jobs can read, but that is among the `versions` only once it is kept."""
        added = (*earlier.added, tuple(attachments))
        _write_version(self._trials / _version_id(earlier.id, added), added)
        return self.get(_version_id(earlier.id, added))

    def keep_version(self, trial: Dataset) -> None:
        _write_version(self._versions / trial.id, trial.added)
        discard(self._trials / trial.id)

    def rename(self, dataset_id: str, name: str) -> None:
        if (dataset := self.get(first_version(dataset_id))).is_sample:
            raise InputError("A sample cannot be renamed.")
        is_lost = dataset.file_name == str(dataset.path)
        _describe(dataset, tidy_name(name), "" if is_lost else dataset.file_name)

    def note_lost_file_names(self) -> None:
        """Format 2 kept no file's name through a renaming. An id shows whether there was one."""
        for dataset in self.uploaded():
            with dataset.path.open("rb") as file:
                digest = hashlib.file_digest(file, partial(_upload_digest, dataset.file_name))
            if not (dataset.fault or digest.hexdigest().startswith(dataset.id)):
                _describe(dataset, dataset.name, "")

    def delete(self, dataset_id: str) -> None:
        """Delete an attachment, a later version, or a first one with all that belongs to it."""
        if not (_ID.fullmatch(dataset_id) or any(dataset_id == one.id for one in SAMPLES)):
            return
        for parent in (self._trials, self._versions, self._attachments, self._uploads):
            for folder in [*parent.glob(f"{dataset_id}-*"), parent / dataset_id]:
                discard(folder)

    def _version(self, folder: Path) -> Dataset:
        version_id, file = folder.name, folder / _VERSION
        try:
            added = tuple(map(tuple, json.loads(file.read_bytes())["added"]))
            if _version_id(version_id, added) != version_id:
                raise ValueError(version_id)
        except (OSError, ValueError, LookupError, TypeError):
            raise InputError(
                f"{file} is damaged. Put it back from a backup, or delete its folder and add the "
                "newer data again."
            ) from None
        first = self.get(first_version(version_id))
        *older, newest = first, *(self.get(file) for files in added for file in files)
        return replace(
            newest,
            id=version_id,
            name=f"{first.name}, version {len(added) + 1}",
            first_page=first.first_page,
            added=added,
            older_files=tuple(file for one in older for file in one.files),
        )

    def _by_age(self, folders: Iterable[Path]) -> list[Dataset]:
        found = []
        for folder in folders:
            with suppress(InputError, FileNotFoundError):  # a draft, damaged, or deleted just now
                dataset = self.get(folder.name)
                found.append((dataset.path.stat().st_mtime, dataset))
        return [dataset for _, dataset in sorted(found, key=lambda entry: entry[0])]

    def _keep(self, parent: Path, prefix: str, name: str, stream: IO[bytes], size: int) -> Dataset:
        sweep_drafts(parent)
        name = tidy_name(name)
        digest = _upload_digest(name)
        with draft_folder(parent) as draft:
            with (draft / "source").open("wb") as source:
                while block := stream.read(1 << 20):
                    digest.update(block)
                    source.write(block)
                # Under gunicorn an interrupted upload just ends, with no error.
                if source.tell() != size:
                    raise InputError("The upload was interrupted. Please try again.")
            (draft / _DESCRIPTION).write_text(json.dumps({"name": name, "file": name}))
            if parent == self._uploads:
                (draft / _UNREAD).touch()
            dataset_id = prefix + digest.hexdigest()[:20]
            publish_durably(draft, parent / dataset_id)
        return self.get(dataset_id)


def first_version(dataset_id: str) -> str:
    return str(dataset_id).partition("-")[0]


def tidy_name(name: str) -> str:
    return " ".join(name.split())[:MAX_NAME] or "Untitled"


def _upload_digest(name: str) -> "hashlib._Hash":
    """Once it has the file's bytes too, it begins with the upload's id."""
    return hashlib.sha256(json.dumps({"name": name}).encode())


def _version_id(dataset_id: str, added: Sequence[Sequence[str]]) -> str:
    first, digest = first_version(dataset_id), hashlib.sha256(json.dumps(added).encode())
    return f"{first}-{digest.hexdigest()[:20]}" if added else first


def _write_version(folder: Path, added: Sequence[Sequence[str]]) -> None:
    with draft_folder(folder.parent) as draft:
        (draft / _VERSION).write_text(json.dumps({"added": added}))
        publish_durably(draft, folder)


def _describe(dataset: Dataset, name: str, file_name: str) -> None:
    with locked(dataset.path.parent):
        text = json.dumps({"name": name, "file": file_name})
        write_durably(dataset.path.with_name(_DESCRIPTION), text.encode())


def _described(folder: Path) -> Dataset:
    """The file itself stays usable if its description is damaged."""
    description, source = folder / _DESCRIPTION, folder / "source"
    with suppress(OSError, ValueError):
        match json.loads(description.read_bytes()):
            case {"name": str(name), "file": str(file)}:
                return Dataset(folder.name, name, source, file or str(source))
            case {"name": str(name)}:
                return Dataset(folder.name, name, source, name)
    fault = f"{description} is damaged, so a file has lost its name. Rename it in the Library."
    return Dataset(folder.name, "Unnamed file", source, str(source), fault=fault)
