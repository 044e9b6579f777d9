"""Delimited UTF-8 → one integer code per cell, in a single pass.

Arrow's CSV reader takes no ragged rows, and splitting its lines ignores quotes, so baskets would
need Python's `csv` as a second, slow path. This kernel reads both kinds, makes no object per
cell, and spares small files the import of pyarrow.
"""

import secrets
from array import array
from collections.abc import Iterable
from itertools import chain
from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic

from ..errors import InputError
from ..kernels import kernel, popcount
from ..transactions import TEXT_END
from . import limits
from .cells import Cells, Texts

_TAB, _LF, _CR, _SPACE, _QUOTE = b'\t\n\r "'
_TEXT_END = TEXT_END[0]
_WORD = 8
_SENTINEL = b"\n" * 2 * _WORD  # ends every scan, and lets whole words be read at a block's end
_ONES, _HIGHS = np.uint64(0x0101010101010101), np.uint64(0x8080808080808080)
_LOW_BYTES = np.array([(1 << 8 * count) - 1 for count in range(_WORD + 1)], np.uint64)
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_ONE, _HALF = np.uint64(1), np.uint64(32)

# Why the kernel stopped.
_NEEDS_TEXT, _NEEDS_ROOM, _IN_QUOTE, _STRAY_QUOTE = range(4)


def tokenize(blocks: Iterable[bytes], separator: str) -> Cells:
    """Split as `csv.reader(skipinitialspace=True)` does, and trim each cell.

    A space as the separator stands for any run of spaces and tabs.
    """
    seed = np.uint64(secrets.randbits(64))  # so that no file can be made of colliding cells
    slots = np.zeros(1 << 11, np.uint64)
    bounds = np.zeros(len(slots) // 4 + 1, np.int64)
    pool = np.full(1, _TEXT_END, np.uint8)
    bounds[1] = known = line = 1  # text 0 is the empty cell
    codes, offsets = array("i"), array("q", [0])
    rest, ends_mid_line = b"", False
    for block in chain(blocks, [None]):
        if block is None:
            ends_mid_line = rest[-1:] not in b"\r\n"
            block = b"\n" if rest else b""
        text = np.frombuffer(b"".join((rest, block, _SENTINEL)), np.uint8)
        pool = _with_room(pool, bounds[known], 2 * len(text))
        new_codes, row_ends = np.empty(len(text), np.int32), np.empty(len(text), np.int64)
        at, stop = 0, _NEEDS_ROOM
        while stop == _NEEDS_ROOM:
            if known == len(bounds) - 1:
                slots = _spread(slots, 2 * len(slots))
                bounds = np.pad(bounds, (0, len(bounds) - 1))
            stop, at, cells, rows, known, line, quote_line = _split_rows(
                text,
                at,
                line,
                ord(separator),
                new_codes,
                row_ends,
                seed,
                slots,
                pool,
                bounds,
                known,
            )
            offsets.frombytes((row_ends[:rows] + len(codes)).view(np.uint8).data)
            codes.frombytes(new_codes[:cells].view(np.uint8).data)
        rest = text[at : -len(_SENTINEL)].tobytes()
        if stop == _STRAY_QUOTE or (stop == _IN_QUOTE and len(rest) > limits.LINE_BYTES.most):
            break
        limits.LINE_BYTES.check(len(rest), f"Line {line:,}")
        limits.ROWS.check(len(offsets) - 1)
        limits.CELLS.check(len(codes))
    if stop != _NEEDS_TEXT:
        raise InputError(
            f'The quotation mark (") that opens a cell on line {quote_line:,} is never closed. '
            "Close or remove it; if the file is cut off, export it again."
        )
    return Cells(
        Texts(pool[: bounds[known]], bounds[: known + 1]),
        np.frombuffer(codes, np.int32),
        np.frombuffer(offsets, np.int64),
        ends_mid_line=ends_mid_line,
    )


def _with_room(pool: np.ndarray, used: int, room: int) -> np.ndarray:
    if used + room <= len(pool):
        return pool
    larger = np.empty(2 * (used + room), np.uint8)
    larger[:used] = pool[:used]
    return larger


def _word_address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    word = context.get_value_type(numba.uint64)
    return builder.bitcast(builder.gep(data, [arguments[1]]), word.as_pointer())


@intrinsic
def _load(_context: Any, data: Any, _at: Any) -> Any:
    """The eight bytes from `data[at]` on, the first one lowest."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_word_address(context, builder, signature, arguments), align=1)

    return numba.uint64(data, numba.int64), emit


@intrinsic
def _store(_context: Any, data: Any, _at: Any, _word: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _word_address(context, builder, signature, arguments), align=1)
        return context.get_dummy_value()

    return numba.void(data, numba.int64, numba.uint64), emit


@kernel
def _bytes_before(word: np.uint64, first: int, second: int) -> int:
    """How many bytes of a word precede a line end or either given byte; 8 if there is none."""
    hits = np.uint64(0)
    for byte in (first, second, _LF, _CR):
        zeroed = word ^ (_ONES * np.uint64(byte))
        hits |= (zeroed - _ONES) & ~zeroed & _HIGHS
    return popcount(~hits & (hits - _ONE)) >> 3


@kernel
def _split_rows(
    text: np.ndarray,
    at: int,
    line: int,
    separator: int,
    codes: np.ndarray,
    row_ends: np.ndarray,
    seed: np.uint64,
    slots: np.ndarray,
    pool: np.ndarray,
    bounds: np.ndarray,
    known: int,
) -> tuple[int, int, int, int, int, int, int]:
    """Code the complete rows from `text[at]` on, and say why and where that stopped.

    Each cell is copied to the end of `pool` and stays there only if it is new. A slot of the
    hash table holds a hash above a code. The steps share one function because numba counts
    references to every array that is passed to another.
    """
    end = len(text) - 2 * _WORD
    by_blanks = separator == _SPACE
    also = _TAB if by_blanks else separator
    row_at, row_line, row_cells = at, line, 0
    cells = rows = 0
    while True:
        while text[at] == _SPACE or (text[at] == _TAB and separator != _TAB):
            at += 1
        start = stop = bounds[known]

        quote_line = line
        if text[at] == _QUOTE:
            at += 1
            while at < end and (text[at] != _QUOTE or text[at + 1] == _QUOTE):
                line += text[at] == _LF or (text[at] == _CR and text[at + 1] != _LF)
                pool[stop] = text[at]
                stop += text[at] != _CR or text[at + 1] != _LF
                at += 1 + (text[at] == _QUOTE)
            if at >= end:
                return _IN_QUOTE, row_at, row_cells, rows, known, row_line, quote_line
            at += 1
            # A quote that swallowed lines and ends inside a word was closed by accident.
            if line > quote_line and text[at] > _SPACE and text[at] != separator:
                return _STRAY_QUOTE, row_at, row_cells, rows, known, row_line, quote_line

        step = _WORD
        while step == _WORD:
            word = _load(text, at)
            _store(pool, stop, word)
            step = _bytes_before(word, separator, also)
            at += step
            stop += step
        if at + (text[at] == _CR) >= end:
            return _NEEDS_TEXT, row_at, row_cells, rows, known, row_line, quote_line

        first = start
        while first < stop:
            if pool[stop - 1] <= _SPACE:
                stop -= 1
            elif pool[first] <= _SPACE:
                first += 1
            elif pool[stop - 1] == 0xA0 and pool[stop - 2] == 0xC2:  # a no-break space
                stop -= 2
            elif pool[first] == 0xC2 and pool[first + 1] == 0xA0:
                first += 2
            else:
                break
        size = stop - first
        if first > start:
            for i in range(size):
                pool[start + i] = pool[first + i]

        code = 0
        if size:
            mixed = seed
            for i in range(0, size, _WORD):
                mixed ^= _load(pool, start + i) & _LOW_BYTES[min(size - i, _WORD)]
                mixed = (mixed ^ (mixed >> _HALF)) * _MIXER
            mixed = ((mixed ^ (mixed >> _HALF)) * _MIXER) >> _HALF
            slot = np.int64(mixed) & (len(slots) - 1)
            while slots[slot]:
                code = np.int64(slots[slot] & _LOW_BYTES[4])
                if slots[slot] >> _HALF == mixed and bounds[code + 1] - bounds[code] == size + 1:
                    unlike = np.uint64(0)
                    for i in range(0, size, _WORD):
                        bits = _load(pool, start + i) ^ _load(pool, bounds[code] + i)
                        unlike |= bits & _LOW_BYTES[min(size - i, _WORD)]
                    if not unlike:
                        break
                slot = (slot + 1) & (len(slots) - 1)
            else:
                if known == len(bounds) - 1:
                    return _NEEDS_ROOM, row_at, row_cells, rows, known, row_line, quote_line
                code = known
                slots[slot] = mixed << _HALF | np.uint64(code)
                pool[start + size] = _TEXT_END
                known += 1
                bounds[known] = start + size + 1
        codes[cells] = code
        cells += 1

        closer = text[at]
        at += 1
        if closer in (_LF, _CR):
            at += closer == _CR and text[at] == _LF
            line += 1
            row_ends[rows] = cells
            rows += 1
            row_at, row_line, row_cells = at, line, cells


@kernel
def _spread(slots: np.ndarray, size: int) -> np.ndarray:
    """The same entries in a hash table of a larger power of two."""
    larger = np.zeros(size, np.uint64)
    for entry in slots:
        if entry:
            slot = np.int64(entry >> _HALF) & (size - 1)
            while larger[slot]:
                slot = (slot + 1) & (size - 1)
            larger[slot] = entry
    return larger
