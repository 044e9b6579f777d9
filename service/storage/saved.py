"""Named analyses: a view with every setting in force, its rules and its clusters."""

from dataclasses import astuple, dataclass
from urllib.parse import parse_qs

from ...core import InputError
from .addresses import query_of
from .database import Database
from .datasets import tidy_name


@dataclass(frozen=True)
class SavedAnalysis:
    id: str
    name: str
    dataset: str  # the version that it was made of
    address: str  # the page and the settings in force, as in the browser
    snapshot: str  # the attachment that holds its rules
    rule_count: int
    saved: float  # seconds since 1970
    dataset_settings: str | None  # as a query, with the detected reading; None until upgraded
    clusters: str  # the attachment that holds them, or "" if the rules could not be clustered
    note_keys: str  # of the names and notes that belong to its clusters, with spaces between

    @property
    def implied_settings(self) -> dict[str, list[str]]:
        """What the address leaves out: the dataset's settings, and what its algorithm brought."""
        return parse_qs(self.dataset_settings or "")

    @property
    def settings(self) -> dict[str, list[str]]:
        """Every setting in force."""
        return self.implied_settings | query_of(self.address)


class SavedAnalyses:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[SavedAnalysis]:
        """Newest first."""
        rows = self._database.read("SELECT * FROM analysis ORDER BY saved DESC")
        return [SavedAnalysis(*row) for row in rows]

    def find(self, analysis_id: str | None) -> SavedAnalysis | None:
        rows = self._database.read("SELECT * FROM analysis WHERE id = ?", analysis_id)
        return SavedAnalysis(*rows[0]) if rows else None

    def get(self, analysis_id: str) -> SavedAnalysis:
        if analysis := self.find(analysis_id):
            return analysis
        raise InputError("This analysis has been deleted.")

    def put(self, analysis: SavedAnalysis) -> None:
        """Add an analysis, or replace the one with its id, whose links stay."""
        columns = ", ".join(f"{name} = excluded.{name}" for name in vars(analysis) if name != "id")
        self._database.run(
            "INSERT INTO analysis VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) "
            f"ON CONFLICT (id) DO UPDATE SET {columns}",
            *astuple(analysis),
        )

    def rename(self, analysis_id: str, name: str) -> None:
        self._database.run(
            "UPDATE analysis SET name = ? WHERE id = ?", tidy_name(name), analysis_id
        )

    def remove(self, analysis_id: str) -> None:
        """Its links go with it."""
        self._database.delete(["analysis"], "id = ?", analysis_id)
