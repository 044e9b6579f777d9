"""The SQLite file that holds what users saved, apart from their files."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from ...core import InputError

_TABLES = """
CREATE TABLE analysis (
    id TEXT PRIMARY KEY, name TEXT, dataset TEXT, address TEXT, snapshot TEXT,
    rule_count INTEGER, saved REAL, dataset_settings TEXT, clusters TEXT, note_keys TEXT
);
CREATE TABLE IF NOT EXISTS link (
    secret TEXT PRIMARY KEY, analysis TEXT REFERENCES analysis ON DELETE CASCADE,
    reader TEXT, made REAL
);
CREATE TABLE IF NOT EXISTS note (
    dataset TEXT, kind TEXT, key TEXT, text TEXT, PRIMARY KEY (dataset, kind, key)
);
CREATE TABLE subject (
    dataset TEXT, key TEXT, title TEXT, address TEXT, items TEXT, continues TEXT,
    PRIMARY KEY (dataset, key)
);
CREATE TABLE pick (
    dataset TEXT, key TEXT, kind TEXT, address TEXT, position INTEGER, PRIMARY KEY (dataset, key)
);
CREATE TABLE dataset_settings (dataset TEXT PRIMARY KEY, query TEXT);
"""
# What this leaves NULL must be computed, which `upgrade.py` does.
_FROM_FORMAT_2 = f"""
PRAGMA legacy_alter_table = ON;
ALTER TABLE analysis RENAME TO old_analysis;
{_TABLES}
INSERT INTO analysis
    SELECT id, name, dataset, address, snapshot, rule_count, saved, NULL, '', '' FROM old_analysis;
INSERT INTO dataset_settings SELECT * FROM reading;
INSERT INTO subject
    SELECT dataset, key, coalesce(max(CASE kind WHEN 'subject' THEN text END), ''),
        coalesce(max(CASE kind WHEN 'address' THEN text END), ''), NULL, ''
    FROM note GROUP BY dataset, key;
DELETE FROM note WHERE kind IN ('subject', 'address');
DROP TABLE old_analysis;
DROP TABLE reading;
"""
_RESERVE_BYTES = 2**18
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class DamagedLibrary(InputError):
    """The file is there, and is not what was written."""

    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path} is damaged, so saved analyses, links, notes and the datasets' settings are "
            "missing. Stop the server, and put back that file from a backup. To start again "
            "without them, move it out of the folder."
        )


class Database:
    """It keeps SQLite's rollback journal, with which a full disk can still be read."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._reserve = path.with_name("reserve")
        self._checked: tuple[object, str] = (None, "")

    def prepare(self) -> None:
        """Make the file, or give it today's tables. A damaged one is left as it is."""
        if not self.path.exists():
            draft = self.path.with_name(f"draft-{self.path.name}")  # so an empty file is damage
            draft.unlink(missing_ok=True)
            draft.touch(mode=0o600)  # it holds the links' secrets
            Database(draft)._change_tables(_TABLES)
            draft.replace(self.path)
        elif self.read("SELECT 1 FROM sqlite_master WHERE name = 'reading'"):
            with suppress(DamagedLibrary):
                self._change_tables(_FROM_FORMAT_2)
        self._keep_reserve()

    def fault(self) -> str:
        """What the user must know if the file is damaged, and otherwise ""."""
        state = self.path.stat().st_mtime_ns if self.path.exists() else 0
        if state != self._checked[0]:
            is_whole = self.read("PRAGMA quick_check") == [("ok",)]
            self._checked = (state, "" if is_whole else str(DamagedLibrary(self.path)))
        return self._checked[1]

    def read(self, statement: str, *values: Any) -> list[Any]:
        """The rows of a query. A damaged file has none, so that pages open and show `fault`."""
        try:
            return self.run(statement, *values)
        except DamagedLibrary:
            return []

    def run(self, statement: str, *values: Any) -> list[Any]:
        """The rows of one statement. A change is on disk, whole, when this returns."""
        with self._connected() as connection:
            return connection.execute(statement, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """For several statements that no other writer comes between, and that count all or none."""
        with self._connected() as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    def delete(self, tables: Sequence[str], condition: str, *values: Any) -> None:
        """Delete rows, also on a full disk: a reserve makes room for the journal meanwhile."""
        self._reserve.unlink(missing_ok=True)
        try:
            with self.transaction() as connection:
                for table in tables:
                    connection.execute(f"DELETE FROM {table} WHERE {condition}", values)
        finally:
            self._keep_reserve()

    def copy_to(self, file: Path) -> None:
        """Copy one state of the file, whatever is being written meanwhile."""
        file.touch(mode=0o600)
        with self._connected() as connection, closing(sqlite3.connect(file)) as copy:
            connection.backup(copy)

    def _keep_reserve(self) -> None:
        with suppress(OSError):
            self._reserve.write_bytes(os.urandom(_RESERVE_BYTES))  # zeros might be compressed

    def _change_tables(self, script: str) -> None:
        with self._explained(), closing(sqlite3.connect(self.path, timeout=30)) as connection:
            connection.executescript(f"PRAGMA secure_delete = ON; BEGIN; {script} COMMIT;")

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        if not (self.path.exists() and self.path.stat().st_size):
            raise DamagedLibrary(self.path)
        with (
            self._explained(),
            closing(sqlite3.connect(self.path, timeout=30, isolation_level=None)) as connection,
        ):
            connection.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
            yield connection

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE:
                raise DamagedLibrary(self.path) from error
            if not isinstance(error, sqlite3.OperationalError):
                raise
            raise InputError(
                f"{self.path} could not be used: {error}. Free some disk space, and try again."
            ) from error
