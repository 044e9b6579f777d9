"""The Library page: saved analyses, their read-only links, and the datasets."""

from typing import Any

from dash import Dash

from ....service.store import Store
from ... import picks, reopening
from ...analysis import Analysis
from ...widgets import heading
from . import actions, analyses, datasets, saving, versions


def draw(analysis: Analysis) -> list[Any]:
    return [
        heading("Library", "The work saved on this server. Everyone who can sign in sees it all."),
        saving.draw(analysis),
        analyses.draw(analysis),
        datasets.draw(analysis),
    ]


def register(app: Dash, store: Store) -> None:
    for part in (actions, versions, picks, reopening):
        part.register(app, store)
    analyses.register_download(app.server, store)
