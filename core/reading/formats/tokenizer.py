"""Delimited UTF-8 → one integer code per cell.

Arrow's CSV reader takes no ragged rows, and splitting its lines ignores quotes, so baskets would
need Python's `csv` as a second, slow path. These kernels read both kinds, make no object per
cell, and spare small files the import of pyarrow. One finds and hashes the cells of a block, and
the other looks them up.
"""

import secrets
from collections.abc import Generator, Iterable
from contextlib import ExitStack
from inspect import GEN_CLOSED, getgeneratorstate
from itertools import chain, islice
from threading import Lock
from typing import NamedTuple

import numpy as np

from ...compiled.intrinsics import zeroed
from ...compiled.kernels import at_once, kernel, thread_count
from ...data.transactions import TEXT_END
from ...ground.errors import InputError
from .. import limits
from ..cells import Cells, Texts
from .simd import SPAN, bytes_before, copy_span, prefetch, words_at

_TAB, _LF, _CR, _SPACE, _QUOTE = b'\t\n\r "'
_TEXT_END = TEXT_END[0]
_MIXER, _HALF = np.uint64(0x9E3779B97F4A7C15), np.uint64(32)
# A cell shorter than a word is its own key. A longer one has a marked hash, and is compared.
_WORD, _ONE, _IS_LONG = 8, np.uint64(1), np.uint64(1 << 63)
_CODE_BITS = np.uint64(31)  # of an entry; the others say where its text is
_RUN = 256  # cells whose slots are fetched from memory together
_CACHED_SLOTS = 1 << 16
_FIRST_SLOTS = 1 << 12
_MOST_SPARE = 1 << 25  # entries; room that is never touched takes no memory, and spares copying
_SPARE_BYTES = 1 << 20  # of room for a block, so that the next ones fit too
_FEW_BLOCKS = 24  # too few to repay a second thread

# Why splitting stopped.
_NEEDS_TEXT, _IN_QUOTE, _STRAY_QUOTE = range(3)


class _Batch(NamedTuple):
    """The complete rows of a block."""

    text: np.ndarray  # uint8
    cells: np.ndarray  # per cell, as uint64: its key, then its start and size in half a word each
    row_ends: np.ndarray
    ends_mid_line: bool


def tokenize(blocks: Iterable[bytes], separator: str, has_quotes: bool = True) -> Cells:
    """Split as `csv.reader(skipinitialspace=True)` does, and trim each cell.

    A space as the separator stands for any run of spaces and tabs.
    """
    seed = np.uint64(secrets.randbits(64))  # so that no file can be made of colliding cells
    quote = _QUOTE if has_quotes else _TEXT_END
    batches, coder = _batches(blocks, ord(separator), quote, seed), _Coder(seed)
    for batch in islice(batches, _FEW_BLOCKS if thread_count() > 1 else None):
        coder.add(batch)
    if getgeneratorstate(batches) != GEN_CLOSED:
        _in_turns(batches, coder)
    return coder.cells()


def _in_turns(batches: Generator[_Batch, None, None], coder: "_Coder") -> None:
    """Each of two threads splits a block and then looks it up, so that it stays in one cache."""
    splitting, adding = Lock(), Lock()

    def work(_: int) -> None:
        try:
            while True:
                with ExitStack() as turn:
                    with splitting:
                        if (batch := next(batches, None)) is None:
                            return
                        turn.enter_context(adding)  # before the other can, which keeps the order
                    coder.add(batch)
        finally:
            with splitting:
                batches.close()

    at_once(work, range(2))


def _batches(
    blocks: Iterable[bytes], separator: int, quote: int, seed: np.uint64
) -> Generator[_Batch, None, None]:
    rest, line, made = b"", 1, 0
    rooms = [_room(0), _room(0)]  # on two threads, one is filled while the other is looked up
    for block in chain(blocks, [None]):
        ends_mid_line = block is None and rest[-1:] not in b"\r\n"
        if block is None and not rest:
            return
        parts = (rest, b"\n" if block is None else block, b"\n\n")  # the last ends every scan
        size = sum(map(len, parts[:2]))
        turn = made % 2 if made >= _FEW_BLOCKS else 0
        if len(rooms[turn][2]) < size:
            rooms[turn] = _room(size + min(size, _SPARE_BYTES))
        text, cells, row_ends = rooms[turn]
        text = text[: 2 * (size + SPAN)]
        np.concatenate([np.frombuffer(part, np.uint8) for part in parts], out=text[: size + 2])
        stop, at, rows, line, quote_line = _split(
            text, size, line, separator, quote, seed, cells, row_ends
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
            made += 1
            yield _Batch(text, cells[: row_ends[rows - 1]], row_ends[:rows], ends_mid_line)


def _room(size: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For the text, cells and row ends of so many bytes."""
    text = np.empty(2 * (size + SPAN), np.uint8)
    return text, np.empty((size + 1, 2), np.uint64), np.empty(size, np.int32)


@kernel
def _split(
    text: np.ndarray,
    end: int,
    line: int,
    separator: int,
    quote: int,
    seed: np.uint64,
    cells: np.ndarray,
    row_ends: np.ndarray,
) -> tuple[int, int, int, int, int]:
    """Find and hash the cells of `text[:end]`. Quoted ones are unquoted into the room after it.

    Returns why it stopped, where the unfinished row begins, the number of finished rows, that
    row's line, and the line of its last cell.
    """
    also = _TAB if separator == _SPACE else separator
    at = row_at = count = rows = longest = 0
    row_line, spare = line, end + 2
    while True:
        cell_line, start, is_quoted = line, at, False
        if text[np.uint64(at)] <= _QUOTE:  # an unsigned index spares the test for a negative one
            while text[at] == _SPACE or (text[at] == _TAB and separator != _TAB):
                at += 1
            is_quoted, start = text[at] == quote, at
        if is_quoted:
            at, start = at + 1, spare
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

        tail, step = at, SPAN
        while step == SPAN:
            step = bytes_before(text, at, separator, also)
            at += step
        stop, closer = at, text[np.uint64(at)]
        if at + (closer == _CR) >= end:
            return _NEEDS_TEXT, row_at, rows, row_line, cell_line
        if is_quoted:
            for i in range(tail, stop):
                text[spare] = text[i]
                spare += 1
            stop = spare

        while start < stop:
            first, last = text[np.uint64(start)], text[np.uint64(stop - 1)]
            if last <= _SPACE:
                stop -= 1
            elif first <= _SPACE:
                start += 1
            elif last == 0xA0 and text[stop - 2] == 0xC2:  # a no-break space
                stop -= 2
            elif first == 0xC2 and text[start + 1] == 0xA0:
                start += 2
            else:
                break

        size = stop - start
        longest = max(longest, size)
        words = words_at(text, start, min(size, SPAN))
        key = words[0]
        if longest >= _WORD:  # unlike the cell's own size, this makes a predictable branch
            key = _hash(seed, words)
            for i in range(start + SPAN, stop, SPAN):
                key = _hash(key, words_at(text, i, min(stop - i, SPAN)))
            is_long = np.uint64(-(size >= _WORD))
            key = (key >> _ONE | _IS_LONG) & is_long | words[0] & ~is_long
        cell = np.uint64(count)
        cells[cell, 0], cells[cell, 1] = key, np.uint64(start) << _HALF | np.uint64(size)
        count += 1

        at += 1
        if (closer == _LF) | (closer == _CR):
            if closer == _CR and text[at] == _LF:
                at += 1
            row_ends[np.uint64(rows)] = count
            rows += 1
            line += 1
            row_at, row_line = at, line


@kernel
def _hash(state: np.uint64, words: tuple[np.uint64, ...]) -> np.uint64:
    return _mix(_mix(_mix(_mix(state ^ words[0]) ^ words[1]) ^ words[2]) ^ words[3])


@kernel
def _mix(word: np.uint64) -> np.uint64:
    return (word ^ (word >> _HALF)) * _MIXER


class _Coder:
    """Numbers the distinct texts in order of appearance, and collects the rows."""

    def __init__(self, seed: np.uint64) -> None:
        self.seed = seed
        self.slots = np.zeros((_FIRST_SLOTS, 2), np.uint64)  # a hash table of keys and entries
        self.packed, self.bounds = np.array([_TEXT_END], np.uint8), np.array([0, 1])
        self.codes, self.offsets = np.zeros(0, np.int32), np.array([0])
        self.known, self.rows, self.ends_mid_line = 1, 0, False  # text 0 is the empty cell

    def add(self, batch: _Batch) -> None:
        count, rows = self.offsets[self.rows], self.rows + len(batch.row_ends)
        new = len(batch.cells)
        limits.ROWS.check(rows)
        limits.CELLS.check(count + new)
        limits.BYTES.check(self.bounds[self.known] + len(batch.text) // 2)  # as an entry can hold
        self.packed = _with_room(self.packed, self.bounds[self.known], len(batch.text))
        self.bounds = _with_room(self.bounds, self.known + 1, new)
        self.codes = _with_room(self.codes, count, new)
        self.offsets = _with_room(self.offsets, self.rows + 1, len(batch.row_ends))

        stock = (self.packed, self.bounds, self.known)
        self.slots, self.known = _look_up(
            batch.text, batch.cells, self.codes[count:], self.slots, self.seed, *stock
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
    needed = int(used + room)
    larger = np.empty(max(2 * needed, min(8 * needed, _MOST_SPARE)), array.dtype)
    larger[:used] = array[:used]
    return larger


@kernel
def _look_up(
    text: np.ndarray,
    cells: np.ndarray,
    codes: np.ndarray,
    slots: np.ndarray,
    seed: np.uint64,
    packed: np.ndarray,
    bounds: np.ndarray,
    known: int,
) -> tuple[np.ndarray, int]:
    """Write each cell's code, adding new texts, which must fit. Returns the table and how many."""
    for first in range(0, len(cells), _RUN):
        if len(slots) < 3 * (known + _RUN):
            slots = _rehashed(slots, seed)
        last_slot = np.uint64(len(slots) - 1)
        run = cells[first : first + _RUN]
        found = codes[first : first + _RUN]
        if len(slots) > _CACHED_SLOTS:
            for cell in range(len(run)):
                prefetch(slots, 2 * np.int64(_first_slot(run[cell, 0], seed) & last_slot))
        for cell in range(len(run)):
            key, start, size = (
                run[cell, 0],
                np.int64(run[cell, 1] >> _HALF),
                np.int64(np.uint32(run[cell, 1])),
            )
            slot = _first_slot(key, seed) & last_slot
            while True:
                entry = slots[slot, 1]
                if slots[slot, 0] == key:  # the empty cell's key and code are those of a free slot
                    if size < _WORD:
                        break
                    stored, i = np.int64(entry >> _CODE_BITS), 0
                    while i < size:
                        count = min(size - i, SPAN)
                        if words_at(text, start + i, count) != words_at(packed, stored + i, count):
                            break
                        i += SPAN
                    if i >= size and packed[np.uint64(stored + size)] == _TEXT_END:
                        break
                elif entry == 0:
                    stored = bounds[known]
                    entry = np.uint64(stored) << _CODE_BITS | np.uint64(known)
                    slots[slot, 0], slots[slot, 1] = key, entry
                    for i in range(0, size, SPAN):
                        copy_span(packed, stored + i, text, start + i)
                    packed[stored + size] = _TEXT_END
                    known += 1
                    bounds[known] = stored + size + 1
                    break
                slot = (slot + _ONE) & last_slot
            found[cell] = entry & (_ONE << _CODE_BITS) - _ONE
    return slots, known


@kernel
def _first_slot(key: np.uint64, seed: np.uint64) -> np.uint64:
    return _mix(key ^ seed) >> _HALF


@kernel
def _rehashed(slots: np.ndarray, seed: np.uint64) -> np.ndarray:
    """The same entries in a hash table of twice the size."""
    larger = zeroed(np.empty((2 * len(slots), 2), np.uint64))
    last_slot = np.uint64(len(larger) - 1)
    for old in range(len(slots)):
        if slots[old, 1]:
            slot = _first_slot(slots[old, 0], seed) & last_slot
            while larger[slot, 1]:
                slot = (slot + _ONE) & last_slot
            larger[slot, 0], larger[slot, 1] = slots[old, 0], slots[old, 1]
    return larger
