"""The job table, in SQLite. Any web process adds to it; the pool works it off."""

import sqlite3
import threading
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ...core import LimitError
from .cache import mark

OWN_FAULT = "Rule Atlas ran into a fault of its own. The server's log has the details."
_MESSAGE_SECONDS = 30  # a job that did not finish keeps its message at least this long
_HISTORY, _MOST_HALTED = 50, 1_000
_FROM_DISK = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)

# A failed job would fail again; a stopped one met a limit or an accident.
State = Literal["queued", "running", "done", "failed", "stopped", "cancelled"]


class Job(NamedTuple):
    key: str
    request: str
    state: State
    message: str  # the current stage, or why it ended
    share_done: float
    seconds: float  # of work so far
    memory: int  # the most bytes that it has taken
    is_long: bool
    changed: float  # when it was queued, or when it ended

    @property
    def is_active(self) -> bool:
        return self.state in ("queued", "running")


_COLUMNS = ", ".join(Job._fields)
_ACTIVE = "state IN ('queued', 'running')"
_HALTED = "state IN ('stopped', 'cancelled')"
_AFRESH = "state = 'queued', message = '', share_done = 0, seconds = 0, memory = 0"


class Jobs:
    """A job is keyed by its result, so equal requests share it."""

    def __init__(self, path: Path) -> None:
        self._path, self._local = path, threading.local()
        self._opened = time.time()

    def get(self, key: str) -> Job | None:
        """The job, unless it has delivered its result."""
        return next(iter(self._select("key = ? AND state != 'done'", key)), None)

    def active(self) -> list[Job]:
        """Oldest first."""
        return self._select(f"{_ACTIVE} ORDER BY changed")

    def ended(self) -> list[Job]:
        """Newest first."""
        return self._select(f"NOT {_ACTIVE} ORDER BY changed DESC")

    def count_active(self, owner: str) -> int:
        return len(self._select(f"{_ACTIVE} AND owner = ?", owner))

    def submit(self, key: str, request: str, owner: str = "") -> None:
        """Queue a job, unless it is at work or its end still stands. `owner` names a guest."""
        job = self.get(key)
        if job is None or not (job.is_active or self._stands(job, is_for_guest=bool(owner))):
            self._run(f"DELETE FROM jobs WHERE key = ? AND NOT {_ACTIVE}", key)
            self._run(
                "INSERT OR IGNORE INTO jobs VALUES (?, ?, 'queued', '', 0, 0, 0, 0, ?, ?)",
                *(key, request, time.time(), owner),
            )

    def _stands(self, ended: Job, is_for_guest: bool) -> bool:
        """Only `retry` takes up a job that was cancelled, or stopped since the server started."""
        if ended.changed > time.time() - _MESSAGE_SECONDS:
            return True
        was_stopped = ended.state == "stopped" and ended.changed > self._opened
        return not is_for_guest and (was_stopped or ended.state == "cancelled")  # they cannot retry

    def claim(self, key: str) -> bool:
        change = "UPDATE jobs SET state = 'running', message = 'Starting'"
        self._run(f"{change} WHERE key = ? AND state = 'queued'", key)
        return self._run("SELECT changes()") == [(1,)]

    def advance(self, job: Job) -> None:
        self._run(
            "UPDATE jobs SET message = ?, share_done = ?, seconds = ?, memory = ?, is_long = ? "
            f"WHERE key = ? AND {_ACTIVE}",
            *(job.message, job.share_done, job.seconds, job.memory, job.is_long, job.key),
        )

    def end(self, key: str, state: State, message: str = "") -> None:
        self._run(
            f"UPDATE jobs SET state = ?, message = ?, changed = ? WHERE key = ? AND {_ACTIVE}",
            *(state, message, time.time(), key),
        )
        for which, most in (("state IN ('done', 'failed')", _HISTORY), (_HALTED, _MOST_HALTED)):
            self._run(
                f"DELETE FROM jobs WHERE key IN (SELECT key FROM jobs WHERE {which} "
                f"ORDER BY changed DESC LIMIT -1 OFFSET {most})"
            )

    def cancel(self, key: str) -> None:
        self.end(key, "cancelled")

    def put_back(self, key: str) -> None:
        """Let a running job wait again. It will go on from its last finished step."""
        self._run(f"UPDATE jobs SET {_AFRESH} WHERE key = ? AND state = 'running'", key)

    def retry(self, key: str) -> None:
        change = f"UPDATE jobs SET {_AFRESH}, changed = ?"
        self._run(f"{change} WHERE key = ? AND NOT {_ACTIVE}", time.time(), key)

    def forget(self, file_id: str) -> None:
        """Remove the jobs that use an upload. The pool stops those that are running."""
        self._run("DELETE FROM jobs WHERE instr(key, ?)", mark(file_id))
        self._run("PRAGMA wal_checkpoint(TRUNCATE)")  # their settings may name its items

    def remove(self, key: str) -> None:
        self._run("DELETE FROM jobs WHERE key = ?", key)

    def create_table(self) -> None:
        """Make the table, or replace a damaged one. On a full disk, its first use makes it.

        Call this under a lock: SQLite does not wait its turn to change the journal mode.
        """
        try:
            with closing(self._connect()) as connection:
                connection.execute(f"SELECT {_COLUMNS}, owner FROM jobs").fetchall()
                is_whole = connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        except sqlite3.Error as error:
            is_whole = _code(error) in (*_FROM_DISK, sqlite3.SQLITE_BUSY)
        if not is_whole:
            with suppress(OSError, sqlite3.Error):
                for ending in ("-wal", "-shm", ""):
                    Path(f"{self._path}{ending}").unlink(missing_ok=True)
                self._connect().close()

    def _select(self, condition: str, *values: Any) -> list[Job]:
        rows = self._run(f"SELECT {_COLUMNS} FROM jobs WHERE {condition}", *values)
        return list(map(Job._make, rows))

    def _run(self, statement: str, *values: Any) -> list[Any]:
        try:
            if not hasattr(self._local, "connection"):
                self._local.connection = self._connect()
            return self._local.connection.execute(statement, values).fetchall()
        except sqlite3.DatabaseError as error:
            remedy = "Restart the server, which replaces a damaged list."
            if _code(error) in _FROM_DISK:
                remedy = "Check that the data folder's disk has room."
            raise LimitError(f"The list of jobs could not be used: {error}. {remedy}") from error

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self._path, timeout=30, isolation_level=None)
        connection.executescript(
            f"""PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON;
            CREATE TABLE IF NOT EXISTS jobs ({_COLUMNS}, owner, PRIMARY KEY (key))"""
        )
        return connection


def _code(error: sqlite3.Error) -> int:
    """SQLite's primary result code, which is the low byte of the extended one."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
