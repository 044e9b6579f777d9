"""One cluster, opened: its most typical rule, its items and its rules."""

from typing import Any

import numpy as np
from dash import html

from ....core.clustering.profile import profile
from ....core.data.wording import items_words, rule_words
from ....core.figures.cluster_items import item_bars, item_graph
from ....core.figures.style import cluster_colour
from ....core.finding_search.finding import rule_sentence
from ...controls import conditions, control
from ...exhibits import add_to_report
from ...figures import graph
from ...notes import cluster_notes, cluster_subject
from ...rule_panel.links import rule_anchor
from ...rule_table import rule_table
from ...status import or_status
from ...widgets import button_link, panel
from .cards import reach, summary, unrelated_text
from .facts import Facts


def detail(facts: Facts, cluster: int) -> tuple[list[Any], html.Div]:
    """What goes beside the map, and what goes below it."""
    clusters, colour = facts.clusters, cluster_colour(cluster)
    rows = np.flatnonzero(clusters.groups == cluster)
    items = profile(clusters.rules, rows)
    items = items._replace(items=items_words(clusters.rules.data, items.items))
    bars = graph("profile", item_bars(items, colour), "The cluster's items against all rules")
    ring = graph("links", item_graph(items, colour), "Which items lead to which")
    about: list[Any] = [html.P(unrelated_text(facts))]
    if cluster >= 0:
        sentence = rule_sentence(clusters.rules.data, clusters.rules[clusters.medoids[cluster]])
        about = [*_medoid(facts, cluster, rows), notes(facts, cluster)]
        about.append(report_button(facts, cluster, sentence))
    opened = [summary(facts, cluster), reach(facts, cluster), *about]
    words = [steps(facts, cluster), html.Section(opened, className="panel opened")]
    plots = [
        panel("Its items", "Against their share of all rules.", bars),
        panel("What leads to what", "A thicker arrow is in more rules.", ring),
    ]
    beside = html.Div(words, className="stack", id="opened-cluster")
    return [beside], html.Div(plots, className="halves")


def rules_table(facts: Facts, cluster: int) -> html.Div:
    view = facts.view
    fields = [conditions("table_where", view["table_where"]), control("columns", view["columns"])]
    onward = view.on("measures").link(over=cluster + 1)
    parts = [
        html.H2("Its rules"),
        html.Div(fields, className="halves"),
        html.Div(or_status(facts.analysis, rule_table)),
        html.A("Which measures agree on these rules?", href=onward) if cluster >= 0 else None,
    ]
    return html.Div(parts, className="stack", id="cluster-rules")


def steps(facts: Facts, cluster: int) -> html.Div:
    order = [one for one in facts.order if one >= 0]
    links = [button_link(f"← All {facts.summary.noun}s", facts.link(None), quiet=True)]
    if cluster >= 0 and len(order) > 1:
        place = order.index(cluster)
        links += [
            button_link(text, facts.link(order[(place + step) % len(order)]), quiet=True)
            for text, step in (("Previous", -1), ("Next", 1))
        ]
    return html.Div(links, className="row steps")


def notes(facts: Facts, cluster: int) -> html.Div | html.P:
    if facts.analysis.store.read_only:
        return html.P(facts.remark(cluster).note, className="remark")
    title = facts.summary[cluster].title
    return cluster_notes(facts.analysis, facts.clusters, cluster, title, title)


def report_button(facts: Facts, cluster: int, text: str) -> html.Button | None:
    analysis, clusters = facts.analysis, facts.clusters
    subject = cluster_subject(analysis, clusters, cluster, facts.title(cluster))
    return add_to_report(analysis, facts.summary.noun, subject, text, clusters=clusters)


def _medoid(facts: Facts, cluster: int, rows: np.ndarray) -> list[html.P]:
    clusters = facts.clusters
    rule = clusters.rules[clusters.medoids[cluster]]
    link = rule_anchor(facts.view, rule, rule_words(clusters.rules.data, rule))
    lines = [
        html.P([html.Span("Most typical rule: ", className="note"), link]),
        html.P(rule_sentence(clusters.rules.data, rule)),
    ]
    if strangers := np.count_nonzero(clusters.to_medoid[rows] == 0):
        text = f"Rules that share no {clusters.similarity} with it: {strangers:,} of {len(rows):,}."
        lines.append(html.P(text, className="note"))
    return lines
