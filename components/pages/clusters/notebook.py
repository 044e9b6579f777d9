"""All that the analyst named, starred or noted, including what this view no longer shows."""

from typing import Any

from dash import html

from ....core.data.wording import rule_words
from ....core.ground.phrases import shortened
from ....core.saving.identity import rule_key
from ....service.storage.belonging import noted_clusters
from ....service.storage.notes import CLUSTER_NOTE, NAME, Subject
from ...notes import forget_button, marked_rules, written
from ...view import View
from ...widgets import panel
from .facts import Facts

_NOTE_LETTERS = 200


def notebook(facts: Facts) -> html.Section | None:
    analysis, view, entries = facts.analysis, facts.view, []
    subjects = analysis.store.notes.subjects(view["dataset"])
    for cluster, (name, note) in facts.remarks.items():
        text = f"{cluster + 1}. {name or ', '.join(facts.labels[cluster].leading)}"
        entries.append(_entry(html.A(text, href=view.link(cluster=cluster + 1)), note))
    for rule, (is_starred, note) in marked_rules(analysis).items():
        title = subjects[key := rule_key(rule)].title or rule_words(facts.clusters.rules.data, rule)
        opened = view.without().link(when=rule.antecedent, then=rule.consequent)
        link = html.A(f"★ {title}" if is_starred else title, href=opened)
        deletion = None if analysis.store.read_only else forget_button(analysis, key, title)
        entries.append(_entry([link, deletion], note))
    parts: list[Any] = [html.Ul(entries, className="notebook")]
    if not analysis.store.read_only and (others := _elsewhere(facts, subjects)):
        summary = html.Summary(f"Written under other settings ({len(others):,})")
        hint = f"These {facts.summary.noun}s are not in this view. Each link leads back to its own."
        listing = [html.P(hint, className="note"), html.Ul(others, className="notebook")]
        parts.append(html.Details([summary, *listing], open=not entries))
    heading = "The analyst's notes" if analysis.store.read_only else "Your notes"
    return panel(heading, "", *parts) if entries or len(parts) > 1 else None


def _elsewhere(facts: Facts, subjects: dict[str, Subject]) -> list[html.Li]:
    analysis, entries = facts.analysis, []
    names, notes = written(analysis, NAME), written(analysis, CLUSTER_NOTE)
    shown = set(
        noted_clusters(analysis.store.notes, facts.view["dataset"], facts.clusters).values()
    )
    while earlier := {subjects[key].continues for key in shown & subjects.keys()} - shown:
        shown |= earlier
    for key in (key for key in names | notes if key not in shown):
        title = names.get(key) or subjects[key].title or f"A {facts.summary.noun}"
        address = subjects[key].address
        link = html.A(title, href=View.parse(address).link()) if address else title
        entries.append(_entry([link, forget_button(analysis, key, title)], notes.get(key, "")))
    return entries


def _entry(title: Any, note: str) -> html.Li:
    return html.Li([html.Div(title), html.P(shortened(note, _NOTE_LETTERS), className="note")])
