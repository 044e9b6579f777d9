"""The job table. Web processes and job processes meet only here, in SQLite."""

import sqlite3
import threading
import time
from pathlib import Path
from typing import Any, Literal, NamedTuple

OWN_FAULT = "Rule Atlas ran into a fault of its own. The server's log has the details."
# A stopped job keeps its message this long; after that, asking for it runs it again.
_STOPPED_SECONDS = 30


class Job(NamedTuple):
    key: str
    request: str
    state: Literal["queued", "running", "failed", "cancelled"]
    message: str  # the current stage, or why it failed
    share_done: float

    @property
    def is_active(self) -> bool:
        return self.state in ("queued", "running")


_COLUMNS = ", ".join(Job._fields)


class Jobs:
    """A job is keyed by its result, so equal requests share it. A finished job is deleted."""

    def __init__(self, path: Path) -> None:
        self._path, self._local = path, threading.local()

    def get(self, key: str) -> Job | None:
        return self._job(f"SELECT {_COLUMNS} FROM job WHERE key = ?", key)

    def submit(self, key: str, request: str) -> None:
        self._run(
            "DELETE FROM job WHERE state IN ('failed', 'cancelled') AND changed < ?",
            time.time() - _STOPPED_SECONDS,
        )
        self._run(
            "INSERT OR IGNORE INTO job VALUES (?, ?, 'queued', '', 0, NULL, ?)",
            *(key, request, time.time()),
        )

    def claim(self, worker: int, min_age: float) -> Job | None:
        """Take the newest waiting job: it is the view that someone is looking at now."""
        newest = "SELECT key FROM job WHERE state = 'queued' AND changed <= ? ORDER BY changed DESC"
        if not (waiting := self._run(newest, time.time() - min_age)):
            return None
        return self._job(
            "UPDATE job SET state = 'running', worker = ? WHERE key = ? AND state = 'queued' "
            f"RETURNING {_COLUMNS}",
            *(worker, waiting[0][0]),
        )

    def advance(self, worker: int, stage: str, share_done: float) -> bool:
        """Record progress. False means that the worker's job is no longer wanted."""
        return bool(
            self._run(
                "UPDATE job SET message = ?, share_done = ? WHERE worker = ? AND state = 'running' "
                "RETURNING key",
                *(stage, share_done, worker),
            )
        )

    def release(self, worker: int) -> None:
        """The worker's job is done, or is dropped to be asked for again."""
        self._run("DELETE FROM job WHERE worker = ? AND state = 'running'", worker)

    def fail(self, worker: int, message: str) -> None:
        self._run(
            "UPDATE job SET state = 'failed', message = ?, changed = ? "
            "WHERE worker = ? AND state = 'running'",
            *(message, time.time(), worker),
        )

    def cancel(self, key: str) -> None:
        self._run(
            "UPDATE job SET state = 'cancelled', changed = ? WHERE key = ? AND state != 'failed'",
            *(time.time(), key),
        )

    def retry(self, key: str) -> None:
        self._run("DELETE FROM job WHERE key = ? AND state IN ('failed', 'cancelled')", key)

    def _job(self, statement: str, *values: Any) -> Job | None:
        rows = self._run(statement, *values)
        return Job(*rows[0]) if rows else None

    def _run(self, statement: str, *values: Any) -> list[Any]:
        if not hasattr(self._local, "connection"):
            self._local.connection = self._connect()
            self._local.connection.execute("PRAGMA synchronous = NORMAL")
        return self._local.connection.execute(statement, values).fetchall()

    def create_table(self) -> None:
        """Call this under a lock: SQLite does not wait its turn to change the journal mode."""
        connection = self._connect()
        connection.executescript(
            f"""PRAGMA journal_mode = WAL;
            CREATE TABLE IF NOT EXISTS job ({_COLUMNS}, worker, changed, PRIMARY KEY (key))"""
        )
        connection.close()

    def _connect(self) -> sqlite3.Connection:
        return sqlite3.connect(self._path, timeout=30, isolation_level=None)
