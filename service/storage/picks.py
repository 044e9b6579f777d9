"""What the analyst added to a dataset's report, in the analyst's order."""

from typing import NamedTuple

from .database import Database
from .datasets import Datasets, first_version
from .notes import REPORT_LINE, Subject, put_subject


class Pick(NamedTuple):
    kind: str  # such as theme or finding
    key: str  # of its subject
    title: str
    address: str  # of the view in which it was picked
    line: str  # what the analyst wrote about it for the report


class Picks:
    """All versions of a dataset share their picks."""

    def __init__(self, database: Database, datasets: Datasets) -> None:
        self._database, self._datasets = database, datasets

    def all(self, dataset: str) -> list[Pick]:
        select = """SELECT pick.kind, pick.key, title, pick.address, coalesce(text, '')
            FROM pick JOIN subject USING (dataset, key) LEFT JOIN note
                ON (note.dataset, note.key, note.kind) = (pick.dataset, pick.key, ?)
            WHERE pick.dataset = ? ORDER BY position"""
        return list(
            map(Pick._make, self._database.read(select, REPORT_LINE, first_version(dataset)))
        )

    def add(self, dataset: str, kind: str, subject: Subject) -> None:
        """A new pick goes last."""
        self._datasets.get(dataset)
        with self._database.transaction() as connection:
            put_subject(connection, dataset, subject)
            connection.execute(
                "INSERT OR IGNORE INTO pick "
                "SELECT ?, ?, ?, ?, coalesce(max(position), 0) + 1 FROM pick",
                (first_version(dataset), subject.key, kind, subject.address),
            )

    def remove(self, dataset: str, key: str) -> None:
        """Its line stays, and is back if it is picked again."""
        delete = "DELETE FROM pick WHERE dataset = ? AND key = ?"
        self._database.run(delete, first_version(dataset), key)

    def move(self, dataset: str, key: str, by: int) -> None:
        """Move a pick some places towards the end, or with a negative number to the start."""
        dataset = first_version(dataset)
        with self._database.transaction() as connection:
            select = "SELECT key FROM pick WHERE dataset = ? ORDER BY position"
            keys = [one for (one,) in connection.execute(select, [dataset])]
            if key in keys:
                place = keys.index(key)
                keys.insert(max(place + by, 0), keys.pop(place))
            connection.executemany(
                "UPDATE pick SET position = ? WHERE dataset = ? AND key = ?",
                [(position, dataset, one) for position, one in enumerate(keys)],
            )
