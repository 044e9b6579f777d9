"""What the analyst adds: names of clusters, stars on rules, and notes. notes.js sends them."""

import json
from hashlib import blake2b
from typing import Any, NamedTuple

import dash_mantine_components as dmc
from dash import Dash, html
from flask import abort

from ..core import AtlasError, Clusters, Rules
from ..core.saving.following import item_shares
from ..core.saving.identity import HasSides, Sides, cluster_keys, rows_of, rule_key, sides_of
from ..service.storage.belonging import noted_clusters
from ..service.storage.notes import CLUSTER_NOTE, KINDS, NAME, RULE_NOTE, STAR, Conflict, Subject
from ..service.store import Store
from .analysis import Analysis
from .request_fields import request_field

_NAME_LENGTH = 80


class ClusterRemark(NamedTuple):
    name: str = ""
    note: str = ""


class RuleRemark(NamedTuple):
    is_starred: bool = False
    note: str = ""


def written(analysis: Analysis, kind: str) -> dict[str, str]:
    """All of a dataset's that the reader may see, by key, whatever the view."""
    return analysis.store.notes.all(analysis.view["dataset"], kind)


def cluster_remarks(analysis: Analysis, clusters: Clusters) -> dict[int, ClusterRemark]:
    """By cluster, for those that have a name or a note, or continue one that has."""
    keys = noted_clusters(analysis.store.notes, analysis.view["dataset"], clusters)
    names, notes = written(analysis, NAME), written(analysis, CLUSTER_NOTE)
    return {
        cluster: ClusterRemark(names.get(key, ""), notes.get(key, ""))
        for cluster, key in keys.items()
        if key in names or key in notes
    }


def marked_rules(analysis: Analysis) -> dict[Sides, RuleRemark]:
    """Every rule or finding that has a star or a note, whether it is among the mined or not."""
    stars, notes = written(analysis, STAR), written(analysis, RULE_NOTE)
    return {
        sides: RuleRemark(key in stars, notes.get(key, ""))
        for key in stars | notes
        if (sides := sides_of(key))
    }


def rule_remark(analysis: Analysis, rule: HasSides) -> RuleRemark:
    key = rule_key(rule)
    return RuleRemark(key in written(analysis, STAR), written(analysis, RULE_NOTE).get(key, ""))


def rule_remarks(analysis: Analysis, rules: Rules) -> dict[int, RuleRemark]:
    """By row, for those of some rules that have a star or a note."""
    marked = {rule_key(sides): remark for sides, remark in marked_rules(analysis).items()}
    return {row: marked[key] for key, row in rows_of(rules, marked).items()}


def rule_subject(analysis: Analysis, rule: HasSides, title: str | None = None) -> Subject:
    """`title` is for a pair that is no A ⇒ B, such as two substitutes."""
    title = title or str(Sides(rule.antecedent, rule.consequent))
    return Subject(rule_key(rule), title, analysis.view.link())


def cluster_subject(analysis: Analysis, clusters: Clusters, cluster: int, title: str) -> Subject:
    key = cluster_keys(clusters)[cluster]
    noted = noted_clusters(analysis.store.notes, analysis.view["dataset"], clusters).get(
        cluster, key
    )
    continues = "" if noted == key else noted
    return Subject(key, title, analysis.view.link(), item_shares(clusters)[cluster], continues)


def rule_notes(analysis: Analysis, rule: HasSides, title: str | None = None) -> html.Div:
    """A rule's star and note, which a guest can only read."""
    is_starred, note = rule_remark(analysis, rule)
    if analysis.store.read_only:
        return html.Div(
            [html.P("★ Starred" if is_starred else ""), html.P(note, className="remark")]
        )
    subject = rule_subject(analysis, rule, title)
    fields = [
        _field(analysis, STAR, subject, dmc.Checkbox(checked=is_starred, label="★ Star this rule")),
        note_field(analysis, RULE_NOTE, subject, note, "Note on this rule"),
    ]
    return html.Div(fields, className="rule-notes")


def cluster_notes(
    analysis: Analysis, clusters: Clusters, cluster: int, label: str, topic: str
) -> html.Div:
    """The fields for a cluster's name and note."""
    remark = cluster_remarks(analysis, clusters).get(cluster, ClusterRemark())
    subject = cluster_subject(analysis, clusters, cluster, label)
    name = dmc.TextInput(
        value=remark.name,
        label="Name",
        placeholder=topic or "What would you call it?",
        inputProps={"maxLength": _NAME_LENGTH},
    )
    fields = [
        _field(analysis, NAME, subject, name),
        note_field(analysis, CLUSTER_NOTE, subject, remark.note, "Note"),
    ]
    return html.Div(fields, className="cluster-notes")


def note_field(analysis: Analysis, kind: str, subject: Subject, text: str, label: str) -> html.Div:
    area = dmc.Textarea(
        value=text, label=label, placeholder="Saved as you type", autosize=True, maxRows=8
    )
    return _field(analysis, kind, subject, area)


def _field(analysis: Analysis, kind: str, subject: Subject, control: Any) -> html.Div:
    about = {"dataset": analysis.view["dataset"], "kind": kind, "subject": as_json(subject)}
    name = json.dumps([about["dataset"], kind, subject.key])
    control.id = f"note-{blake2b(name.encode(), digest_size=8).hexdigest()}"
    data: dict[str, Any] = {"data-note": json.dumps(about)}
    return html.Div(
        [control, html.Span(role="status", className="saved")], className="noted", **data
    )


def sending_button(text: str, route: str, body: dict[str, Any], **looks: Any) -> html.Button:
    """A button that posts `body` to a route, and has the page drawn again."""
    data: dict[str, Any] = {"data-route": route, "data-body": json.dumps(body)}
    return html.Button(text, **looks, **data)


def forget_button(analysis: Analysis, key: str, name: str) -> html.Button:
    """Deletes all that was written about one cluster or rule."""
    body = {"dataset": analysis.view["dataset"], "key": key}
    return sending_button(
        "Delete", "forget-notes", body, className="forget", title=f"Delete: {name}"
    )


def as_json(subject: Subject) -> list[Any]:
    return list(subject._replace(items=dict(subject.items)))


def sent_subject() -> Subject:
    """The subject that the request holds `as_json`."""
    match request_field("subject", list):
        case [str(key), str(title), str(address), dict(items), str(continues)] if all(
            isinstance(share, int | float) and 0 <= share <= 1 for share in items.values()
        ):
            return Subject(key, title, address, items, continues)
    return abort(400)


def register(app: Dash, store: Store) -> None:
    @app.server.post("/note")
    def write_note() -> dict[str, str]:
        """An empty answer means that the text is on disk."""
        dataset, kind, text = (request_field(name, str) for name in ("dataset", "kind", "text"))
        seen = list(map(str, request_field("seen", list)))
        if kind not in KINDS:
            abort(400)
        try:
            store.notes.write(dataset, kind, sent_subject(), text, None if kind == STAR else seen)
        except Conflict as conflict:
            return {"theirs": conflict.stored}
        except AtlasError as error:
            return {"error": str(error)}
        return {}

    @app.server.post("/forget-notes")
    def forget_notes() -> dict[str, str]:
        try:
            store.notes.forget(request_field("dataset", str), request_field("key", str))
        except AtlasError as error:
            return {"error": str(error)}
        return {}
