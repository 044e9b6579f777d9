"""Results as bytes for the way to a Dask worker and back. These bytes are never stored."""

import dataclasses
import io
import pickle
from collections.abc import Sequence
from typing import Any


def records_in(value: Any) -> list[Any]:
    """The dataclass objects in a value, in an order that a copy of it has too."""
    if _is_record(value):
        return [value, *records_in(tuple(_fields(value).values()))]
    parts = value if isinstance(value, tuple) else ()
    return [record for part in parts if not isinstance(part, str) for record in records_in(part)]


def pack(value: Any, known: Sequence[Any] = ()) -> bytes:
    """Records go without what they have cached, and those `known` to the receiver as numbers."""
    numbers = {id(record): number for number, record in enumerate(known)}

    class Packer(pickle.Pickler):
        def persistent_id(self, part: Any) -> int | None:
            return numbers.get(id(part))

        def reducer_override(self, part: Any) -> Any:
            return (_rebuild, (type(part), _fields(part))) if _is_record(part) else NotImplemented

    Packer(packed := io.BytesIO(), protocol=5).dump(value)
    return packed.getvalue()


def unpack(packed: bytes, known: Sequence[Any] = ()) -> Any:
    class Unpacker(pickle.Unpickler):
        def persistent_load(self, number: int) -> Any:
            return known[number]

    return Unpacker(io.BytesIO(packed)).load()


def _is_record(value: Any) -> bool:
    return dataclasses.is_dataclass(value) and not isinstance(value, type)


def _fields(record: Any) -> dict[str, Any]:
    return {field.name: getattr(record, field.name) for field in dataclasses.fields(record)}


def _rebuild(kind: type, fields: dict[str, Any]) -> Any:
    return kind(**fields)
