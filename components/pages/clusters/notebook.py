"""All that the analyst named, starred or noted, including what this view no longer shows."""

from typing import Any

from dash import html

from ....core.ground.phrases import shortened
from ....core.saving.identity import cluster_keys, rule_key
from ... import notes
from ...notes import forget_button, rule_remarks, written
from ...rule_panel.links import rule_anchor
from ...view import View
from ...widgets import panel
from .facts import Facts

_NOTE_LETTERS = 200


def notebook(facts: Facts) -> html.Section | None:
    analysis, view, clusters = facts.analysis, facts.view, facts.clusters
    shown, entries = set(), []
    for cluster, (name, note) in facts.remarks.items():
        shown.add(cluster_keys(clusters)[cluster])
        text = f"{cluster + 1}. {name or ', '.join(facts.labels[cluster].leading)}"
        entries.append(_entry(html.A(text, href=view.link(cluster=cluster + 1)), note))
    rules = analysis.fetch(analysis.rules_step)
    for row, (is_starred, note) in rule_remarks(analysis, rules).items():
        shown.add(rule_key(rule := rules[row]))
        entries.append(_entry(rule_anchor(view, rule, f"{'★ ' * is_starred}{rule}"), note))
    parts: list[Any] = [html.Ul(entries, className="notebook")]
    if not analysis.store.read_only and (others := _elsewhere(facts, shown)):
        title = html.Summary(f"Written under other settings ({len(others):,})")
        hint = "These clusters and rules are not in this view. Each link leads back to its own."
        listing = [html.P(hint, className="note"), html.Ul(others, className="notebook")]
        parts.append(html.Details([title, *listing], open=not entries))
    return panel("Your notes", "", *parts) if entries or len(parts) > 1 else None


def _elsewhere(facts: Facts, shown: set[str]) -> list[html.Li]:
    analysis = facts.analysis
    names, on_clusters, stars, on_rules = (written(analysis, kind) for kind in notes.KINDS)
    keys = [key for key in names | on_clusters | stars | on_rules if key not in shown]
    if not keys:
        return []
    subjects, addresses = written(analysis, notes.SUBJECT), written(analysis, notes.ADDRESS)
    entries = []
    for key in keys:
        title = "★ " * (key in stars) + names.get(key, subjects.get(key, "A cluster"))
        link = html.A(title, href=View.parse(addresses[key]).link()) if key in addresses else title
        note = on_clusters.get(key) or on_rules.get(key, "")
        entries.append(_entry([link, forget_button(facts.view, key, title)], note))
    return entries


def _entry(title: Any, note: str) -> html.Li:
    return html.Li([html.Div(title), html.P(shortened(note, _NOTE_LETTERS), className="note")])
