"""A card for each cluster: its label and what is behind it."""

from typing import Any

import numpy as np
from dash import html

from ...core import Clusters, Labels
from ...core.phrases import counted
from ..figures.style import cluster_colour
from ..view import View
from ..widgets import button_link, chips
from .best_clusters import Stars

_MORE, _MOST_PATTERNS = 48, 2
UNRELATED = "These rules share nothing with any cluster's most typical rule."


def cards(view: View, clusters: Clusters, labels: Labels, stars: Stars) -> html.Div:
    numbered = [one for one in stars.kept if one >= 0]
    shown = min(view["shown"], len(numbered))
    groups = [*numbered[:shown], *stars.kept[len(numbered) :]]
    links = [
        html.A(
            [
                summary(clusters, labels, one, stars.best.get(one, 0)),
                html.P(_behind(clusters, labels, one), className="note"),
            ],
            href=view.link(cluster=one + 1),
            className="card cluster",
        )
        for one in groups
    ]
    footer: list[Any] = []
    if hidden := len(numbered) - shown:
        text = f"Show {min(hidden, _MORE)} more" + (f" of {hidden:,}" if hidden > _MORE else "")
        footer.append(button_link(text, view.link(shown=shown + _MORE), quiet=True))
    order = "Those that cover the most transactions come first."
    marks = " A dashed item is in other labels too." if labels.repeated else ""
    footer.append(html.P(order + marks, className="note"))
    return html.Div(
        [stars.bar, html.Div(links, className="cards"), html.Div(footer, className="row")],
        className="stack",
    )


def summary(clusters: Clusters, labels: Labels, cluster: int, best: int = 0) -> html.Div:
    """A cluster's number, size and label."""
    if cluster < 0:
        number, label = "–", chips(["Unrelated"])
        size = counted(int(np.count_nonzero(clusters.unrelated)), "rule")
    else:
        number, label = str(cluster + 1), chips(labels[cluster].leading, labels.repeated)
        share = clusters.coverage[cluster] / clusters.rules.n
        size = (
            f"{counted(clusters.related_sizes[cluster], 'rule')} · in {share:.1%} of transactions"
        )
    badge = html.Span(number, className="badge", style={"background": cluster_colour(cluster)})
    star = html.Span(
        f"★ {best}" if best else "", className="star", title=f"Holds {counted(best, 'best rule')}"
    )
    return html.Div([badge, html.Span(size, className="size"), star, label], className="summary")


def _behind(clusters: Clusters, labels: Labels, cluster: int) -> str:
    if cluster < 0:
        return UNRELATED
    label = labels[cluster]
    if not label.patterns:
        return str(clusters.rules[label.rule])
    patterns = [f"{a} ⇒ {c}" for a, c, _ in label.patterns[:_MOST_PATTERNS]]
    if more := len(label.patterns) - len(patterns):
        patterns.append(f"and {more:,} more")
    each = " each" if len(label.patterns) > 1 else ""
    return f"{'; '.join(patterns)} (in {counted(label.patterns[0][2], 'rule')}{each})"
