"""One cluster, opened: its most typical rule, its items and its rules."""

from typing import Any

import numpy as np
from dash import html

from ....core.clustering.profile import profile
from ....core.finding_search.finding import rule_sentence
from ...controls import conditions, control
from ...figures import graph
from ...figures.profile import item_bars, item_graph
from ...figures.style import cluster_colour
from ...notes import cluster_notes
from ...rule_panel.links import rule_anchor
from ...rule_table import rule_table
from ...status import or_status
from ...widgets import button_link, panel
from .cards import UNRELATED, reach, summary
from .facts import Facts


def detail(facts: Facts, cluster: int) -> tuple[list[html.Section], list[Any], html.Div]:
    """What goes under the map, beside it, and below both."""
    analysis, view, clusters = facts.analysis, facts.view, facts.clusters
    rows, colour = np.flatnonzero(clusters.groups == cluster), cluster_colour(cluster)
    items = profile(clusters.rules, rows)
    bars = graph("profile", item_bars(items, colour), "The cluster's items against all rules")
    ring = graph("links", item_graph(items, colour), "Which items lead to which")
    about = (
        [html.P(UNRELATED)]
        if cluster < 0
        else [*_medoid(facts, cluster, rows), _notes(facts, cluster)]
    )
    words = [
        _steps(facts, cluster),
        html.Section(
            [summary(facts, cluster), reach(facts, cluster), *about], className="panel opened"
        ),
    ]
    fields = [conditions("table_where", view["table_where"]), control("columns", view["columns"])]
    onward = view.on("measures").link(over=cluster + 1)
    below = [
        html.H2("Its rules"),
        html.Div(fields, className="halves"),
        html.Div(or_status(analysis, rule_table)),
        html.A("Which measures agree on these rules?", href=onward) if cluster >= 0 else None,
    ]
    return (
        [panel("What leads to what", "A thicker arrow is in more rules.", ring)],
        [
            html.Div(words, className="stack", id="opened-cluster"),
            panel("Its items", "Against their share of all rules.", bars),
        ],
        html.Div(below, className="stack", id="cluster-rules"),
    )


def _steps(facts: Facts, cluster: int) -> html.Div:
    view, order = facts.view, [one for one in facts.order if one >= 0]
    steps = [button_link("← All clusters", view.link(cluster=None), quiet=True)]
    if cluster >= 0 and len(order) > 1:
        place = order.index(cluster)
        steps += [
            button_link(text, view.link(cluster=order[(place + step) % len(order)] + 1), quiet=True)
            for text, step in (("Previous", -1), ("Next", 1))
        ]
    return html.Div(steps, className="row steps")


def _notes(facts: Facts, cluster: int) -> html.Div | html.P:
    if facts.analysis.store.read_only:
        return html.P(facts.remark(cluster).note, className="remark")
    label = ", ".join(facts.labels[cluster].leading)
    return cluster_notes(facts.analysis, facts.clusters, cluster, label, facts.topic(cluster))


def _medoid(facts: Facts, cluster: int, rows: np.ndarray) -> list[html.P]:
    clusters = facts.clusters
    rule = clusters.rules[clusters.medoids[cluster]]
    lines = [
        html.P([html.Span("Most typical rule: ", className="note"), rule_anchor(facts.view, rule)]),
        html.P(rule_sentence(rule)),
    ]
    if strangers := np.count_nonzero(clusters.to_medoid[rows] == 0):
        text = f"Rules that share no {clusters.similarity} with it: {strangers:,} of {len(rows):,}."
        lines.append(html.P(text, className="note"))
    return lines
