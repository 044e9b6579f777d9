"""The list of datasets."""

from collections import Counter
from functools import partial
from typing import Any

from dash import html
from rich.filesize import decimal

from ....core.ground.phrases import counted
from ....service.storage.datasets import Dataset, first_version
from ...analysis import Analysis
from ...widgets import panel
from .forms import day, deletion, entry, form


def draw(analysis: Analysis) -> html.Section:
    store, rows = analysis.store, []
    saved = Counter(first_version(saved.dataset) for saved in store.library.analyses.all())
    for dataset in store.datasets.all():
        versions = store.datasets.versions(dataset.id)
        file, count = dataset.path.stat(), saved[dataset.id]
        facts = [
            "Sample" if dataset.is_sample else decimal(file.st_size),
            "" if dataset.is_sample else f"uploaded {day(file.st_mtime)}",
            counted(len(versions), "version") if versions[1:] else "",
            {0: "", 1: "1 saved analysis"}.get(count, f"{count} saved analyses"),
            "opens with your settings" if store.library.settings.of(versions[-1].id) else "",
        ]
        title = html.A(dataset.name, href=store.library.opening(dataset.id))
        more = partial(_details, versions)
        rows.append(entry(analysis.view, dataset.id, title, facts, "Edit", more))
    return panel("Datasets", "Click a name to open it.", html.Ul(rows, className="entries"))


def _details(versions: list[Dataset]) -> list[Any]:
    dataset, newest = versions[0], versions[-1]
    work = "newer versions, saved analyses, links, notes, second files and computed results"
    parts: list[Any]
    if dataset.is_sample:
        parts = [deletion("delete dataset", dataset.id, "Clear", f"The sample's {work} go.")]
    else:
        parts = [
            form("rename dataset", dataset.id, "Rename", "Name", dataset.name),
            deletion("delete dataset", dataset.id, "Delete", f"The file goes, with its {work}."),
        ]
    if newest is dataset:
        return parts
    effect = "Its added files go, with its saved analyses and their links. Names and notes stay."
    removal = deletion("delete version", newest.id, f"Remove version {newest.number}", effect)
    history = [html.H3("Versions"), version_list(versions), removal]
    return [html.Div(parts, className="stack"), html.Div(history, className="stack")]


def version_list(versions: list[Dataset], open_id: str = "") -> html.Ol:
    """A link to each version, with the files that it added."""
    lines = []
    for version in versions:
        title, address = f"Version {version.number}", f"{version.first_page}?dataset={version.id}"
        files = version.files[-len(version.added[-1]) :] if version.added else version.files
        about = ", ".join(file.name for file in files)
        if not version.is_sample:
            about += f", {day(version.path.stat().st_mtime)}"
        link = html.B(title) if version.id == open_id else html.A(title, href=address)
        lines.append(html.Li([link, html.Span(f" {about}", className="note")]))
    return html.Ol(lines, className="versions")
