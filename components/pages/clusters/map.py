"""The map, with the trail back from what is open and a search for items."""

from typing import Any

from dash import html

from ....core.figures.map_canvas import Focus
from ....core.figures.theme_map import theme_map
from ....core.summaries.cluster_map import cluster_map
from ....core.summaries.themes import OTHER_ITEMS
from ....core.theme_search.titles import capitalised, readable
from ...controls import control
from ...fees import fees_notice
from ...figures import graph
from .facts import Facts


def map_panel(facts: Facts, focus: Focus) -> html.Section:
    drawn = cluster_map(facts.clusters, facts.labels, focus.cluster)
    names = {one: remark.name for one, remark in facts.remarks.items()}
    head: list[Any] = [_trail(facts, focus)]
    if facts.themes:
        closed = dict.fromkeys(("cluster", "subtheme", "map_item"))
        hint: dict[str, Any] = {"placeholder": "Find an item", "aria-label": "Find an item"}
        head.append(control("find", facts.view["find"], also=closed, label=None, size="xs", **hint))
    parts = [
        html.Div(head, className="map-head"),
        graph("map", theme_map(drawn, names, focus), f"Map of the {facts.summary.noun}s"),
        html.P(f"{drawn.legend} Click to zoom in.", className="note"),
        fees_notice(facts.analysis, facts.clusters.rules.data.screening),
    ]
    return html.Section(parts, className="panel map")


def subtheme_title(facts: Facts, cluster: int, subtheme: int) -> str:
    assert facts.themes
    return facts.themes.subtheme_titles[cluster][subtheme] if subtheme >= 0 else OTHER_ITEMS


def _trail(facts: Facts, focus: Focus) -> html.Ol:
    steps = [(f"Map of {facts.summary.noun}s", facts.link(None))]
    if focus.cluster is not None:
        steps.append((facts.title(focus.cluster), facts.link(focus.cluster)))
        if focus.subtheme is not None:
            title = subtheme_title(facts, focus.cluster, focus.subtheme)
            steps.append((title, facts.link(focus.cluster, focus.subtheme)))
    if focus.item:
        steps.append((capitalised(readable(focus.item)), ""))
    *wider, (here, _) = steps
    links = [html.Li(html.A(text, href=address)) for text, address in wider]
    label: dict[str, Any] = {"aria-label": "Where you are on the map"}
    return html.Ol([*links, html.Li(html.B(here))], className="trail", **label)
