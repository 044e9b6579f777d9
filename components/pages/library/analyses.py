"""The list of saved analyses, and their read-only links."""

from functools import partial
from typing import Any

import dash_mantine_components as dmc
from dash import html
from flask import Flask, request, send_file
from flask.typing import ResponseReturnValue

from ....core import InputError
from ....core.ground.phrases import counted
from ....service.access.guard import current_access, is_only_local, plain
from ....service.access.mounting import guest_path
from ....service.storage.datasets import Dataset
from ....service.storage.links import Link
from ....service.storage.saved import SavedAnalysis
from ....service.store import Store
from ...analysis import Analysis
from ...reopening import saved_view
from ...widgets import notices, panel
from .forms import day, deletion, entry, form

_DOWNLOAD = "saved-rules.parquet"


def draw(analysis: Analysis) -> html.Section:
    library, rows = analysis.store.library, []
    all_links = library.links.all()
    for saved in library.analyses.all():
        links = [link for link in all_links if link.analysis == saved.id]
        versions = _versions(analysis.store, saved)
        facts = [
            _data_of(saved, versions),
            f"{counted(saved.rule_count, 'rule')} before filters",
            f"saved {day(saved.saved)}",
            counted(len(links), "read-only link") if links else "",
        ]
        title = html.A(saved.name, href=saved_view(saved).link())
        more = partial(_details, saved, links, versions)
        rows.append(entry(analysis.view, saved.id, title, facts, "Share or edit", more))
    hint = "None yet. Open a dataset, and press “Save or share” at the top of any page."
    note = "Click a name to open it as it was saved." if rows else hint
    return panel("Saved analyses", note, html.Ul(rows, className="entries"))


def _versions(store: Store, saved: SavedAnalysis) -> list[Dataset]:
    try:
        return store.datasets.versions(saved.dataset)
    except InputError:
        return []


def _data_of(saved: SavedAnalysis, versions: list[Dataset]) -> str:
    for version in versions:
        if version.id == saved.dataset:
            which = f", version {version.number} of {versions[-1].number}" if versions[1:] else ""
            return versions[0].name + which
    return "Its file is missing"


def _details(saved: SavedAnalysis, links: list[Link], versions: list[Dataset]) -> list[Any]:
    local = (
        "This server answers only on this computer, and so do its links. "
        "Start it with --host 0.0.0.0 to let others open them."
    )
    sharing = [
        html.H3("Read-only links"),
        html.P(
            "Whoever has a link can browse this analysis, with its own notes and the single "
            "baskets or rows behind each rule, ids included. They can change nothing, "
            "and see nothing else.",
            className="note",
        ),
        notices([local] if links and is_only_local() else [], kind="warning"),
        *map(_link, links),
        form("share", saved.id, "Make a link", "Who is it for? (optional)", kind="primary"),
    ]
    editing = [
        html.H3("This analysis"),
        form("rename analysis", saved.id, "Rename", "Name", saved.name),
        _moving(saved) if versions and versions[-1].id != saved.dataset else None,
        html.A("Download its rules (Parquet)", href=f"{_DOWNLOAD}?id={saved.id}", download=""),
        deletion(
            "delete analysis", saved.id, "Delete", "Its links stop working. The dataset stays."
        ),
    ]
    return [html.Div(sharing, className="stack"), html.Div(editing, className="stack")]


def _moving(saved: SavedAnalysis) -> html.Div:
    effect = "Its rules and clusters are then those of the newer data, also under its links."
    button = form("move", saved.id, "Move to the newest version")
    return html.Div([button, html.P(effect, className="note")])


def _link(link: Link) -> html.Div:
    url = (current_access().url or request.url_root) + guest_path(link.secret)
    label = f"For {link.reader or 'anyone'}, made {day(link.made)}"
    parts = [
        dmc.TextInput(value=url, label=label, readOnly=True),
        html.Button("Copy", className="button quiet copy-link"),  # library.js
        form("revoke", link.secret, "Revoke"),
    ]
    return html.Div(parts, className="library-form")


def register_download(server: Flask, store: Store) -> None:
    @server.get(f"/{_DOWNLOAD}")
    def download_snapshot() -> ResponseReturnValue:
        try:
            saved = store.library.analyses.get(request.args.get("id", ""))
            file = store.datasets.get(saved.snapshot).path
        except InputError as error:
            return plain(str(error), 404)
        return send_file(file, as_attachment=True, download_name=_DOWNLOAD)
