"""Rows of text cells: what every format becomes before its layout is decided."""

import math
from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from decimal import Decimal
from functools import cached_property
from itertools import chain, count, islice
from json.encoder import encode_basestring
from typing import Any

import numpy as np

from ..data.itemsets import tally
from ..data.transactions import TEXT_END, unpack_texts
from . import limits
from .arrays import gather_runs

_BATCH_ROWS = 1024
_FEW_TEXTS = 3_000  # decoding so many costs less than a reading's many small requests


@dataclass(frozen=True, eq=False)
class Texts:
    """Distinct trimmed texts, packed as UTF-8 and decoded only when asked for. Text 0 is ""."""

    packed: np.ndarray  # uint8
    bounds: np.ndarray  # int64

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Texts":
        parts = [text.encode(errors="replace") + TEXT_END for text in texts]
        bounds = np.cumsum([0, *map(len, parts)])
        return cls(np.frombuffer(bytearray().join(parts), np.uint8), bounds)

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __add__(self, more: "Texts") -> "Texts":
        bounds = np.append(self.bounds, more.bounds[1:] + len(self.packed))
        return Texts(np.append(self.packed, more.packed), bounds)

    def pack(self, codes: np.ndarray) -> np.ndarray:
        return gather_runs(self.packed, self.bounds, codes.astype(np.int32))

    def take(self, codes: np.ndarray) -> list[str]:
        if len(self) <= _FEW_TEXTS:
            return self._decoded[codes].tolist()
        return unpack_texts(self.pack(codes))

    @cached_property
    def _decoded(self) -> np.ndarray:
        return np.array(unpack_texts(self.packed), object)


@dataclass(frozen=True, eq=False)
class Cells:
    """Row r holds the texts `codes[offsets[r]:offsets[r + 1]]`. Blank rows are still here."""

    texts: Texts
    codes: np.ndarray  # int32
    offsets: np.ndarray  # int64
    titles: tuple[str, ...] | None = None  # where the format itself names the columns
    layout: str | None = None  # the source's own, where each row is known to be a list of items
    ends_mid_line: bool = False
    nominal: frozenset[str] = frozenset()  # titles of the columns that are declared as categories
    record_column: str | None = None  # where rows are the lines of nested records: their key
    lists: "Cells | None" = None  # where the format has lists: row t holds the members of text t
    row_sources: np.ndarray | None = None  # of several files: the first that held each row

    @classmethod
    def from_codes(
        cls, values: Iterable[Any], codes: np.ndarray, offsets: np.ndarray, **known: Any
    ) -> "Cells":
        """Cells whose codes point into `values`, which may repeat and be of any type."""
        texts = numbering("")
        recode = np.fromiter((texts[cell_text(value)] for value in values), np.int32)
        return cls(Texts.of(texts), recode[codes], offsets, **known)

    @classmethod
    def from_rows(cls, rows: Iterable[Collection[Any]], **known: Any) -> "Cells":
        """Cells from rows of hashable values. Values that compare equal are one."""
        values = numbering()
        codes, sizes = array("i"), array("q", [0])
        rows = iter(rows)
        while batch := list(islice(rows, _BATCH_ROWS)):
            sizes.extend(map(len, batch))
            coded = np.fromiter(map(values.__getitem__, chain.from_iterable(batch)), np.int32)
            codes.frombytes(coded.tobytes())
            limits.ROWS.check(len(sizes) - 1)
            limits.GRID_CELLS.check(len(codes))
        return cls.from_codes(values, np.frombuffer(codes, np.int32), np.cumsum(sizes), **known)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def row(self, row: int) -> list[str]:
        return self.texts.take(self.codes[self.offsets[row] : self.offsets[row + 1]])

    def grid(self, rows: np.ndarray, places: np.ndarray) -> np.ndarray:
        """The codes at some places of some rows, with 0 beyond a row's end."""
        at = self.offsets[rows, None] + places
        return self.codes.take(at, mode="clip") * (at < self.offsets[rows + 1, None])

    def compacted(self) -> "Cells":
        """The same rows, without the texts that none of them holds."""
        is_used = tally(self.codes, len(self.texts)) > 0
        is_used[0] = True
        bounds = np.append(0, np.cumsum(np.diff(self.texts.bounds)[is_used]))
        texts = Texts(self.texts.pack(np.flatnonzero(is_used)), bounds)
        recode = np.cumsum(is_used, dtype=np.int32) - np.int32(1)
        return replace(self, texts=texts, codes=recode[self.codes], lists=None)


def numbering(*first: Any) -> defaultdict[Any, int]:
    """A mapping that gives each new key the next number."""
    return defaultdict(count(len(first)).__next__, zip(first, count()))


def cell_text(value: Any) -> str:
    """A value as it would stand in a CSV file. A collection becomes a JSON list."""
    match value:
        case str():
            return value.strip()
        case list() | tuple() | set() | frozenset() | np.ndarray():
            return _list_text(value)
        case None:
            return ""
        case int():
            return str(value)
        case Decimal() if value.is_finite():
            digits = f"{value:f}"  # databases pad ids and quantities with decimals
            return digits.rstrip("0").removesuffix(".") if "." in digits else digits
        case float() | np.floating() | Decimal():
            # Spreadsheets and pandas hand whole numbers, ids included, over as floats.
            return "" if math.isnan(value) else str(value).removesuffix(".0")
        case datetime():
            return "" if value != value else str(value).removesuffix(" 00:00:00")
        case timedelta():
            return str(value).replace(",", "")  # or it would pass for a list
        case bytes():
            return column_texts([value])[0]
    return "" if type(value).__name__ == "NAType" else str(value)


def column_texts(values: Sequence[Any]) -> list[str]:
    """The `cell_text` of each value. Bytes become hexadecimal, unless all of them are text."""
    raw = b" ".join(value for value in values if isinstance(value, bytes))
    is_text = raw.decode(errors="surrogateescape").isprintable()

    def text(value: Any) -> str:
        if isinstance(value, bytes):
            return value.decode().strip() if is_text else value.hex()
        return cell_text(value).encode(errors="replace").decode()

    return list(map(text, values))


def _list_text(values: Iterable[Any]) -> str:
    try:
        members = list(map(str.strip, values))  # as most are, and several times faster
    except TypeError:
        members = list(map(cell_text, values))
    text = ", ".join(map(encode_basestring, filter(None, members)))
    return text and f"[{text}]"
