"""The Clusters page: a map beside a card for each cluster, or beside the open one."""

from typing import Any

from dash import html

from ....core import Clusters, Labels
from ....core.ground.phrases import counted
from ....core.pipeline import CLUSTER, LABEL, REGROUP
from ....core.pipeline.analysis import takes_k
from ...analysis import Analysis
from ...controls import control
from ...figures import graph
from ...figures.clusters import MOST_ON_MAP, cluster_map, dendrogram
from ...scope import no_rules, scope_bar
from ...status import or_status
from ...widgets import FIGURE_NAMES, button_link, figures_row, heading, notices, panel
from ..taxonomy import can_regroup, taxonomy_panel
from .best import best_clusters
from .cards import cards
from .detail import detail
from .facts import Facts
from .notebook import notebook
from .topics import topics_panel

_FEWEST_ON_MAP = 24


def draw(analysis: Analysis) -> list[Any]:
    results = or_status(analysis, _results)
    grouping = (
        taxonomy_panel(analysis) if analysis.view["grouping"] and can_regroup(analysis) else None
    )
    if grouping is not None and analysis.peek(REGROUP) is None:
        return [heading("Clusters"), grouping, results]  # the other controls need the items
    clusters: Clusters | None = analysis.peek(CLUSTER)
    is_theme = clusters and analysis.as_themes and clusters.rules.beat_chance
    title = counted(len(clusters), "theme" if is_theme else "cluster") if clusters else "Clusters"
    if clusters and not clusters.exact:
        title += " (approximate)"
    return [
        html.Div([heading(title), scope_bar(analysis)], className="title-row"),
        _controls(analysis, clusters),
        grouping,
        html.Div(results, className="stack"),
    ]


def _controls(analysis: Analysis, clusters: Clusters | None) -> html.Div:
    chosen = CLUSTER.arguments(analysis.options)
    labels: Labels | None = analysis.peek(LABEL)
    algorithm = chosen["algorithm"]
    name = "k" if takes_k(algorithm) else "resolution"
    found = clusters and (len(clusters) if takes_k(algorithm) else clusters.resolution)
    # As a value, a suggestion that arrived late would replace what is being typed.
    suggestion = f"{found:g} (suggested)" if found and not chosen[name] else "Automatic"
    grain = control(
        name,
        chosen[name],
        also={"algorithm": algorithm},
        placeholder=suggestion,
        **({"startValue": found} if found else {}),
    )
    return html.Div(
        [
            control("algorithm", algorithm),
            control(
                "similarity", chosen["similarity"] if clusters is None else clusters.similarity
            ),
            grain,
            control("labels", analysis.options.get("labels") if labels is None else labels.method),
            _grouping_link(analysis) if can_regroup(analysis) else None,
        ],
        className="toolbar cluster-tools",
    )


def _grouping_link(analysis: Analysis) -> html.A:
    view = analysis.view
    if view["grouping"]:
        return button_link("Hide item groups", view.link(grouping=None), quiet=True)
    text = "Items are grouped…" if view.has(REGROUP) else "Group items…"
    return button_link(text, view.link(grouping="true"), quiet=True)


def _results(analysis: Analysis) -> Any:
    view, labels, clusters = analysis.view, analysis.fetch(LABEL), analysis.fetch(CLUSTER)
    if not len(clusters):
        return no_rules(analysis, clusters.rules)
    facts, best = Facts(analysis, clusters, labels), best_clusters(analysis, clusters)
    opened = None if view["cluster"] is None else view["cluster"] - 1
    if opened not in facts.order:
        opened = None
    if opened is None:
        under: list[Any] = [
            notebook(facts),
            topics_panel(facts),
            _tree(clusters, labels),
            _quality(clusters, labels),
        ]
        right, below = cards(facts, best), None
    else:
        under, right, below = detail(facts, opened)
    left = html.Div([_map(facts, opened, best.kept), *under], className="stack")
    return [
        notices(facts.summary.warnings, kind="warning"),
        html.Div(
            [left, html.Div(right, className="stack", id="cluster-column")], className="atlas"
        ),
        below,
    ]


def _map(facts: Facts, opened: int | None, kept: list[int]) -> html.Section:
    """A hundred circles leave no room for names, so the map grows with the cards."""
    count = min(max(facts.view["shown"], _FEWEST_ON_MAP), MOST_ON_MAP)
    drawn = {one for one in [*facts.order[:count], opened] if one is not None and one >= 0}
    note = "Near means similar; area means number of rules. Click one to open it."
    if len(drawn) < len(facts.clusters):
        note += f" It shows {len(drawn)} of the {len(facts.clusters):,}."
    titles = {one: facts.remark(one).name or facts.topics.caption(one) for one in drawn}
    figure = cluster_map(facts.clusters, facts.labels, opened, set(kept), titles, drawn)
    return panel("Map", note, graph("map", figure, "Map of the clusters"))


def _tree(clusters: Clusters, labels: Labels) -> html.Section | None:
    if clusters.tree is None or len(clusters) < 2:
        return None
    tree = graph("tree", dendrogram(clusters, labels), "Dendrogram of the clusters")
    return panel("Family tree", "Clusters that join further left are more alike.", tree)


def _quality(clusters: Clusters, labels: Labels) -> html.Section:
    separation = f"{clusters.silhouette:.2f}" if len(clusters) > 1 else "–"
    weighted = f"{labels.weighted_identification:.0%} of all rules"
    identified = f"of a cluster's rules match its label best; {weighted}"
    fit = "of a cluster's rules have an item of its label"
    note = (
        f"{clusters.far_from_medoid:,} of {len(clusters.rules):,} rules share no "
        f"{clusters.similarity} with their medoid, the most typical rule of their cluster."
    )
    if clusters.unrelated.any():
        note += " As in the paper, these figures count the unrelated rules in their clusters."
    return panel(
        "How far to trust them",
        note,
        figures_row(
            ("Separation (silhouette)", separation, "0 is blurred, 1 is sharp"),
            (FIGURE_NAMES["identification"], f"{labels.identification:.0%}", identified),
            (FIGURE_NAMES["precision"], f"{labels.precision:.0%}", fit),
            (
                FIGURE_NAMES["repetition_frequency"],
                f"{labels.repetition_frequency:.0%}",
                "of label items are in one label only",
            ),
        ),
    )
