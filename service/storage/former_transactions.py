"""The transactions that version 1.0 made of a file, where no setting gives them today."""

import csv
import json
from collections.abc import Iterator, Set
from contextlib import suppress
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from ...core import Transactions
from ...core.reading.settings import SEPARATORS
from .cache import mark

_MOST_BYTES = 100e6  # of a file that is split in plain Python


def cached_transactions(cache: Path, dataset: str, count: int) -> Iterator[Transactions]:
    """Those with `count` rows among the results that 1.0 cached of a dataset."""
    for folder in cache.glob(f"*{mark(dataset)}*"):
        with suppress(OSError, ValueError, EOFError, LookupError):  # a cache may be damaged
            for fields in _transaction_records(folder / "record.json"):
                offsets, codes, added = (
                    np.load(folder / f"{fields[name]['array']}.npy")
                    for name in ("offsets", "codes", "added")
                )
                if len(offsets) == count + 1:
                    items, layout = tuple(fields["items"]), fields["layout"]
                    yield Transactions(items, offsets, codes, layout, added=added)


def _transaction_records(index: Path) -> list[dict[str, Any]]:
    found = []

    def collect(part: dict[str, Any]) -> dict[str, Any]:
        match part:
            case {"record": ["ruleatlas.core.transactions", "Transactions", fields]}:
                found.append(fields)
        return part

    json.loads(index.read_bytes(), object_hook=collect)
    return found


def literal_transactions(file: Path, count: int, items: Set[str]) -> Iterator[Transactions]:
    """The last `count` lines of a text file, taken just as they are written.

    Either each cell is an item, or the first line names the `items` and the cells count them.
    """
    for separator in SEPARATORS.values() if file.stat().st_size <= _MOST_BYTES else ():
        with suppress(ValueError, csv.Error), file.open(encoding="utf-8-sig", newline="") as text:
            lines = csv.reader(text, delimiter=separator)
            rows = list(filter(any, ([cell.strip() for cell in line] for line in lines)))
            yield _of_baskets([items & set(row) for row in rows[-count:]], items, "basket")
            held = (compress(rows[0], (cell.strip("0.") for cell in row)) for row in rows[-count:])
            yield _of_baskets([items & set(names) for names in held], items, "onehot")


def _of_baskets(baskets: list[Set[str]], items: Set[str], layout: str) -> Transactions:
    code = {item: place for place, item in enumerate(sorted(items))}
    codes = np.array([code[item] for basket in baskets for item in basket], np.int32)
    return Transactions(tuple(code), np.cumsum([0, *map(len, baskets)]), codes, layout)
