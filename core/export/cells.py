"""Data that was given in Python, as a file that is read in the same way."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from ..reading import limits
from ..reading.log import ReadingLog
from ..reading.settings import ReadSettings
from ..reading.several import cells_of_all, files_of


def as_file(source: Any, settings: ReadSettings, folder: Path) -> tuple[Path, dict[str, Any]]:
    """The source's own file or one written in `folder`, and the settings that the latter needs."""
    import pandas as pd

    if len(files := files_of(source)) == 1:
        return files[0][1], {}
    cells, _ = cells_of_all(source, settings, ReadingLog())
    texts = np.array(cells.texts.take(np.arange(len(cells.texts))), object)
    rows = np.arange(len(cells))
    needed: dict[str, Any] = {"skip_rows": None} if files else {}
    if cells.titles is not None:
        grid = cells.grid(rows, np.arange(len(cells.titles)))
        frame = pd.DataFrame(texts[grid], columns=_distinct(cells.titles))
        frame = frame.astype(dict.fromkeys(cells.nominal & {*frame}, "category"))
        if cells.record_column:
            needed |= {"layout": "long", "key_columns": (cells.record_column,)}
    elif cells.layout == "onehot" and not np.diff(cells.offsets).all():  # rows of zeros count
        limits.GRID_CELLS.check(len(cells) * len(texts))
        flags = np.zeros((len(cells), len(texts)), bool)
        flags[rows.repeat(np.diff(cells.offsets)), cells.codes] = True
        frame, needed = pd.DataFrame(flags[:, 1:], columns=texts[1:]), {"layout": "onehot"}
    else:
        lists = (
            json.dumps(row.tolist()) for row in np.split(texts[cells.codes], cells.offsets[1:-1])
        )
        (file := folder / "data.jsonl").write_text("\n".join(lists), encoding="utf-8")
        return file, needed | ({"layout": "basket", "header": False} if cells.layout else {})
    frame.to_parquet(file := folder / "data.parquet")
    return file, needed


def _distinct(titles: tuple[str, ...]) -> list[str]:
    """Parquet allows no title twice, and the reader trims the spaces that tell them apart."""
    return [title + " " * titles[:place].count(title) for place, title in enumerate(titles)]
