"""A file's bytes, unpacked and decoded a block at a time."""

import codecs
import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import IO, Any

import numpy as np
from isal import igzip, isal_zlib

from ...ground.errors import InputError, SettingError
from ...ground.phrases import quoted
from ...ground.progress import report
from .. import limits
from ..log import ReadingLog

# Fresh memory is slow, so small files take small blocks. Large ones spare work per block.
_FIRST_BLOCK, _LARGEST_BLOCK = 1 << 17, 1 << 20
_SMALL = 32 * limits.MB  # harmless, however well it was packed
_MOST_LAYERS = 3
_DAMAGE: tuple[Any, ...] = (
    EOFError,
    igzip.BadGzipFile,
    isal_zlib.error,
    zipfile.BadZipFile,
    zlib.error,
)
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # in order of preference
_XML_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["'](?!(?i:utf-?16))([\w.-]+)""")
_WORKBOOK_PART = "xl/workbook.xml"
HEAD = 1 << 14
WORKBOOK, OLD_WORKBOOK, PARQUET = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1\x15"


@dataclass(frozen=True)
class Content:
    """What a file holds once gzip and zip are taken off."""

    stream: IO[bytes]
    file: IO[bytes]
    file_size: int

    def first_bytes(self) -> bytes:
        self.stream.seek(0)
        head = self.stream.read(256)
        self.stream.seek(0)
        return head

    def starts_with(self, *marks: bytes) -> bool:
        return self.first_bytes().startswith(marks)

    def blocks(self) -> Iterator[bytes]:
        self.stream.seek(0)
        size = 0
        while block := self.stream.read(min(max(size >> 4, _FIRST_BLOCK), _LARGEST_BLOCK)):
            # Finish the last character, so that the block can be decoded by itself.
            for _ in range(256):
                if block[-2:].isascii():
                    break
                block += self.stream.read(2)
            size += len(block)
            check_size(size, self.file.tell())
            report("Reading the file", self.file.tell() / self.file_size)
            yield block

    def text(self, encoding: str | None, notes: ReadingLog) -> tuple[Iterator[bytes], str]:
        """Blocks of UTF-8, and the first few kilobytes, by which a format is recognised."""
        if declared := not encoding and _XML_ENCODING.match(self.first_bytes()):
            encoding = _known(declared[1].decode())
        first = next(rest := as_utf8(self.blocks(), encoding, notes), b"")
        return chain([first], rest), first[:HEAD].decode(errors="ignore")

    def seekable(self) -> IO[bytes]:
        """The content, for a library that jumps about in it."""
        return self.file if self.stream is self.file else io.BytesIO(whole(self.blocks()))


class _SmallReads(io.RawIOBase):
    """Hands a file out in small reads, so that its position shows how much has been unpacked."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def readinto(self, buffer: Any) -> int:
        data = self._file.read(min(len(buffer), 1 << 15))
        buffer[: len(data)] = data
        return len(data)

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._file.seek(offset, whence)


def check_size(size: int, packed_size: int) -> None:
    limits.BYTES.check(size, "The file")
    if size > _SMALL:
        limits.INFLATION.check(size // max(packed_size, 1), "The unpacked file")


def whole(blocks: Iterable[bytes]) -> bytearray:
    data = bytearray()
    for block in blocks:
        data += block
        limits.DOCUMENT_BYTES.check(len(data), "The file")
    return data


@contextmanager
def unpacked(path: Path, member: str | None, notes: ReadingLog) -> Iterator[Content]:
    """Open a file through its layers of gzip and zip. A workbook stays zipped."""
    try:
        with ExitStack() as stack:
            file = stack.enter_context(path.open("rb"))
            content = Content(file, file, max(path.stat().st_size, 1))
            limits.BYTES.check(content.file_size, "The file")
            for _ in range(_MOST_LAYERS + 1):
                inner = _inside(content, member, notes)
                if inner is None:
                    yield content
                    return
                content = Content(stack.enter_context(inner), file, content.file_size)
            raise InputError("The file is an archive of archives. Unpack it first.")
    except _DAMAGE as error:
        raise InputError(
            f"The compressed file is cut off or damaged ({error}). Export or copy it again."
        ) from None
    except OSError as error:
        raise InputError(
            f"Cannot read {path}: {error.strerror or error}. Check the path and the file."
        ) from None


def _inside(content: Content, member: str | None, notes: ReadingLog) -> IO[bytes] | None:
    if content.starts_with(b"\x1f\x8b"):
        return igzip.open(_SmallReads(content.stream))
    if not content.starts_with(b"PK\x03\x04", b"PK\x05\x06"):
        return None
    with zip_errors():
        archive = zipfile.ZipFile(content.seekable())
        if _WORKBOOK_PART in archive.namelist() or is_ods(archive):
            return None
        if {"mimetype", "[Content_Types].xml"} & set(archive.namelist()):
            raise InputError("This office document is not an xlsx or ods workbook. Save it as CSV.")
        sizes = {
            entry.filename: entry.file_size
            for entry in archive.infolist()
            if entry.file_size and not Path(entry.filename).name.startswith(".")
        }
        # With one file there is nothing to choose, and the name may be meant for a sheet in it.
        entry = archive.getinfo(choose_part(sizes, member if len(sizes) > 1 else None, notes))
        check_size(entry.file_size, entry.compress_size)
        return open_entry(archive, entry)


def is_ods(archive: zipfile.ZipFile) -> bool:
    if not {"mimetype", "content.xml"} <= set(archive.namelist()):
        return False
    return b"opendocument.spreadsheet" in open_entry(archive, archive.getinfo("mimetype")).read(99)


def open_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    # zipfile unpacks other methods without a bound on memory.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("The zip file uses an unusual compression method. Unpack it first.")
    return archive.open(entry)


@contextmanager
def zip_errors() -> Iterator[None]:
    """Name what zipfile reports with general-purpose exceptions."""
    try:
        yield
    except (RuntimeError, UnicodeDecodeError):
        raise InputError(
            "The zip file is damaged or protected by a password. Unpack it first."
        ) from None


def choose_part(sizes: dict[str, int], wanted: str | None, notes: ReadingLog) -> str:
    """The wanted sheet or zipped file, or else the largest."""
    if not any(sizes.values()):
        raise InputError("The file is empty. Choose a file that holds transactions.")
    if wanted and wanted not in sizes:
        raise SettingError(f"There is no sheet or file {wanted!r}, only {quoted(sizes, 20)}.")
    chosen = wanted or max(sizes, key=sizes.__getitem__)
    others = [name for name, size in sizes.items() if size and name != chosen]
    notes.sheets, notes.detected["sheet"] = tuple(sizes), chosen
    if others and not wanted:
        notes.say(f"Read “{chosen}”, the largest of {len(others) + 1}, and not {quoted(others)}.")
        for name in others[:5]:
            notes.offer(f"Read “{name}”", sheet=name)
    return chosen


def as_utf8(blocks: Iterable[bytes], encoding: str | None, notes: ReadingLog) -> Iterator[bytes]:
    """Recode text as UTF-8. ASCII fits every candidate, so the first other block decides."""
    decoder, line = None, 1
    notes.detected["encoding"] = "utf-8"
    try:
        for block in blocks:
            if decoder is None and (encoding or not block.isascii()):
                encoding = notes.detected["encoding"] = encoding or _encoding_of(block, notes)
                decoder = codecs.getincrementaldecoder(encoding)()
            if decoder:
                # Joined files have byte-order marks in the middle too.
                block = decoder.decode(block).replace("\ufeff", "").encode()
            if (zero := block.find(0)) >= 0:
                line += block.count(b"\n", 0, zero)
                raise _not_text(f"line {line:,} holds a zero byte")
            line += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
            yield block
        if decoder:
            decoder.decode(b"", final=True)
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line += error.object.count(b"\n", 0, error.start)
        raise InputError(
            f"Line {line:,} is not valid {encoding} text. Set encoding to the one that the file "
            "was saved in; if the file is cut off, export it again."
        ) from None


def _encoding_of(block: bytes, notes: ReadingLog) -> str:
    from charset_normalizer import from_bytes

    # Delimited text looks messy to the library: by default it rejects some Windows-1252, and
    # its `best` takes some valid UTF-8 for Windows-1252.
    matches = from_bytes(block, cp_isolation=_ENCODINGS, threshold=1.0)
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is None:
        raise _not_text("it is not UTF-8, UTF-16 or Windows-1252")
    if match.encoding == "cp1252":
        notes.say("Read the text as Windows-1252. If its letters look wrong, set encoding.")
    return codecs.lookup(match.encoding).name


def _known(encoding: str) -> str:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(
            f"The XML file's encoding {encoding} is not known. Set encoding."
        ) from None
    return encoding


def _not_text(reason: str) -> InputError:
    return InputError(
        f"The file is binary, or text in an unusual encoding: {reason}. Set encoding, or save "
        "it as CSV, xlsx, Parquet, JSON, XML or ARFF."
    )


def whole_lines(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """The same bytes, in blocks that end with a line."""
    rest = b""
    for block in blocks:
        lines, end, rest = (rest + block).rpartition(b"\n")
        limits.LINE_BYTES.check(len(rest), "A line")
        yield lines + end
    yield rest


def lines_of(blocks: Iterable[bytes]) -> Iterator[tuple[int, str]]:
    """The numbered, trimmed lines of UTF-8 text, without the blank ones."""
    number, rest = 0, b""
    for block in chain(blocks, [b"\n\n"]):
        *lines, rest = (rest + block).splitlines(keepends=True) or [b""]
        for line in lines:
            number += 1
            if text := line.decode().strip():
                yield number, text
        limits.LINE_BYTES.check(len(rest), f"Line {number + 1:,}")
        limits.ROWS.check(number)
