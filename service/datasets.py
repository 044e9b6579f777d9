"""The files that users uploaded, kept as they came, and the shipped samples."""

import hashlib
import json
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from .. import assets
from ..core import InputError
from .files import draft_folder, publish

MAX_UPLOAD_BYTES = 4 * 2**30
_ID = re.compile(r"[0-9a-f]{20}")
_SAMPLE_FOLDER = Path(assets.__file__).parent / "samples"


@dataclass(frozen=True)
class Dataset:
    id: str
    name: str
    path: Path
    about: str = ""

    @property
    def is_sample(self) -> bool:
        return self in SAMPLES


def _sample(key: str, name: str, about: str) -> Dataset:
    return Dataset(key, name, _SAMPLE_FOLDER / f"{key}.csv.gz", about)


SAMPLES = (
    _sample("grocery", "Grocery baskets", "A month of shopping by category. Simulated; 84.51°."),
    _sample(
        "mushroom", "Mushrooms", "What 8,124 mushrooms look like, and which are poisonous. UCI."
    ),
    _sample("penguins", "Penguins", "Species, islands and measurements of 344 birds. Palmer LTER."),
)


class Datasets:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def get(self, dataset_id: str | None) -> Dataset:
        for sample in SAMPLES:
            if sample.id == dataset_id:
                return sample
        if not (dataset_id and _ID.fullmatch(dataset_id) and (self._folder / dataset_id).is_dir()):
            raise InputError("This link names a dataset that is not here. Upload the file again.")
        folder = self._folder / dataset_id
        name = json.loads((folder / "dataset.json").read_text())["name"]
        return Dataset(dataset_id, name, folder / "source")

    def uploaded(self) -> list[Dataset]:
        """Newest first."""
        folders = [folder for folder in self._folder.glob("*") if _ID.fullmatch(folder.name)]
        folders.sort(key=lambda folder: folder.stat().st_mtime, reverse=True)
        return [self.get(folder.name) for folder in folders]

    def add(self, name: str, stream: IO[bytes], size: int) -> Dataset:
        """Keep an upload of `size` bytes. The same file under the same name is the same dataset."""
        description = json.dumps({"name": name}).encode()
        digest = hashlib.sha256(description)
        with draft_folder(self._folder) as draft:
            with (
                (draft / "source").open("wb") as source,
                (draft / "dataset.json").open("wb") as about,
            ):
                while block := stream.read(1 << 20):
                    digest.update(block)
                    source.write(block)
                # Under gunicorn an interrupted upload just ends, with no error.
                if source.tell() != size:
                    raise InputError("The upload was interrupted. Please try again.")
                about.write(description)
                for file in (source, about):
                    file.flush()
                    os.fsync(file.fileno())
            dataset_id = digest.hexdigest()[:20]
            publish(draft, self._folder / dataset_id)
        return self.get(dataset_id)
