"""The page of themes, profiles or clusters: a map beside their cards, or beside the open one."""

from dataclasses import replace
from typing import Any

from dash import html

from ....core import Clusters, Labels
from ....core.figures.dendrogram import dendrogram
from ....core.figures.map_canvas import Focus
from ....core.ground.notices import why_empty
from ....core.ground.phrases import counted
from ....core.pipeline import CLUSTER, LABEL, REGROUP
from ....core.pipeline.analysis import GROUPINGS, takes_k
from ....core.tables.profiles import Profiles
from ...analysis import Analysis
from ...controls import control
from ...figures import graph
from ...scope import group_noun, names_offer, no_rules, scope_bar
from ...status import or_status
from ...widgets import FIGURE_NAMES, button_link, empty_state, figures_row, heading, notices, panel
from ..taxonomy import can_regroup, taxonomy_panel
from .best import Best, best_clusters
from .cards import cards
from .detail import detail, rules_table
from .facts import Facts
from .levels import levels_panel
from .map import map_panel
from .notebook import notebook
from .profiles import profile_view
from .theme_detail import beside_map, shares, under_map
from .themes import found_items, theme_cards, theme_focus, trust_panel


def draw(analysis: Analysis) -> list[Any]:
    results, title = or_status(analysis, _results), f"{group_noun(analysis)}s".capitalize()
    grouping = (
        taxonomy_panel(analysis) if analysis.view["grouping"] and can_regroup(analysis) else None
    )
    if grouping is not None and analysis.peek(REGROUP) is None:
        return [heading(title), grouping, results]  # the other controls need the items
    clusters: Clusters | None = analysis.peek(CLUSTER)
    title = counted(len(clusters), clusters.noun) if clusters else title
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
        label="How many" if name == "k" else "Resolution",
        placeholder=suggestion,
        **({"startValue": found} if found else {}),
    )
    if algorithm in GROUPINGS:  # these compare no rules, so a similarity leads to PAM
        similarity = control(
            "similarity", None, also={"algorithm": "pam"}, placeholder="Not used here"
        )
    else:
        similarity = control(
            "similarity", clusters.similarity if clusters else chosen["similarity"]
        )
    return html.Div(
        [
            control("algorithm", algorithm),
            similarity,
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
        return _nothing(analysis, clusters)
    facts, best = Facts(analysis, clusters, labels), best_clusters(analysis, clusters)
    if isinstance(clusters, Profiles):
        return profile_view(facts, clusters)
    opened = None if view["cluster"] is None else view["cluster"] - 1
    focus = Focus(opened if opened in facts.order else None)
    if themes := facts.themes:
        focus = theme_focus(facts, themes, focus.cluster)
    under = None
    if (opened := focus.cluster) is None:
        beside, below = _overview(facts, best)
    else:
        if themes and opened >= 0:
            beside, under = (
                beside_map(facts, themes, opened, focus),
                under_map(facts, themes, opened),
            )
            plots = shares(facts, themes, opened)
        else:
            beside, plots = detail(facts, opened)
        has_table = view["cluster"] == opened + 1 and facts.size(opened)
        below = [plots, rules_table(facts, opened) if has_table else None]
    drawn = map_panel(facts, replace(focus, faded=frozenset(facts.order) - set(best.kept)))
    columns = [
        html.Div([drawn, under], className="stack map-column"),
        html.Div(beside, className="stack", id="cluster-column"),
    ]
    return [
        notices(facts.summary.warnings, kind="warning"),
        names_offer(analysis, clusters.rules.data),
        html.Div(columns, className="atlas with-map"),
        *below,
    ]


def _overview(facts: Facts, best: Best) -> tuple[list[Any], list[Any]]:
    """What goes beside the map, and below it, while nothing is open."""
    if themes := facts.themes:
        found = [found_items(facts, themes)] if facts.view["find"] else []
        return [*found, *theme_cards(facts, themes, best)], [trust_panel(facts), notebook(facts)]
    clusters, labels = facts.clusters, facts.labels
    panels = [
        _quality(clusters, labels),
        notebook(facts),
        levels_panel(facts),
        _tree(clusters, labels),
    ]
    return cards(facts, best), [html.Div(panels, className="halves")]


def _nothing(analysis: Analysis, clusters: Clusters) -> html.Div:
    if not (why := why_empty(clusters.notices)):
        return no_rules(analysis, clusters.rules)
    view = analysis.view
    actions = [button_link("Cluster the rules anyway", view.link(algorithm="pam"), quiet=True)]
    if not analysis.store.read_only:
        actions.append(button_link("Check how it was read", view.on("data").link(), quiet=True))
    return empty_state(f"No {clusters.noun}s", why, *actions)


def _tree(clusters: Clusters, labels: Labels) -> html.Section | None:
    if clusters.tree is None or len(clusters) < 2:
        return None
    tree = graph("tree", dendrogram(clusters, labels), "Dendrogram of the clusters")
    return panel("Dendrogram", "Clusters that join further left are more alike.", tree)


def _quality(clusters: Clusters, labels: Labels) -> html.Section:
    separation = f"{clusters.silhouette:.2f}" if len(clusters) > 1 else "–"
    weighted = f"{labels.weighted_identification:.0%} of all rules"
    identified = f"of a cluster's rules match its label best; {weighted}"
    fit = "of a cluster's rules have an item of its label"
    note = (
        f"{clusters.far_from_medoid:,} of {counted(len(clusters.rules), 'rule')} share no "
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
