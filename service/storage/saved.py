"""Named analyses: a view's address, and a snapshot of its rules."""

from dataclasses import astuple, dataclass

from ...core import InputError
from .database import Database
from .datasets import tidy_name


@dataclass(frozen=True)
class SavedAnalysis:
    id: str
    name: str
    dataset: str
    address: str  # the page and its settings, as in the browser
    snapshot: str  # the attachment that holds its rules
    rule_count: int
    key: str  # their key in the cache, which changes with the code
    saved: float  # seconds since 1970


class SavedAnalyses:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[SavedAnalysis]:
        """Newest first."""
        rows = self._database.run("SELECT * FROM analysis ORDER BY saved DESC")
        return [SavedAnalysis(*row) for row in rows]

    def get(self, analysis_id: str) -> SavedAnalysis:
        for row in self._database.run("SELECT * FROM analysis WHERE id = ?", analysis_id):
            return SavedAnalysis(*row)
        raise InputError("This analysis has been deleted.")

    def add(self, analysis: SavedAnalysis) -> None:
        self._database.run(
            "INSERT INTO analysis VALUES (?, ?, ?, ?, ?, ?, ?, ?)", *astuple(analysis)
        )

    def rename(self, analysis_id: str, name: str) -> None:
        self._database.run(
            "UPDATE analysis SET name = ? WHERE id = ?", tidy_name(name), analysis_id
        )

    def remove(self, analysis_id: str) -> None:
        """Its links go with it."""
        self._database.run("DELETE FROM analysis WHERE id = ?", analysis_id)
