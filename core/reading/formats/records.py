"""Nested records → a table. A nested field is named by its path, and a list stays in one cell."""

from array import array
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

import numpy as np

from ...ground.errors import InputError
from .. import limits
from ..cells import Cells, cell_text, numbering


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

    paths, texts = numbering(), numbering("")
    sizes, columns, codes = array("i"), array("i"), array("i")
    for record in records:
        fields = flatten(record)
        sizes.append(len(fields))
        columns.extend(map(paths.__getitem__, fields))
        codes.extend(map(texts.__getitem__, map(cell_text, fields.values())))
        limits.COLUMNS.check(len(paths))
        limits.GRID_CELLS.check(len(sizes) * len(paths))
    grid = np.zeros((len(sizes), len(paths)), np.int32)
    grid[np.repeat(np.arange(len(sizes)), sizes), columns] = codes
    return Cells.from_grid(texts, grid, list(paths))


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


def flatten(record: Mapping[Any, Any], prefix: str = "", depth: int = 1) -> dict[str, Any]:
    """A record's fields by path. A list of objects gives one list for each of their fields."""
    limits.DEPTH.check(depth)
    fields: dict[str, Any] = {}
    for key, value in record.items():
        path = f"{prefix}{str(key).strip()}"
        if isinstance(value, str | int | float) or _holds(str, value):
            fields[path] = value
        elif isinstance(value, Mapping):
            fields.update(flatten(value, f"{path}.", depth + 1))
        elif isinstance(value, list | tuple | set | np.ndarray):
            lists: dict[str, list[Any]] = {}
            for member in _members(value, depth):
                for inner, part in flatten({path: member}, "", depth + 1).items():
                    lists.setdefault(inner, []).extend(part if isinstance(part, list) else [part])
            fields.update(lists)
        elif value is not None:
            fields[path] = value
    return fields


def _members(value: Any, depth: int) -> Iterator[Any]:
    """The members of a list and of the lists inside it."""
    limits.DEPTH.check(depth)
    if not isinstance(value, list | tuple | set | np.ndarray):
        yield value
        return
    for member in value:
        if isinstance(member, str):
            yield member
        else:
            yield from _members(member, depth + 1)
