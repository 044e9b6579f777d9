"""What the analyst wrote about a dataset's results: names of clusters, stars and notes."""

import json
import sqlite3
from collections.abc import Collection, Mapping
from types import MappingProxyType
from typing import NamedTuple

from ...core import InputError
from .database import Database
from .datasets import Datasets, first_version

MAX_LENGTH = 5000
NAME, CLUSTER_NOTE, STAR, RULE_NOTE = "cluster name", "cluster note", "star", "rule note"
REPORT_LINE = "report line"
KINDS = (NAME, CLUSTER_NOTE, STAR, RULE_NOTE, REPORT_LINE)


class Subject(NamedTuple):
    """What a note or a pick is about. Its key is made from its content, and so never moves."""

    key: str
    title: str
    address: str  # of the view in which it was last written about
    items: Mapping[str, float] = MappingProxyType({})  # a cluster's, to find it in other clusters
    continues: str = ""  # the key of the cluster whose name and note it took over


class Conflict(Exception):
    """Somebody else has changed a text since the writer saw it."""

    def __init__(self, stored: str) -> None:
        self.stored = stored


class Notes:
    """All versions of a dataset share their notes."""

    def __init__(self, database: Database, datasets: Datasets) -> None:
        self._database, self._datasets = database, datasets

    def all(self, dataset: str, kind: str) -> dict[str, str]:
        """Key → text, in the order in which they were first written."""
        select = "SELECT key, text FROM note WHERE dataset = ? AND kind = ? ORDER BY rowid"
        return dict(self._database.read(select, first_version(dataset), kind))

    def subjects(self, dataset: str) -> dict[str, Subject]:
        """By key, the one written about last at the end."""
        select = (
            f"SELECT {', '.join(Subject._fields)} FROM subject WHERE dataset = ? ORDER BY rowid"
        )
        rows = self._database.read(select, first_version(dataset))
        return {
            key: Subject(key, title, address, json.loads(items or "{}"), continues)
            for key, title, address, items, continues in rows
        }

    def write(
        self,
        dataset: str,
        kind: str,
        subject: Subject,
        text: str,
        seen: Collection[str] | None = None,
    ) -> None:
        """Store a text; an empty one removes the entry.

        `seen` are the texts that the writer knows and means to replace. Any other is a `Conflict`.
        """
        self._datasets.get(dataset)
        if len(text := text.strip()) > MAX_LENGTH:
            raise InputError(f"A note can have {MAX_LENGTH:,} characters. Shorten this one.")
        entry, where = (
            (first_version(dataset), kind, subject.key),
            "dataset = ? AND kind = ? AND key = ?",
        )
        with self._database.transaction() as connection:
            put_subject(connection, dataset, subject)
            row = connection.execute(f"SELECT text FROM note WHERE {where}", entry).fetchone()
            if seen is not None and row and row[0] not in {text, *map(str.strip, seen)}:
                raise Conflict(row[0])
            if text:
                replace = "ON CONFLICT (dataset, kind, key) DO UPDATE SET text = excluded.text"
                connection.execute(
                    f"INSERT INTO note VALUES (?, ?, ?, ?) {replace}", (*entry, text)
                )
            else:
                connection.execute(f"DELETE FROM note WHERE {where}", entry)

    def complete(self, dataset: str, subject: Subject) -> None:
        """Give a subject from format 2 its address, its items and any new title, once."""
        self._database.run(
            "UPDATE subject SET title = coalesce(nullif(?, ''), title), address = ?, items = ? "
            "WHERE dataset = ? AND key = ? AND items IS NULL",
            *(subject.title, subject.address, json.dumps(dict(subject.items))),
            *(dataset, subject.key),
        )

    def forget(self, dataset: str, key: str) -> None:
        """Delete all that was written about one subject, but for its line in the report."""
        delete = "DELETE FROM note WHERE dataset = ? AND key = ? AND kind != ?"
        self._database.run(delete, first_version(dataset), key, REPORT_LINE)


def put_subject(connection: sqlite3.Connection, dataset: str, subject: Subject) -> None:
    """A cluster that continues another gets copies of its texts, so that editing spares those."""
    dataset, (key, title, address, items, continues) = first_version(dataset), subject
    select = "SELECT continues FROM subject WHERE dataset = ? AND key = ?"
    (earlier,) = connection.execute(select, (dataset, key)).fetchone() or ("",)
    if continues and not earlier:
        connection.execute(
            "INSERT OR IGNORE INTO note SELECT dataset, kind, ?, text FROM note "
            "WHERE dataset = ? AND key = ? AND kind IN (?, ?)",
            (key, dataset, continues, NAME, CLUSTER_NOTE),
        )
    connection.execute(
        "REPLACE INTO subject VALUES (?, ?, ?, ?, ?, ?)",
        (dataset, key, title, address, json.dumps(dict(items)), earlier or continues),
    )
