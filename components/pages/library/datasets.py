"""The list of datasets."""

from collections import Counter
from functools import partial
from typing import Any

from dash import html
from rich.filesize import decimal

from ....service.storage.datasets import Dataset
from ...analysis import Analysis
from ...widgets import panel
from .forms import day, deletion, entry, form


def draw(analysis: Analysis) -> html.Section:
    library, rows = analysis.store.library, []
    saved = Counter(saved.dataset for saved in library.analyses.all())
    for dataset in analysis.store.datasets.all():
        file, count = dataset.path.stat(), saved[dataset.id]
        facts = [
            "Sample" if dataset.is_sample else decimal(file.st_size),
            "" if dataset.is_sample else f"uploaded {day(file.st_mtime)}",
            {0: "", 1: "1 saved analysis"}.get(count, f"{count} saved analyses"),
            "opens with your corrections to its reading" if library.reading(dataset.id) else "",
        ]
        title = html.A(dataset.name, href=library.opening(dataset.id))
        more = partial(_details, dataset)
        rows.append(entry(analysis.view, dataset.id, title, facts, "Edit", more))
    return panel("Datasets", "Click a name to open it.", html.Ul(rows, className="entries"))


def _details(dataset: Dataset) -> list[Any]:
    work = "saved analyses, links, notes, second files and computed results"
    if dataset.is_sample:
        return [
            deletion("delete dataset", dataset.id, "Clear", f"This deletes the sample's {work}.")
        ]
    return [
        form("rename dataset", dataset.id, "Rename", "Name", dataset.name),
        deletion("delete dataset", dataset.id, "Delete", f"The file goes, with all its {work}."),
    ]
