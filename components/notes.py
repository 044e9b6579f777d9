"""What the analyst adds: names of clusters, stars on rules, and notes."""

import time
from typing import Any, NamedTuple

import dash_mantine_components as dmc
from dash import ALL, MATCH, Dash, Input, Output, State, ctx, dcc, html, set_props

from ..core import AtlasError, Clusters, Rules
from ..core.data.rules import Rule
from ..core.saving.identity import cluster_keys, rows_of, rule_key
from ..service.storage.notes import MAX_LENGTH
from ..service.store import Store
from .analysis import Analysis
from .view import View

NAME, CLUSTER_NOTE, STAR, RULE_NOTE = "cluster name", "cluster note", "star", "rule note"
KINDS = (NAME, CLUSTER_NOTE, STAR, RULE_NOTE)
# Kept beside them, to say what they are about and to lead back there once that is not shown.
SUBJECT, ADDRESS = "subject", "address"

_NAME_LENGTH = 80
_PAUSE_MS = 400  # shorter than the time for which navigation.js holds a link back


class ClusterRemark(NamedTuple):
    name: str = ""
    note: str = ""


class RuleRemark(NamedTuple):
    is_starred: bool = False
    note: str = ""


def cluster_remarks(analysis: Analysis, clusters: Clusters) -> dict[int, ClusterRemark]:
    """By cluster, for those that have a name or a note."""
    names, notes = written(analysis, NAME), written(analysis, CLUSTER_NOTE)
    return {
        cluster: ClusterRemark(names.get(key, ""), notes.get(key, ""))
        for cluster, key in enumerate(cluster_keys(clusters) if names or notes else ())
        if key in names or key in notes
    }


def rule_remarks(analysis: Analysis, rules: Rules) -> dict[int, RuleRemark]:
    """By row, for the rules that have a star or a note."""
    stars, notes = written(analysis, STAR), written(analysis, RULE_NOTE)
    rows = rows_of(rules, stars | notes)
    return {row: RuleRemark(key in stars, notes.get(key, "")) for key, row in rows.items()}


def written(analysis: Analysis, kind: str) -> dict[str, str]:
    """All of a dataset's, whatever the view: a guest may see only those that match it."""
    return analysis.store.notes.all(analysis.view["dataset"], kind)


def rule_notes(analysis: Analysis, rule: Rule) -> html.Div:
    """A rule's star and note, which a guest can only read."""
    key = rule_key(rule)
    is_starred, note = key in written(analysis, STAR), written(analysis, RULE_NOTE).get(key, "")
    if analysis.store.read_only:
        return html.Div([html.P("★ Starred" * is_starred), html.P(note, className="remark")])
    subject = _Subject(analysis.view, key, str(rule))
    star = dmc.Checkbox(id=subject.id("tick", STAR), checked=is_starred, label="★ Star this rule")
    fields = [subject.saved(star), subject.note(RULE_NOTE, note, "Note on this rule")]
    return html.Div(fields, className="rule-notes")


def cluster_notes(
    analysis: Analysis, clusters: Clusters, cluster: int, label: str, topic: str
) -> html.Div:
    """The fields for a cluster's name and note."""
    remark = cluster_remarks(analysis, clusters).get(cluster, ClusterRemark())
    subject = _Subject(analysis.view, cluster_keys(clusters)[cluster], label)
    name = dmc.TextInput(
        id=subject.id("text", NAME),
        value=remark.name,
        label="Name",
        placeholder=topic or "What would you call it?",
        debounce=_PAUSE_MS,
        inputProps={"maxLength": _NAME_LENGTH},
    )
    fields = [subject.saved(name), subject.note(CLUSTER_NOTE, remark.note, "Note")]
    return html.Div(fields, className="cluster-notes")


class _Subject(NamedTuple):
    view: View
    key: str
    text: str

    def id(self, control: str, kind: str) -> dict[str, str]:
        return {control: kind, "dataset": self.view["dataset"], "about": self.key}

    def note(self, kind: str, text: str, label: str) -> html.Div:
        field = dmc.Textarea(
            id=self.id("text", kind),
            value=text,
            label=label,
            placeholder="Saved as you type",
            autosize=True,
            maxRows=8,
            debounce=_PAUSE_MS,
        )
        return self.saved(field)

    def saved(self, field: Any) -> html.Div:
        place = {SUBJECT: self.text, ADDRESS: self.view.link()}
        status = html.Span(id=field.id | {"part": "status"}, role="status", className="saved")
        memory = dcc.Store(id=field.id | {"part": "place"}, data=place)
        return html.Div([field, status, memory], className="noted")


def forget_button(view: View, key: str, name: str) -> html.Button:
    """Deletes all that was written about one cluster or rule."""
    button = {"forget": key, "dataset": view["dataset"]}
    return html.Button("Delete", id=button, className="forget", title=f"Delete: {name}")


def register(app: Dash, store: Store) -> None:
    def save(value: str | bool, field: dict[str, str], place: dict[str, str]) -> Any:
        dataset, key, kind = field["dataset"], field["about"], field.get("text", STAR)
        try:
            store.notes.set(dataset, kind, key, ("★" if value is True else value) or "")
            is_kept = any(key in store.notes.all(dataset, other) for other in KINDS)
            for part in (SUBJECT, ADDRESS):
                text = place[part] if is_kept and len(place[part]) <= MAX_LENGTH else ""
                store.notes.set(dataset, part, key, text)
        except AtlasError as error:
            return html.B(f"Not saved. {error}")
        if kind in (NAME, STAR):
            set_props("refresh", {"data": time.time()})  # the page shows these elsewhere too
        return "Saved"

    for control, prop in (("text", "value"), ("tick", "checked")):
        field = {control: MATCH, "dataset": MATCH, "about": MATCH}
        app.callback(
            Output(field | {"part": "status"}, "children"),
            Input(field, prop),
            State(field, "id"),
            State(field | {"part": "place"}, "data"),
            prevent_initial_call=True,
        )(save)

    @app.callback(Input({"forget": ALL, "dataset": ALL}, "n_clicks"), prevent_initial_call=True)
    def forget(clicks: list[int | None]) -> None:
        button: Any = ctx.triggered_id
        if button and any(clicks):
            for kind in (*KINDS, SUBJECT, ADDRESS):
                store.notes.set(button["dataset"], kind, button["forget"], "")
            set_props("refresh", {"data": time.time()})
