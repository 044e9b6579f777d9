"""Step 2: the object clusters of each view, one of them in full, and their overlaps."""

from typing import Any

from dash import html

from ....core.figures.objects import MOST_OVERLAPS, overlaps, star
from ....core.finding_search.finding import percent
from ....core.ground.phrases import counted, listed
from ....core.objects.clusters import ObjectCluster, ObjectClusters, ObjectView
from ....core.objects.feature_settings import split_names
from ....core.objects.table import ObjectTable
from ....core.pipeline.objects import OBJECTS
from ....core.summaries.objects import ObjectClusterSummary, summarise_object_cluster
from ...analysis import Analysis
from ...controls import control
from ...figures import graph
from ...status import or_status
from ...table_parts import card_heading, share_list
from ...view import View
from ...widgets import notices, panel, table
from .fields import stale, view_field
from .parts import page_of, rules_anchor, trait_list

_MOST_CARDS, _MEMBERS_SHOWN, _MEMBER_FEATURES, _PAIRS_SHOWN = 30, 6, 30, 8


def draw(analysis: Analysis, objects: ObjectTable) -> list[Any]:
    results = or_status(analysis, _results)
    settings = None if analysis.store.read_only else _settings(analysis, objects)
    return [settings, html.Div(results, className="stack")]


def _settings(analysis: Analysis, objects: ObjectTable) -> html.Details:
    view, found = analysis.view, analysis.peek(OBJECTS)
    views = [one.features for one in found.views] if found else list(map(split_names, view["view"]))
    names = [feature.name for feature in objects.features]
    typical = not view["view"] if view["typical_stars"] is None else view["typical_stars"]
    similarity = [
        control(
            "agreement",
            view["agreement"],
            also=stale(view) | {"strict": None},
            placeholder="All but one",
        ),
        control("cluster_support", _smallest_share(analysis), also=stale(view)),
        control("strict", view["strict"], also=stale(view) | {"agreement": None}),
        control("typical_stars", typical, also=stale(view)),
    ]
    is_changed = view.has(OBJECTS)
    parts = [
        html.Summary("Choose the features to group by"),
        html.Div(
            [view_field(view, views, at, names) for at in range(len(views) + 1)], className="views"
        ),
        html.Div(similarity, className="fields"),
        html.A("Undo my changes", href=view.without(OBJECTS).link(**stale(view)))
        if is_changed
        else None,
    ]
    return html.Details(
        parts, className="panel", open=is_changed or bool(found and not found.views)
    )


def _smallest_share(analysis: Analysis) -> float:
    return OBJECTS.arguments(analysis.options_for(OBJECTS))["cluster_support"]


def _results(analysis: Analysis) -> list[Any]:
    found: ObjectClusters = analysis.fetch(OBJECTS)
    sections = [_view(analysis, found, one) for one in found.views if one.covered]
    between = _overlaps(analysis, found) if len(found.clusters) > 1 else None
    profiles = html.A("profile", href=analysis.view.on("clusters").link(**stale(analysis.view)))
    lead = html.P(
        [
            "An object cluster is the rows that are like its star, a real object. A member may "
            "miss one of the star's conditions, and you choose the features to compare. A ",
            "profile" if analysis.store.read_only else profiles,
            " is found among all columns, and its rows meet every one of its conditions.",
        ],
        className="note",
    )
    return [notices(found.notices, "warning"), lead if sections else None, *sections, between]


def _view(analysis: Analysis, found: ObjectClusters, one: ObjectView) -> html.Section:
    size, number = len(found.described), analysis.view["object_cluster"] or 1
    own = [cluster for cluster in found.clusters if cluster.features == one.features]
    note = (
        f"A member and its star {one.similarity}. "
        f"These object clusters hold {percent(one.covered / size)} of all objects."
    )
    if len(own) > _MOST_CARDS:
        note += f" The {_MOST_CARDS} largest are shown."
    shown = [summarise_object_cluster(found, cluster.number) for cluster in own[:_MOST_CARDS]]
    cards = [_card(analysis, summary, summary.number == number) for summary in shown]
    title = f"{counted(len(own), 'object cluster')} by {listed(one.features)}"
    return html.Section(
        [
            html.Div([html.H2(title), html.P(note, className="note")]),
            html.Div(cards, className="cards"),
            *(_opened(analysis, found, cluster) for cluster in own if cluster.number == number),
        ],
        className="stack",
    )


def _card(analysis: Analysis, one: ObjectClusterSummary, is_open: bool) -> html.Div:
    parts = [card_heading(one.number - 1, one.title), html.P(one.size, className="profile-size")]
    if one.partly_met:
        parts += [
            html.P("Met by only some of the members", className="note"),
            share_list(one.partly_met),
        ]
    links = [
        html.A("Star and members", href=analysis.view.without().link(object_cluster=one.number)),
        rules_anchor(analysis, [one.number], "Its rules"),
    ]
    return html.Div(
        [*parts, *trait_list(one, 3), html.Div(links, className="row links")],
        className="card profile object-cluster open" if is_open else "card profile object-cluster",
    )


def _opened(analysis: Analysis, found: ObjectClusters, cluster: ObjectCluster) -> html.Section:
    one = summarise_object_cluster(found, cluster.number)
    words = f"The star of object cluster {one.number}. {one.satellites}"
    title = [
        html.Div(card_heading(one.number - 1, one.title), className="profile"),
        rules_anchor(analysis, [one.number], "See its rules", "button"),
    ]
    star_half = [
        html.H3("Star and satellites"),
        html.P(one.satellites, className="note"),
        graph("star", star(cluster), words),
    ]
    halves = [html.Div(star_half), html.Div([html.H3("Traits"), *trait_list(one)])]
    parts = [
        html.Div(title, className="title-row"),
        html.Div(halves, className="halves"),
        *_members(analysis.view, found, cluster),
    ]
    return html.Section(parts, className="panel", id="opened-object_cluster")


def _members(view: View, found: ObjectClusters, cluster: ObjectCluster) -> list[Any]:
    objects = found.described.table
    rows, pager = page_of(view, cluster.size, _MEMBERS_SHOWN)
    members = found.members(cluster.number)[rows]
    features = sorted(objects.features, key=lambda feature: feature.name not in cluster.features)
    columns = [("Row", [f"{row + 1:,}" for row in objects.rows[members]])]
    if ids := objects.ids:
        columns.append((ids.name, [ids.values[code] for code in ids.codes[members]]))
    columns += [(feature.name, feature.cells(members)) for feature in features[:_MEMBER_FEATURES]]
    headings, cells = zip(*columns, strict=True)
    return [html.H3("Members"), table(headings, zip(*cells, strict=True), "raw members"), pager]


def _overlaps(analysis: Analysis, found: ObjectClusters) -> html.Div:
    note = "Each cell shows how much of its row's object cluster is also in its column's."
    if len(found.clusters) > MOST_OVERLAPS:
        note += f" The first {MOST_OVERLAPS} are drawn."
    drawing = graph("overlaps", overlaps(found), "Heat map of the members that they share")

    def named(number: int) -> html.H3:
        return card_heading(number - 1, summarise_object_cluster(found, number).title)

    rows = [
        [
            html.Div(list(map(named, pair)), className="profile named"),
            f"{found.shared(pair):,}",
            rules_anchor(analysis, pair, "Rules"),
        ]
        for pair in found.pairs_by_affinity[:_PAIRS_SHOWN]
    ]
    about = (
        "Two object clusters of different views that share more than "
        f"{_smallest_share(analysis) * 100:g}% of all objects have rules of their own."
    )
    about += " Dots mark them in the map. These go together most:" if rows else " There are none."
    pairs = table(["Pair", "In both", "Open"], rows) if rows else None
    panels = [
        panel("Overlaps", note, drawing),
        panel(counted(len(found.pairs), "pair"), about, pairs),
    ]
    return html.Div(panels, className="halves")
