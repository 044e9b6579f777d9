"""Nested records → a table. A nested field is named by its path."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

import numpy as np

from ...ground.errors import InputError
from .. import limits
from ..cells import Cells, Texts, cell_text, numbering
from .fields import Field, from_fields

_LIST = list | tuple | set | frozenset | np.ndarray


def from_document(document: Any) -> Cells:
    """The cells of a whole document, whose records may lie inside wrappers."""
    while isinstance(document, Mapping):
        nested = {key: part for key, part in document.items() if _is_nested(part)}
        if not nested:
            return from_records([document])
        if {"columns", "data"} <= nested.keys() and _holds(list, nested["data"]):
            return from_records(
                dict(zip(map(str, nested["columns"]), row, strict=False)) for row in nested["data"]
            )
        largest = max(nested.values(), key=len)
        is_wrapper = _holds(Mapping, largest) and not _are_ids(document)
        if len(nested) == len(document) > 1 and not is_wrapper:
            return from_records(_keyed(document))
        document = largest
    return from_records(document)


def _is_nested(value: Any) -> bool:
    return isinstance(value, Mapping | list | tuple | set)


def _holds(kind: type, values: Any) -> bool:
    is_list = isinstance(values, list) and len(values) > 0
    return is_list and all(issubclass(held, kind) for held in set(map(type, values)))


def _are_ids(keys: Iterable[Any]) -> bool:
    return all(any(map(str.isdigit, str(key))) for key in keys)


def _keyed(document: Mapping[Any, Any]) -> Iterator[dict[Any, Any]]:
    """Records from an object that maps either ids to records or column names to columns."""
    parts = list(document.values())
    is_grid = len(set(map(len, parts))) == 1 and len(parts[0]) >= len(parts)
    if all(isinstance(part, Mapping) and all(str(key).isdigit() for key in part) for part in parts):
        for row in dict.fromkeys(chain.from_iterable(parts)):
            yield {name: part.get(row) for name, part in document.items()}
    elif _holds(list, parts) and is_grid and not _are_ids(document):
        for values in zip(*parts, strict=True):
            yield dict(zip(document, values, strict=True))
    else:
        for key, part in document.items():
            yield {"id": key, **(part if isinstance(part, Mapping) else {"items": part})}


def from_records(records: Iterable[Any]) -> Cells:
    """Objects give named columns. Arrays give rows, like the lines of a CSV file."""
    records = iter(records)
    first: Any = next(records, [])
    records = _alike(chain([first], records), isinstance(first, Mapping))
    if not isinstance(first, Mapping):
        return Cells.from_rows(list(map(cell_text, _members(row, 0))) for row in records)

    texts, fields = numbering(""), []
    for path, values in columns_of(records).items():
        offsets = None
        if isinstance(values[0], list):
            offsets = np.cumsum([0, *map(len, values)])
            values = list(chain.from_iterable(values))
        fields.append(Field(path, np.fromiter(map(texts.__getitem__, values), np.int32), offsets))
    return from_fields(Texts.of(texts), fields)


def columns_of(records: Iterable[Mapping[Any, Any]]) -> dict[str, list[Any]]:
    """Each path's text in every record, or else its list of texts in every record."""
    columns: dict[str, list[Any]] = {}
    count = 0
    for count, record in enumerate(records, 1):
        for path, value in _flatten(record, "", 1).items():
            column = columns.setdefault(path, [])
            if len(column) < count - 1:
                column += [""] * (count - 1 - len(column))
            column.append(value)
        limits.COLUMNS.check(len(columns))
        limits.GRID_CELLS.check(count * len(columns))
    for column in columns.values():
        column += [""] * (count - len(column))
        if list in set(map(type, column)):  # XML cannot tell a list of one from a single value
            column[:] = map(_as_list, column)
    return columns


def _as_list(value: str | list[str]) -> list[str]:
    if isinstance(value, list):
        return value
    return [value] if value else []


def _alike(records: Iterator[Any], are_objects: bool) -> Iterator[Any]:
    for number, record in enumerate(records, 1):
        if record is None:
            record = {} if are_objects else []
        if isinstance(record, Mapping) != are_objects:
            raise InputError(
                f"Record {number:,} is of another kind than the first. Make every record an "
                "object, or every record a list."
            )
        yield record


def _flatten(record: Mapping[Any, Any], prefix: str, depth: int) -> dict[str, Any]:
    """A record's texts by path. A list of objects gives one list for each of their fields."""
    limits.DEPTH.check(depth)
    fields: dict[str, Any] = {}
    for key, value in record.items():
        path = f"{prefix}{str(key).strip()}"
        if isinstance(value, str):
            fields[path] = value.strip()
        elif _holds(str, value):
            fields[path] = list(map(str.strip, value))
        elif isinstance(value, Mapping):
            fields.update(_flatten(value, f"{path}.", depth + 1))
        elif isinstance(value, _LIST):
            members = [_flatten({path: one}, "", depth + 1) for one in _members(value, depth)]
            for inner in dict.fromkeys(chain.from_iterable(members)):
                # A member that lacks the field leaves a gap, so that the lists stay in step.
                parts = (_as_list(member.get(inner, "")) or [""] for member in members)
                fields[inner] = list(chain.from_iterable(parts))
        elif value is not None:
            fields[path] = cell_text(value)
    return fields


def _members(value: Any, depth: int) -> Iterator[Any]:
    """The members of a list and of the lists inside it."""
    limits.DEPTH.check(depth)
    if not isinstance(value, _LIST):
        yield value
        return
    for member in value:
        if isinstance(member, str):
            yield member
        else:
            yield from _members(member, depth + 1)
