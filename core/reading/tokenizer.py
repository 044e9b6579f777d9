"""Delimited UTF-8 → one integer code per cell.

Arrow's CSV reader takes no ragged rows, and splitting its lines ignores quotes, so baskets would
need Python's `csv` as a second, slow path. These kernels read both kinds, make no object per
cell, and spare small files the import of pyarrow. One finds and hashes the cells of a block while
the other looks up those of the block before.
"""

import secrets
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..kernels import kernel, thread_count
from ..transactions import TEXT_END
from . import limits
from .cells import Cells, Texts
from .simd import SPAN, bytes_before, prefetch, words_at

_TAB, _LF, _CR, _SPACE, _QUOTE = b'\t\n\r "'
_TEXT_END = TEXT_END[0]
_MIXER, _HALF = np.uint64(0x9E3779B97F4A7C15), np.uint64(32)
_LOOKAHEAD = 64  # cells whose slots are already on their way from memory
_FEW_BLOCKS = 12  # too few to repay a second thread

# Why splitting stopped.
_NEEDS_TEXT, _IN_QUOTE, _STRAY_QUOTE = range(3)


class _Batch(NamedTuple):
    """The complete rows of a block."""

    text: np.ndarray  # uint8
    cells: np.ndarray  # per cell, as uint32: its start in the text, its size and its hash
    row_ends: np.ndarray
    ends_mid_line: bool


def tokenize(blocks: Iterable[bytes], separator: str) -> Cells:
    """Split as `csv.reader(skipinitialspace=True)` does, and trim each cell.

    A space as the separator stands for any run of spaces and tabs.
    """
    batches, coder = _batches(blocks, ord(separator)), _Coder()
    for batch in islice(batches, _FEW_BLOCKS if thread_count() > 1 else None):
        coder.add(batch)
    with ThreadPoolExecutor(1) as helper:
        adding = None
        for batch in batches:
            if adding:
                adding.result()
            adding = helper.submit(coder.add, batch)
        if adding:
            adding.result()
    return coder.cells()


def _batches(blocks: Iterable[bytes], separator: int) -> Iterator[_Batch]:
    seed = np.uint64(secrets.randbits(64))  # so that no file can be made of colliding cells
    rest, line = b"", 1
    for block in chain(blocks, [None]):
        ends_mid_line = block is None and rest[-1:] not in b"\r\n"
        if block is None and not rest:
            return
        parts = (rest, b"\n" if block is None else block, b"\n\n")  # the last ends every scan
        size = sum(map(len, parts[:2]))
        text = np.empty(2 * (size + SPAN), np.uint8)
        np.concatenate([np.frombuffer(part, np.uint8) for part in parts], out=text[: size + 2])
        cells, row_ends = np.empty((size + 1, 3), np.uint32), np.empty(size, np.int32)
        stop, at, rows, line, quote_line = _split(
            text, size, line, separator, seed, cells, row_ends
        )
        rest = text[at:size].tobytes()
        is_hopeless = block is None or len(rest) > limits.LINE_BYTES.most
        if stop == _STRAY_QUOTE or (stop == _IN_QUOTE and is_hopeless):
            raise InputError(
                f'The quotation mark (") that opens a cell on line {quote_line:,} is never '
                "closed. Close or remove it; if the file is cut off, export it again."
            )
        limits.LINE_BYTES.check(len(rest), f"Line {line:,}")
        if rows:
            yield _Batch(text, cells[: row_ends[rows - 1]], row_ends[:rows], ends_mid_line)


@kernel
def _split(
    text: np.ndarray,
    end: int,
    line: int,
    separator: int,
    seed: np.uint64,
    cells: np.ndarray,
    row_ends: np.ndarray,
) -> tuple[int, int, int, int, int]:
    """Find and hash the cells of `text[:end]`. Quoted ones are unquoted into the room after it.

    Returns why it stopped, where the unfinished row begins, the number of finished rows, that
    row's line, and the line of its last cell.
    """
    also = _TAB if separator == _SPACE else separator
    at = row_at = count = rows = 0
    row_line, spare = line, end + 2
    while True:
        while text[at] == _SPACE or (text[at] == _TAB and separator != _TAB):
            at += 1
        cell_line, is_quoted, unquoted = line, text[at] == _QUOTE, spare
        if is_quoted:
            at += 1
            while at < end and (text[at] != _QUOTE or text[at + 1] == _QUOTE):
                if text[at] != _CR or text[at + 1] != _LF:
                    line += text[at] == _LF or text[at] == _CR
                    text[spare] = text[at]
                    spare += 1
                at += 2 if text[at] == _QUOTE else 1
            if at >= end:
                return _IN_QUOTE, row_at, rows, row_line, cell_line
            at += 1
            # A quote that swallowed lines and ends inside a word was closed by accident.
            if line > cell_line and text[at] > _SPACE and text[at] != separator:
                return _STRAY_QUOTE, row_at, rows, row_line, cell_line

        start, step = at, SPAN
        while step == SPAN:
            step = bytes_before(text, at, separator, also)
            at += step
        stop, closer = at, text[at]
        if at + (closer == _CR) >= end:
            return _NEEDS_TEXT, row_at, rows, row_line, cell_line
        if is_quoted:
            for i in range(start, stop):
                text[spare] = text[i]
                spare += 1
            start, stop = unquoted, spare

        while start < stop:
            if text[stop - 1] <= _SPACE:
                stop -= 1
            elif text[start] <= _SPACE:
                start += 1
            elif text[stop - 1] == 0xA0 and text[stop - 2] == 0xC2:  # a no-break space
                stop -= 2
            elif text[start] == 0xC2 and text[start + 1] == 0xA0:
                start += 2
            else:
                break

        mixed, i = seed, start
        while i < stop:
            a, b, c, d = words_at(text, i, min(stop - i, SPAN))
            mixed = _mix(_mix(_mix(_mix(mixed ^ a) ^ b) ^ c) ^ d)
            i += SPAN
        cells[count, 0], cells[count, 1], cells[count, 2] = start, stop - start, mixed >> _HALF
        count += 1

        at += 1
        if closer in (_LF, _CR):
            if closer == _CR and text[at] == _LF:
                at += 1
            row_ends[rows] = count
            rows += 1
            line += 1
            row_at, row_line = at, line


@kernel
def _mix(word: np.uint64) -> np.uint64:
    return (word ^ (word >> _HALF)) * _MIXER


class _Coder:
    """Numbers the distinct texts in order of appearance, and collects the rows."""

    def __init__(self) -> None:
        self.slots = np.zeros((1, 2), np.uint32)  # a hash table of (hash, code)
        self.packed, self.bounds = np.array([_TEXT_END], np.uint8), np.array([0, 1])
        self.codes, self.offsets = np.zeros(0, np.int32), np.array([0])
        self.known, self.rows, self.ends_mid_line = 1, 0, False  # text 0 is the empty cell

    def add(self, batch: _Batch) -> None:
        count, rows = self.offsets[self.rows], self.rows + len(batch.row_ends)
        new = len(batch.cells)
        limits.ROWS.check(rows)
        limits.CELLS.check(count + new)
        if len(self.slots) < 2 * self.known + new:
            self.slots = _spread(self.slots, 1 << int(2 * self.known + new).bit_length())
        self.packed = _with_room(self.packed, self.bounds[self.known], len(batch.text))
        self.bounds = _with_room(self.bounds, self.known + 1, new)
        self.codes = _with_room(self.codes, count, new)
        self.offsets = _with_room(self.offsets, self.rows + 1, len(batch.row_ends))

        codes = self.codes[count:]
        self.known = _look_up(
            batch.text, batch.cells, codes, self.slots, self.packed, self.bounds, self.known
        )
        np.add(batch.row_ends, count, out=self.offsets[self.rows + 1 : rows + 1])
        self.rows, self.ends_mid_line = rows, batch.ends_mid_line

    def cells(self) -> Cells:
        bounds, offsets = self.bounds[: self.known + 1], self.offsets[: self.rows + 1]
        texts = Texts(self.packed[: bounds[-1]], bounds)
        return Cells(texts, self.codes[: offsets[-1]], offsets, ends_mid_line=self.ends_mid_line)


def _with_room(array: np.ndarray, used: int, room: int) -> np.ndarray:
    if used + room <= len(array):
        return array
    larger = np.empty(2 * (used + room), array.dtype)
    larger[:used] = array[:used]
    return larger


@kernel
def _look_up(
    text: np.ndarray,
    cells: np.ndarray,
    codes: np.ndarray,
    slots: np.ndarray,
    packed: np.ndarray,
    bounds: np.ndarray,
    known: int,
) -> int:
    """Write each cell's code, adding new texts. Returns how many are known; all must fit."""
    last_slot = len(slots) - 1
    for cell in range(len(cells)):
        prefetch(slots, 2 * (cells[min(cell + _LOOKAHEAD, len(cells) - 1), 2] & last_slot))
        start, size, hashed = np.int64(cells[cell, 0]), np.int64(cells[cell, 1]), cells[cell, 2]
        slot, code = hashed & last_slot, np.uint32(0)
        while size:
            code = slots[slot, 1]
            if code == 0:
                code, home = np.uint32(known), bounds[known]
                slots[slot, 0], slots[slot, 1] = hashed, code
                for i in range(size):
                    packed[home + i] = text[start + i]
                packed[home + size] = _TEXT_END
                known += 1
                bounds[known] = home + size + 1
                break
            if slots[slot, 0] == hashed and bounds[code + 1] - bounds[code] == size + 1:
                home, i = bounds[code], 0
                while i < size:
                    count = min(size - i, SPAN)
                    if words_at(text, start + i, count) != words_at(packed, home + i, count):
                        break
                    i += SPAN
                if i >= size:
                    break
            slot = (slot + 1) & last_slot
        codes[cell] = code
    return known


@kernel
def _spread(slots: np.ndarray, size: int) -> np.ndarray:
    """The same entries in a hash table of a larger power of two."""
    larger = np.zeros((size, 2), np.uint32)
    for old in range(len(slots)):
        if slots[old, 1]:
            slot = slots[old, 0] & (size - 1)
            while larger[slot, 1]:
                slot = (slot + 1) & (size - 1)
            larger[slot, 0], larger[slot, 1] = slots[old, 0], slots[old, 1]
    return larger
