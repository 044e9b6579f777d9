"""Lists of baskets or of records, given in Python."""

import io
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from ...ground.errors import InputError, LimitError
from ..cells import Cells
from .records import from_document
from .tokenizer import tokenize

_MARK = "\x1f"
_BLOCK_ROWS = 1024


def from_baskets(source: Any) -> Cells:
    if isinstance(source, Mapping):
        return from_document(source)
    if isinstance(source, io.IOBase) or not isinstance(source, Iterable):
        raise InputError(
            f"Cannot read a {type(source).__name__}. Give a path, a DataFrame or a list of baskets."
        )
    baskets = list(source)
    kinds = set(map(type, baskets))
    if kinds == {dict}:
        return from_document(baskets)
    if all(issubclass(kind, Collection) and not issubclass(kind, str | bytes) for kind in kinds):
        with suppress(TypeError):  # an item that is itself a list
            return _from_names(baskets) or Cells.from_rows(baskets, layout="basket")
    raise InputError(
        "Each basket must be a list, tuple or set of names or numbers, as in "
        "[['tea', 'milk'], ['tea']]."
    )


def _from_names(baskets: list[Collection[Any]]) -> Cells | None:
    """Joining names and tokenizing them is faster than a dict. None if they are not plain text."""
    try:
        cells = tokenize(_blocks(baskets), _MARK, has_quotes=False)
    except (TypeError, LimitError):
        return None
    sizes = np.maximum(np.fromiter(map(len, baskets), int), 1)
    is_intact = np.array_equal(np.diff(cells.offsets), sizes)  # no name held a mark or line break
    return replace(cells, layout="basket") if is_intact else None


def _blocks(baskets: list[Collection[Any]]) -> Iterator[bytes]:
    for start in range(0, len(baskets), _BLOCK_ROWS):
        lines = [*map(_MARK.join, baskets[start : start + _BLOCK_ROWS]), ""]
        yield "\n".join(lines).encode(errors="replace")
