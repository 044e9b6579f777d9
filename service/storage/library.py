"""The saved work as a whole: what is kept together, and what is deleted together."""

import io
import secrets
import time

from ...core import InputError, Rules
from ...core.saving.snapshot import write_snapshot
from .cache import Cache, Request
from .database import Database
from .datasets import Datasets, tidy_name
from .job_table import Jobs
from .links import Links
from .saved import SavedAnalyses, SavedAnalysis


class Library:
    """The steps of each change are in an order that leaves nothing broken if it stops halfway."""

    def __init__(self, database: Database, datasets: Datasets, jobs: Jobs, cache: Cache) -> None:
        self._database, self._datasets, self._jobs, self._cache = database, datasets, jobs, cache
        self.analyses, self.links = SavedAnalyses(database), Links(database)

    def save(self, name: str, address: str, source: Request, rules: Rules) -> SavedAnalysis:
        """`source` is the request that gave the rules."""
        analysis_id, file = secrets.token_hex(8), io.BytesIO()
        write_snapshot(rules, file)
        size = file.tell()
        file.seek(0)
        snapshot = self._datasets.attach(source.dataset, f"rules-{analysis_id}.parquet", file, size)
        analysis = SavedAnalysis(
            id=analysis_id,
            name=tidy_name(name),
            dataset=source.dataset,
            address=address,
            snapshot=snapshot.id,
            rule_count=len(rules),
            key=source.key,
            saved=time.time(),
        )
        try:
            self.analyses.add(analysis)
        except InputError:
            self._datasets.delete(snapshot.id)
            raise
        return analysis

    def delete_analysis(self, analysis_id: str) -> None:
        """Analyses of one dataset share cached results, so those go with the last of them."""
        analysis = self.analyses.get(analysis_id)
        self.analyses.remove(analysis.id)
        self._datasets.delete(analysis.snapshot)
        is_last = all(other.dataset != analysis.dataset for other in self.analyses.all())
        self._cache.forget(analysis.dataset if is_last else analysis.snapshot)

    def delete_dataset(self, dataset: str) -> None:
        """Delete all that was saved or computed about a dataset. A sample itself stays."""
        self._datasets.get(dataset)
        self._cache.forget(dataset)  # on a full disk, this makes room for SQLite's journal
        for table in ("analysis", "note", "reading"):
            self._database.run(f"DELETE FROM {table} WHERE dataset = ?", dataset)
        self._datasets.delete(dataset)
        self._jobs.forget(dataset)
        self._cache.forget(dataset)  # again, for what a job has finished meanwhile

    def reading(self, dataset: str) -> str:
        """The corrections to how a dataset is read, as the query of an address."""
        rows = self._database.run("SELECT query FROM reading WHERE dataset = ?", dataset)
        return rows[0][0] if rows else ""

    def remember_reading(self, dataset: str, query: str) -> None:
        if query != self.reading(dataset):
            self._database.run("REPLACE INTO reading VALUES (?, ?)", dataset, query)

    def opening(self, dataset: str) -> str:
        """The address at which a dataset opens, read as it was last corrected."""
        page = self._datasets.get(dataset).first_page
        return f"{page}?dataset={dataset}&{self.reading(dataset)}".removesuffix("&")
