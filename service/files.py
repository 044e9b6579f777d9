"""Folders that appear whole or not at all."""

import errno
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

DRAFT_PREFIX = "draft-"


@contextmanager
def draft_folder(parent: Path) -> Iterator[Path]:
    """A folder to fill and `publish`. It is removed if that does not happen."""
    parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=DRAFT_PREFIX, dir=parent) as name:
        yield Path(name)


def publish(draft: Path, target: Path) -> None:
    """Folders are named by their content, so one that is there already is as good."""
    try:
        draft.rename(target)
    except OSError as error:
        if error.errno not in (errno.ENOTEMPTY, errno.EEXIST):
            raise
