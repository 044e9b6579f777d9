"""The SQLite file that holds what users saved, apart from their files."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from ...core import InputError

_TABLES = """
BEGIN;
CREATE TABLE IF NOT EXISTS analysis (
    id TEXT PRIMARY KEY, name TEXT, dataset TEXT, address TEXT, snapshot TEXT,
    rule_count INTEGER, key TEXT, saved REAL
);
CREATE TABLE IF NOT EXISTS link (
    secret TEXT PRIMARY KEY, analysis TEXT REFERENCES analysis ON DELETE CASCADE,
    reader TEXT, made REAL
);
CREATE TABLE IF NOT EXISTS note (
    dataset TEXT, kind TEXT, key TEXT, text TEXT, PRIMARY KEY (dataset, kind, key)
);
CREATE TABLE IF NOT EXISTS reading (dataset TEXT PRIMARY KEY, query TEXT);
COMMIT;
"""


class Database:
    """It keeps SQLite's rollback journal, with which a full disk can still be read."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def create_tables(self) -> None:
        self._path.touch(mode=0o600)  # it holds the links' secrets
        with closing(self._connect()) as connection:
            connection.executescript(_TABLES)

    def run(self, statement: str, *values: Any) -> list[Any]:
        """The rows of one statement. A change is on disk, whole, when this returns."""
        try:
            with closing(self._connect()) as connection:
                return connection.execute(statement, values).fetchall()
        except sqlite3.OperationalError as error:
            raise InputError(
                f"The data folder could not be used: {error}. Free some disk space, and try again."
            ) from error

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self._path, timeout=30, isolation_level=None)
        connection.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
        return connection
