"""What a page offers for the report, and how the report gets it back.

Only a reference is stored. The content comes from drawing that page again, so it has the newest
names and, in a later version of the dataset, the newer figures.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple
from urllib.parse import urlencode

from dash import html

from ..core import Clusters
from ..core.saving.identity import cluster_keys
from ..service.storage.notes import Subject
from ..service.storage.picks import Pick
from .analysis import Analysis
from .picks import pick_button, picked_cluster

FIGURE = "figure"


class Offer(NamedTuple):
    kind: str
    subject: Subject
    text: str
    picture: Any  # plain HTML components, or a plotly figure
    clusters: Clusters | None

    def answers(self, analysis: Analysis, pick: Pick) -> bool:
        """Whether this is what was picked, in whichever version of the dataset."""
        if self.clusters is not None:
            cluster = picked_cluster(analysis, self.clusters, pick)
            return cluster is not None and cluster_keys(self.clusters)[cluster] == self.subject.key
        if self.kind == FIGURE:
            return self.subject.key.partition("?")[0] == pick.key.partition("?")[0]
        return self.subject.key == pick.key


_drawing: ContextVar[tuple[Analysis, list[Offer]] | None] = ContextVar("drawing", default=None)


@contextmanager
def offering(analysis: Analysis) -> Iterator[list[Offer]]:
    """Collects what is offered while the page of an analysis is drawn."""
    outer = _drawing.get()
    offers = outer[1] if outer and outer[0] is analysis else []
    token = _drawing.set((analysis, offers))
    try:
        yield offers
    finally:
        _drawing.reset(token)


def add_to_report(
    analysis: Analysis,
    kind: str,
    subject: Subject,
    text: str,
    picture: Any = None,
    clusters: Clusters | None = None,
) -> html.Button | None:
    """The button, which a guest does not get. `clusters` are those that a theme is one of."""
    if drawing := _drawing.get():
        drawing[1].append(Offer(kind, subject, text, picture, clusters))
    return pick_button(analysis, kind, subject, clusters)


def add_figure(name: str, figure: Any, description: str) -> html.Button | None:
    """The button for a figure of the page being drawn. Under other settings it is another one."""
    if not (drawing := _drawing.get()):
        return None
    view = drawing[0].view
    settings = sorted(entry for entry in view.query.items() if entry[0] != "dataset")
    key = f"{FIGURE} {view.page} {name}?{urlencode(settings, doseq=True)}"
    return add_to_report(drawing[0], FIGURE, Subject(key, description, view.link()), "", figure)
