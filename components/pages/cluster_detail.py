"""One cluster, opened: its most typical rule, its items and its rules."""

import numpy as np
from dash import html

from ...core import Clusters, Labels
from ...core.clustering.profile import profile
from ..analysis import Analysis
from ..controls import conditions, control
from ..figures import graph
from ..figures.profile import item_bars, item_graph
from ..figures.style import cluster_colour
from ..rule_facts import sentence
from ..rule_table import rule_table
from ..status import or_status
from ..view import View
from ..widgets import button_link, panel
from .cluster_cards import UNRELATED, summary


def detail(analysis: Analysis, clusters: Clusters, labels: Labels, cluster: int) -> html.Div:
    view = analysis.view
    rows, colour = np.flatnonzero(clusters.groups == cluster), cluster_colour(cluster)
    items = profile(clusters.rules, rows)
    bars = graph("profile", item_bars(items, colour), "The cluster's items against all rules")
    ring = graph("links", item_graph(items, colour), "Which items lead to which")
    about = [html.P(UNRELATED)] if cluster < 0 else _medoid(clusters, cluster, rows)
    return html.Div(
        [
            _steps(view, cluster, len(clusters)),
            html.Section([summary(clusters, labels, cluster), *about], className="panel opened"),
            html.Div(
                [
                    panel("Its items", "Against their share of all rules.", bars),
                    panel("What leads to what", "A thicker arrow is in more rules.", ring),
                ],
                className="halves",
            ),
            html.Div(
                [
                    conditions("table_where", view["table_where"]),
                    control("columns", view["columns"]),
                ],
                className="halves",
            ),
            html.Div(or_status(analysis, rule_table)),
            html.A(
                "Which measures agree on these rules?",
                href=view.on("measures").link(over=cluster + 1),
            )
            if cluster >= 0
            else None,
        ],
        className="stack",
        id="opened-cluster",
    )


def _steps(view: View, cluster: int, count: int) -> html.Div:
    steps = [button_link("← All clusters", view.link(cluster=None), quiet=True)]
    if cluster >= 0 and count > 1:
        steps += [
            button_link(text, view.link(cluster=(cluster + step) % count + 1), quiet=True)
            for text, step in (("Previous", -1), ("Next", 1))
        ]
    return html.Div(steps, className="row steps")


def _medoid(clusters: Clusters, cluster: int, rows: np.ndarray) -> list[html.P]:
    rule = clusters.rules[clusters.medoids[cluster]]
    lines = [
        html.P([html.Span("Most typical rule (medoid): ", className="note"), html.B(str(rule))]),
        html.P(sentence(rule)),
    ]
    if strangers := np.count_nonzero(clusters.to_medoid[rows] == 0):
        text = f"Rules that share no {clusters.similarity} with it: {strangers:,} of {len(rows):,}."
        lines.append(html.P(text, className="note"))
    return lines
