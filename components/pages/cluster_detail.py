"""One cluster, opened: its most typical rule, its items and its rules."""

import numpy as np
from dash import html

from ...core import Clusters, Labels
from ...core.clustering.profile import profile
from ...core.rules import Rule
from ..figures import graph
from ..figures.profile import item_bars, item_graph
from ..figures.style import cluster_colour
from ..rule_table import rule_table
from ..view import View
from ..widgets import button_link, listed, panel
from .cluster_cards import UNRELATED, summary


def detail(view: View, clusters: Clusters, labels: Labels, cluster: int) -> html.Div:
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
            rule_table(view, len(rows), page_size=10),
        ],
        className="stack",
        id="detail",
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
        html.P(_sentence(rule)),
    ]
    if strangers := np.count_nonzero(clusters.to_medoid[rows] == 0):
        text = f"Rules that share no {clusters.similarity} with it: {strangers:,} of {len(rows):,}."
        lines.append(html.P(text, className="note"))
    return lines


def _sentence(rule: Rule) -> str:
    return (
        f"Of the {rule.n_a:,} transactions with {listed(rule.antecedent)}, {rule.n_ab:,} "
        f"({rule.n_ab / rule.n_a:.0%}) also have {listed(rule.consequent)}. "
        f"Among all transactions, {rule.n_b / rule.n:.1%} do."
    )
