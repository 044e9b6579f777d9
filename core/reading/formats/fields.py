"""The coded fields of records → `Cells`. A field holds one value per record, or a list."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from json.encoder import encode_basestring

import numpy as np

from ...data.itemsets import group_equal, scramble, tally
from ...data.transactions import TEXT_END
from .. import limits
from ..arrays import gather_runs
from ..cells import Cells, Texts

_SAMPLE = 200
_NUMBER = re.compile(r"-?\d[\d.,]*")
_SERIAL = re.compile(r"(?!\d{4}-\d\d-\d\d)[\w#-]*\d[\w#-]*")


@dataclass(frozen=True, eq=False)
class Field:
    """Record r holds `codes[r]`, or with `offsets` the list `codes[offsets[r]:offsets[r + 1]]`."""

    title: str
    codes: np.ndarray  # int32, of the texts that all the fields share
    offsets: np.ndarray | None = None  # int64
    is_nominal: bool = False

    @property
    def sizes(self) -> np.ndarray:
        """How many values each record has."""
        return np.ones(len(self.codes), int) if self.offsets is None else np.diff(self.offsets)


def from_fields(texts: Texts, fields: Sequence[Field]) -> Cells:
    """A row per record, where a list is one cell; or a row per line, if the lists are lines."""
    lines = _line_fields(texts, fields)
    key = _serial_field(texts, fields) if lines else None
    if lines and not key:
        count = len(lines[0].sizes)
        key = Field("record", np.arange(count, dtype=np.int32) + np.int32(len(texts)))
        texts, fields = texts + Texts.of(f"#{n + 1}" for n in range(count)), [key, *fields]

    lists = Cells(texts, np.empty(0, np.int32), np.zeros(len(texts) + 1, np.int64))
    heights = np.max([line.sizes for line in lines], axis=0).clip(1) if lines else np.ones(0, int)
    limits.GRID_CELLS.check(int(heights.sum()) * len(fields))
    columns = []
    for field in fields:
        codes = field.codes
        if field in lines:
            codes = np.zeros(heights.sum(), np.int32)
            codes[np.repeat(field.sizes > 0, heights)] = field.codes
        elif field.offsets is not None:
            codes, lists = _as_cells(field.codes, field.offsets, lists)
        columns.append(np.repeat(codes, heights) if lines and field not in lines else codes)
    grid = np.column_stack(columns) if columns else np.zeros((0, 0), np.int32)
    return Cells(
        lists.texts,
        grid.ravel(),
        np.arange(len(grid) + 1) * len(fields),
        titles=tuple(field.title for field in fields),
        nominal=frozenset(field.title for field in fields if field.is_nominal),
        record_column=key.title if key else None,
        lists=lists if len(lists.codes) else None,
    )


def _line_fields(texts: Texts, fields: Sequence[Field]) -> list[Field]:
    """Lists that run in step, with numbers in one of them: an order's products and quantities."""
    lists = [field for field in fields if field.offsets is not None and field.codes.any()]
    for leader in sorted(lists, key=lambda field: -len(field.codes))[:8] if lists[1:] else ():
        # Where all of a record's lines lack this field, their other fields give their number.
        parent = leader.title.rpartition(".")[0]
        siblings = [one for one in lists if parent and one.title.startswith(f"{parent}.")]
        most = np.max([one.sizes for one in (leader, *siblings)], axis=0)
        sizes = np.where(leader.sizes > 0, leader.sizes, most)
        others = [
            field
            for field in lists
            if field is not leader and np.all((field.sizes == sizes) | (field.sizes == 0))
        ]
        if others and any(_all_match(_NUMBER, texts, one) for one in (leader, *others)):
            return [leader, *others]
    return []


def _serial_field(texts: Texts, fields: Sequence[Field]) -> Field | None:
    """The first field that gives each record a number or code of its own."""
    for field in fields:
        is_serial = field.offsets is None and _all_match(_SERIAL, texts, field)
        if is_serial and field.codes.all() and tally(field.codes, len(texts)).max() == 1:
            return field
    return None


def _all_match(form: re.Pattern[str], texts: Texts, field: Field) -> bool:
    sample = texts.take(field.codes[field.codes > 0][:_SAMPLE])
    return bool(sample) and all(map(form.fullmatch, sample))


def _as_cells(members: np.ndarray, offsets: np.ndarray, lists: Cells) -> tuple[np.ndarray, Cells]:
    """Give each distinct list a text. Return each record's code, and `lists` with those added."""
    if not members.all():
        offsets = np.append(0, np.cumsum(members > 0))[offsets]
        members = members[members > 0]
    filled = np.flatnonzero(np.diff(offsets))
    codes = np.zeros(len(offsets) - 1, np.int32)
    if not len(filled):
        return codes, lists
    group, first = group_equal(np.add.reduceat(scramble(len(lists))[members], offsets[filled]))
    codes[filled] = group + len(lists)
    members = gather_runs(members, offsets, filled[first].astype(np.int32))
    ends = np.cumsum(np.diff(offsets)[filled[first]])
    return codes, Cells(
        lists.texts + _spelled(lists.texts, members, ends),
        np.concatenate([lists.codes, members]),
        np.concatenate([lists.offsets, ends + len(lists.codes)]),
    )


def _spelled(texts: Texts, members: np.ndarray, ends: np.ndarray) -> Texts:
    """Lists as JSON. Each name is spelled once for every place: inner, first, last and alone."""
    is_used = tally(members, len(texts)) > 0
    names = [encode_basestring(name).encode() for name in texts.take(np.flatnonzero(is_used))]
    forms = [(b"", b", "), (b"[", b", "), (b"", b"]" + TEXT_END), (b"[", b"]" + TEXT_END)]
    pieces = [before + name + after for name in names for before, after in forms]
    picks = (4 * np.cumsum(is_used, dtype=np.int32) - 4)[members]
    picks[np.append(0, ends[:-1])] += 1
    picks[ends - 1] += 2
    bounds = np.cumsum([0, *map(len, pieces)])
    packed = gather_runs(np.frombuffer(bytearray().join(pieces), np.uint8), bounds, picks)
    return Texts(packed, np.append(0, np.flatnonzero(packed == TEXT_END[0]) + 1))
