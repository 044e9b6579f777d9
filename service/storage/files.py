"""Folders that appear and vanish whole, even if the process is killed."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

DRAFT_PREFIX = "draft-"


@contextmanager
def draft_folder(parent: Path) -> Iterator[Path]:
    """A folder to fill and `publish`. It is removed if that does not happen."""
    parent.mkdir(parents=True, exist_ok=True)
    with (
        locked(parent, shared=True),
        tempfile.TemporaryDirectory(prefix=DRAFT_PREFIX, dir=parent) as name,
    ):
        yield Path(name)


def publish(draft: Path, target: Path) -> None:
    """Folders are named by their content, so one that is there already is as good."""
    try:
        draft.rename(target)
    except OSError as error:
        if error.errno not in (errno.ENOTEMPTY, errno.EEXIST):
            raise


def publish_durably(draft: Path, target: Path) -> None:
    """Publish what cannot be computed again, so that it survives a power cut too."""
    _sync(*draft.iterdir(), draft)
    publish(draft, target)
    _sync(target.parent, target.parent.parent)


def write_durably(file: Path, content: bytes) -> None:
    """Replace a small file whole. The caller holds a lock on its folder."""
    draft = file.with_name(DRAFT_PREFIX + file.name)
    draft.touch(mode=0o600)
    draft.write_bytes(content)
    _sync(draft)
    draft.replace(file)
    _sync(file.parent)


def _sync(*paths: Path) -> None:
    for path in paths:
        with _opened(path) as descriptor:
            os.fsync(descriptor)


def discard(folder: Path) -> None:
    """Delete a folder, if it is there. It becomes a draft first, so no half of it is ever seen."""
    with suppress(FileNotFoundError):
        draft = folder.rename(folder.with_name(f"{DRAFT_PREFIX}{folder.name}-{os.getpid()}"))
        shutil.rmtree(draft, ignore_errors=True)


def sweep_drafts(parent: Path) -> None:
    """Delete the drafts that killed processes left, unless a live one is writing here."""
    with (
        suppress(BlockingIOError, FileNotFoundError),
        locked(parent, wait=False),
    ):
        for draft in parent.glob(f"{DRAFT_PREFIX}*"):
            shutil.rmtree(draft, ignore_errors=True)


@contextmanager
def locked(folder: Path, shared: bool = False, wait: bool = True) -> Iterator[None]:
    """Unless it may `wait`, a folder that another holds raises `BlockingIOError`."""
    import fcntl  # here, since Windows has none and the report imports this module

    how = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
    with _opened(folder) as descriptor:
        fcntl.flock(descriptor, how if wait else how | fcntl.LOCK_NB)
        yield


@contextmanager
def _opened(path: Path) -> Iterator[int]:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)
