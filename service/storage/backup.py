"""A copy of all that users gave, made while the server may be at work."""

import shutil
from contextlib import suppress
from pathlib import Path

from ...core import InputError
from .datasets import PARTS
from .files import DRAFT_PREFIX, draft_folder, publish_durably
from .folder import STAMP, DataFolder


def back_up(folder: DataFolder, target: Path) -> None:
    """Copy a data folder without `work` to a new folder, which appears only once it is whole."""
    database = folder.database()
    if not (folder.path / STAMP).exists():
        raise InputError(f"{folder.path} is no data folder. Name yours with --data-dir.")
    if target.exists() and (target.is_file() or any(target.iterdir())):
        raise InputError(f"{target} is there already. Name a new folder for the backup.")
    if target.resolve().is_relative_to(folder.path.resolve()):
        raise InputError("A backup cannot lie inside the data folder. Name a folder elsewhere.")
    if fault := database.fault():
        raise InputError(fault)
    with draft_folder(target.parent) as draft:
        # Files are stored before the library names them, and deleted after it has ceased to.
        _copy_files(folder.path, draft)
        database.copy_to(draft / database.path.name)
        while _copy_files(folder.path, draft):  # the library's copy may lack their settings
            database.copy_to(draft / database.path.name)
        publish_durably(draft, target)


def _copy_files(source: Path, target: Path) -> bool:
    """Copy the small files and the uploads that the target lacks, and say whether it lacked any."""
    has_copied = False
    for name in (STAMP, "token"):
        with suppress(FileNotFoundError):
            shutil.copy2(source / name, target)
    for upload in (one for part in PARTS for one in (source / part).glob("*")):
        copy = target / upload.relative_to(source)
        if upload.name.startswith(DRAFT_PREFIX) or copy.exists():
            continue
        with suppress(FileNotFoundError), draft_folder(copy.parent) as draft:  # deleted just now
            for file in upload.iterdir():
                if not file.name.startswith(DRAFT_PREFIX):
                    shutil.copy2(file, draft)
            publish_durably(draft, copy)
            has_copied = True
    return has_copied
