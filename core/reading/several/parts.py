"""Which parts a source has, and what they are called."""

import os
import re
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from ...ground.errors import InputError
from ...ground.phrases import quoted
from .. import limits
from ..formats.python_objects import is_frame
from ..log import ReadingLog

_DATA_FILE = re.compile(
    r"[^\n]*\.(?:csv|tsv|tab|txt|dat|xlsx?|ods|parquet|jsonl?|xml|arff|gz|zip)", re.IGNORECASE
)


class Several(tuple[Any, ...]):
    """Sources of any kind that are one dataset, the oldest first."""


class Part(NamedTuple):
    name: str
    source: Any


def parts_of(source: Any, notes: ReadingLog) -> list[Part]:
    """The files of a folder or of a list, or the frames of a list. Any other source is one part."""
    parts = []
    for number, one in enumerate(source if _is_several(source) else [source], 1):
        if not isinstance(one, str | os.PathLike):
            parts.append(Part(f"part {number}", one))
        elif os.path.isdir(one):  # noqa: PTH112 (Path raises for a name that is too long)
            files = _files_in(Path(one), notes)
            parts += [Part(file.relative_to(one).as_posix(), file) for file in files]
        else:
            parts.append(Part(getattr(one, "name", None) or Path(one).name, one))
    limits.FILES.check(len(parts))
    return parts


def files_of(source: Any) -> list[tuple[str, Path]]:
    """The name and the path of each file of a source. There are none unless all parts are files."""
    parts = parts_of(source, ReadingLog())
    are_files = all(isinstance(part.source, str | os.PathLike) for part in parts)
    return [(part.name, Path(part.source)) for part in parts] if are_files else []


def _is_several(source: Any) -> bool:
    if isinstance(source, Several):
        return True
    if not (isinstance(source, list | tuple) and source):
        return False
    if all(isinstance(one, str) for one in source):  # or else lines of text
        named = map(_DATA_FILE.fullmatch, source)
        return all(map(os.path.exists, source)) or (all(named) and "," not in "".join(source))
    return all(isinstance(one, str | os.PathLike) or is_frame(one) for one in source)


def _files_in(folder: Path, notes: ReadingLog) -> list[Path]:
    """The files with the commonest ending, in the order of their names, where 2 precedes 10."""
    files = []
    for place, folders, names in os.walk(folder):
        folders[:] = filter(_is_shown, folders)
        files += [Path(place, name) for name in filter(_is_shown, names)]
        limits.FILES.check(len(files), f"The folder {folder}")
    files = [file for file in files if file.is_file()]
    if not files:
        raise InputError(f"The folder {folder} holds no files. Choose one that does.")
    files.sort(key=lambda file: re.sub(r"\d+", lambda n: n[0].zfill(24), str(file).casefold()))
    sizes: Counter[str] = Counter()
    for file in files:
        sizes[_ending(file)] += file.stat().st_size
    counts = Counter(map(_ending, files))
    ending = max(counts, key=lambda one: (counts[one], sizes[one]))
    others = [file.name for file in files if _ending(file) != ending]
    notes.left_out(len(others), "file", f" of another kind: {quoted(others)}")
    return [file for file in files if _ending(file) == ending]


def _is_shown(name: str) -> bool:
    """Hidden files, Spark's markers and Excel's locks are not."""
    return not name.startswith((".", "_", "~$"))


def _ending(file: Path) -> str:
    name = file.name.lower().removesuffix(".gz").removesuffix(".zip")
    return Path(name).suffix.rstrip("0123456789")
