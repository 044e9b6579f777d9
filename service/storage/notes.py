"""What the analyst wrote about a dataset's results: names of clusters, stars and notes."""

from ...core import InputError
from .database import Database
from .datasets import Datasets

MAX_LENGTH = 5000


class Notes:
    """A key is made from the content that a text is about, so it never moves to something else."""

    def __init__(self, database: Database, datasets: Datasets) -> None:
        self._database, self._datasets = database, datasets

    def all(self, dataset: str, kind: str) -> dict[str, str]:
        """Key → text, in the order in which they were first written."""
        select = "SELECT key, text FROM note WHERE dataset = ? AND kind = ? ORDER BY rowid"
        return dict(self._database.run(select, dataset, kind))

    def set(self, dataset: str, kind: str, key: str, text: str) -> None:
        """An empty text removes the entry."""
        self._datasets.get(dataset)
        if len(text := text.strip()) > MAX_LENGTH:
            raise InputError(f"A note can have {MAX_LENGTH:,} characters. Shorten this one.")
        if text:
            replace = "ON CONFLICT DO UPDATE SET text = excluded.text"
            insert = f"INSERT INTO note VALUES (?, ?, ?, ?) {replace}"
            self._database.run(insert, dataset, kind, key, text)
        else:
            delete = "DELETE FROM note WHERE dataset = ? AND kind = ? AND key = ?"
            self._database.run(delete, dataset, kind, key)
