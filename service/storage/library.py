"""The saved work as a whole: what is kept together, and what is deleted together."""

import io
import secrets
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import IO, Any

from ...core import AtlasError, Clusters, InputError, Rules, Transactions
from ...core.pipeline import DATASET_SETTINGS
from ...core.saving.clusters import write_clusters
from ...core.saving.snapshot import (
    has_kept_transactions,
    packed_transactions,
    transactions_file,
    write_snapshot,
)
from .addresses import query_of, spelled
from .belonging import cluster_note_keys
from .cache import Cache
from .database import DamagedLibrary, Database
from .dataset_settings import DatasetSettings
from .datasets import Dataset, Datasets, tidy_name
from .files import locked, write_durably
from .job_table import Jobs
from .links import Links
from .notes import Notes
from .picks import Picks
from .saved import SavedAnalyses, SavedAnalysis

_NAMING = """SELECT 1 FROM dataset_settings WHERE instr(query, ?1)
    UNION SELECT 1 FROM analysis WHERE instr(address, ?1) OR instr(dataset_settings, ?1)"""


class Library:
    """The steps of each change are in an order that leaves nothing broken if it stops halfway."""

    def __init__(self, database: Database, datasets: Datasets, jobs: Jobs, cache: Cache) -> None:
        self._database, self._datasets, self._jobs, self._cache = database, datasets, jobs, cache
        self.analyses, self.links = SavedAnalyses(database), Links(database)
        self.settings = DatasetSettings(database)
        self.notes, self.picks = Notes(database, datasets), Picks(database, datasets)

    def faults(self, of_files: bool = True) -> list[str]:
        """What is damaged, each with its remedy. `of_files` looks at every upload too."""
        faults = [self._database.fault(), *(self._datasets.faults() if of_files else ())]
        return list(filter(None, faults))

    def save(
        self,
        name: str,
        address: str,
        dataset_settings: Mapping[str, Any],
        rules: Rules,
        clusters: Clusters | None,
        replaced: SavedAnalysis | None = None,
    ) -> SavedAnalysis:
        """`address` holds the settings in force. An analysis that is `replaced` keeps its links."""
        (dataset,), tag, files = query_of(address)["dataset"], secrets.token_hex(8), []
        try:
            files.append(
                self.attach(dataset, f"rules-{tag}.parquet", partial(write_snapshot, rules))
            )
            if has_kept_transactions(rules):
                self.keep_transactions(files[0], rules.data)
            note_keys = ""
            if clusters is not None:
                write = partial(write_clusters, clusters, rules)
                files.append(self.attach(dataset, f"clusters-{tag}.parquet", write))
                note_keys = cluster_note_keys(self.notes, self.picks, address, clusters)
            analysis = SavedAnalysis(
                id=replaced.id if replaced else tag,
                name=tidy_name(name),
                dataset=dataset,
                address=address,
                snapshot=files[0],
                rule_count=len(rules),
                saved=time.time(),
                dataset_settings=spelled(dataset_settings),
                clusters="" if clusters is None else files[1],
                note_keys=note_keys,
            )
            self.analyses.put(analysis)
        except (InputError, OSError):
            self._delete_files(*files)
            raise
        if replaced:
            self._delete_files(replaced.snapshot, replaced.clusters)
        return analysis

    def attach(self, dataset: str, name: str, write: Callable[[IO[bytes]], None]) -> str:
        """Keep what a function writes as a second file of a dataset, and give its id."""
        write(file := io.BytesIO())
        size = file.tell()
        file.seek(0)
        return self._datasets.attach(dataset, name, file, size).id

    def keep_transactions(self, snapshot: str, data: Transactions) -> None:
        """Store beside saved rules the transactions that their dataset no longer gives."""
        file = transactions_file(self._datasets.get(snapshot).path)
        with locked(file.parent):
            write_durably(file, packed_transactions(data))

    def try_version(
        self, earlier: Dataset, attachments: Sequence[str], settings: Mapping[str, Any]
    ) -> Dataset:
        """A trial with its settings, so that no version ever appears without them."""
        trial = self._datasets.try_version(earlier, attachments)
        self.settings.change(trial.id, dict.fromkeys(DATASET_SETTINGS) | dict(settings))
        return trial

    def discard_version(self, version: Dataset) -> None:
        """Delete a version or a trial, and the files that came with it."""
        themes = self.settings.of(version.id).get("earlier_themes", [])
        self._delete_files(version.id)
        self._database.delete(["dataset_settings"], "dataset = ?", version.id)
        # A file is stored once, so one that was added by mistake may be the taxonomy too.
        files = (*version.added[-1], *themes)
        self._delete_files(*(file for file in files if not self._database.read(_NAMING, file)))

    def delete_analysis(self, analysis_id: str) -> None:
        """Analyses of one dataset share cached results, so those go with the last of them."""
        analysis = self.analyses.get(analysis_id)
        self.analyses.remove(analysis.id)
        self._delete_files(analysis.snapshot, analysis.clusters)
        if all(other.dataset != analysis.dataset for other in self.analyses.all()):
            self._cache.forget(analysis.dataset)

    def delete_version(self, version: Dataset) -> None:
        """Delete the newest version and its analyses. The notes stay with the dataset."""
        if not version.added or version != self._datasets.versions(version.id)[-1]:
            raise InputError("Only the newest version can be removed.")
        for analysis in self.analyses.all():
            if analysis.dataset == version.id:
                self.delete_analysis(analysis.id)
        self.discard_version(version)

    def delete_dataset(self, dataset: str) -> None:
        """Delete all versions, and all that was saved or computed. A sample itself stays."""
        versions = [version.id for version in self._datasets.versions(dataset)]
        tables = ("analysis", "note", "subject", "pick", "dataset_settings")
        with suppress(DamagedLibrary):
            self._database.delete(tables, "dataset = ?1 OR dataset LIKE ?1 || '-%'", versions[0])
        self._delete_files(*versions)

    def opening(self, dataset: str) -> str:
        """The address at which a dataset opens: that of its newest version."""
        newest = self._datasets.versions(dataset)[-1]
        return f"{newest.first_page}?dataset={newest.id}"

    def _delete_files(self, *files: str) -> None:
        for file in filter(None, files):
            self._datasets.delete(file)
            with suppress(AtlasError):  # a full disk; a job without its file just fails
                self._jobs.forget(file)
            self._cache.forget(file)
