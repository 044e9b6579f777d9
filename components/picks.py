"""Adding things to the report, and ordering them there."""

from typing import Any

from dash import Dash, html

from ..core import AtlasError, Clusters
from ..core.pipeline import CLUSTER
from ..core.saving.following import follow
from ..core.saving.identity import cluster_keys, is_cluster_key
from ..service.storage.addresses import changed
from ..service.storage.notes import REPORT_LINE, Subject
from ..service.storage.picks import Pick
from ..service.store import Store
from .analysis import Analysis
from .notes import as_json, note_field, sending_button, sent_subject
from .request_fields import request_field
from .view import View

_LISTED = 60  # in another version of the data, a pick may rank lower


def picks(analysis: Analysis) -> list[Pick]:
    """Those that the reader may see, in the report's order."""
    return analysis.store.picks.all(analysis.view["dataset"])


def picked_cluster(analysis: Analysis, clusters: Clusters, pick: Pick) -> int | None:
    """The cluster that was picked, or the one that continues it."""
    if not is_cluster_key(pick.key):
        return None
    return next(iter(follow({pick.key: _subject(analysis, pick).items}, clusters)), None)


def picked_view(analysis: Analysis, pick: Pick) -> View:
    """Where something was picked, in the open version of the dataset or the open saved analysis."""
    own, view = analysis.view, View.parse(pick.address)
    is_elsewhere = view["dataset"] != own["dataset"]
    if is_cluster_key(pick.key):
        clusters = analysis.fetch(CLUSTER)
        cluster = picked_cluster(analysis, clusters, pick)
        if cluster is not None and (is_elsewhere or pick.key in cluster_keys(clusters)):
            return View.parse(own.with_shown_rules().on("clusters").link(cluster=cluster + 1))
    changes = {"saved": view["saved"] or own["saved"]}
    if is_elsewhere:
        changes = {"saved": own["saved"], "dataset": own["dataset"], "snapshot": None}
        changes["listed"] = _LISTED
    return View.parse(view.link(**changes)).usable()[0]


def pick_button(
    analysis: Analysis, kind: str, subject: Subject, clusters: Clusters | None = None
) -> html.Button | None:
    """Adds a subject to the report, or removes it.

    Given the `clusters` that the subject is one of, it also knows a pick that this one continues.
    """
    if analysis.store.read_only:
        return None
    for pick in picks(analysis):
        key = pick.key
        if clusters and (cluster := picked_cluster(analysis, clusters, pick)) is not None:
            key = cluster_keys(clusters)[cluster]
        if key == subject.key:
            return _button(analysis, "✓ In the report", "Remove it", remove=pick.key)
    if outcome := analysis.view["outcome"]:  # links leave it out, and it may change
        subject = subject._replace(address=changed(subject.address, {"outcome": outcome}))
    return _button(analysis, "Add to report", None, add=kind, subject=as_json(subject))


def pick_editor(analysis: Analysis, pick: Pick) -> html.Div:
    """The field for a pick's line, and buttons that move and remove it."""
    if analysis.store.read_only:
        return html.Div(pick.line, className="remark" if pick.line else None)
    buttons = [
        _button(analysis, "↑", f"Move up: {pick.title}", move=pick.key, by=-1),
        _button(analysis, "↓", f"Move down: {pick.title}", move=pick.key, by=1),
        _button(analysis, "Remove", f"Remove: {pick.title}", remove=pick.key),
    ]
    line = note_field(analysis, REPORT_LINE, _subject(analysis, pick), pick.line, "Your line on it")
    return html.Div([line, html.Div(buttons, className="row")], className="pick-editor")


def _subject(analysis: Analysis, pick: Pick) -> Subject:
    return analysis.store.notes.subjects(analysis.view["dataset"])[pick.key]


def _button(analysis: Analysis, text: str, title: str | None, **change: Any) -> html.Button:
    body = {"dataset": analysis.view["dataset"], "add": "", "move": "", "remove": "", **change}
    return sending_button(text, "pick", body, className="button quiet pick", title=title)


def register(app: Dash, store: Store) -> None:
    @app.server.post("/pick")
    def change_picks() -> dict[str, str]:
        dataset = request_field("dataset", str)
        try:
            if kind := request_field("add", str):
                store.picks.add(dataset, kind, sent_subject())
            elif key := request_field("move", str):
                store.picks.move(dataset, key, request_field("by", int))
            else:
                store.picks.remove(dataset, request_field("remove", str))
        except AtlasError as error:
            return {"error": str(error)}
        return {}
