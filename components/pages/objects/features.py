"""Step 1: each feature's distribution with its value clusters, and the settings of one."""

from functools import partial
from typing import Any

import numpy as np
from dash import html

from ....core import AtlasError
from ....core.figures.objects import distribution, shown_clusters, value_clusters
from ....core.figures.style import cluster_colour
from ....core.ground.phrases import counted
from ....core.objects.feature_settings import CRITERIA, METHODS, SPLITS, FeatureSettings
from ....core.objects.ranges import CALENDAR_SPLITS
from ....core.objects.table import Feature, ObjectTable
from ....core.objects.values import (
    METHODS_FOR,
    Descriptions,
    ValueClusters,
    ValueSettings,
    criteria_for,
    given_settings,
    settings_of,
)
from ....core.pipeline.objects import VALUES
from ...analysis import Analysis
from ...controls import file_control
from ...figures import graph
from ...status import or_status
from ...view import View
from ...widgets import button_link, notices
from .fields import feature_field, stale

SETTINGS_FILE = "features.toml"
_NAMES_ON_CARD = 4
_EXAMPLES = {
    "cuts": "A value, then Enter",
    "shapes": "short: 0, 0, 60, 120",
    "groups": "name: a value, another",
    "all_of": "name: a member, another",
    "taxonomy": "parent: a child, another",
}


def draw(analysis: Analysis, table: ObjectTable) -> list[Any]:
    view, names = analysis.view, [feature.name for feature in table.features]
    usual = next((at for at, feature in enumerate(table.features) if feature.kind == "number"), 0)
    index = names.index(view["open_feature"]) if view["open_feature"] in names else usual
    chart = or_status(analysis, partial(_chart, index=index))
    described: Descriptions | None = analysis.peek(VALUES)
    feature = table.features[index]
    settings = (
        _settings(analysis, table, index) if described is None else described.settings[feature.name]
    )
    is_guest = analysis.store.read_only
    editor = None if is_guest else html.Div(_editor(view, feature, settings), className="stack")
    opened = html.Section(
        [html.Div([html.H2(feature.name), chart]), editor],
        className="panel feature",
        id="opened-open_feature",
    )
    cards = [
        _card(view, one, described.values[at] if described else None, at == index)
        for at, one in enumerate(table.features)
    ]
    return [
        None if is_guest else _actions(analysis, is_ready=described is not None),
        opened,
        html.Div(cards, className="feature-cards"),
        notices([*table.notices, *(described.notices if described else ())]),
    ]


def _settings(analysis: Analysis, table: ObjectTable, index: int) -> FeatureSettings:
    """What the address asks for, so that a setting which failed can be put right."""
    view, feature = analysis.view, table.features[index]
    try:
        file = view["features"] and str(analysis.store.datasets.get(view["features"]).path)
        return settings_of(
            feature, given_settings(table, ValueSettings(file, view["feature"]))[index]
        )
    except AtlasError:  # the chart's place says why
        return settings_of(feature, {})


def _actions(analysis: Analysis, is_ready: bool) -> html.Div:
    view = analysis.view
    try:
        name = view["features"] and analysis.store.datasets.get(view["features"]).name
    except AtlasError:
        name = "the lost file"
    save = html.A(
        "Save settings",
        href=view.on(SETTINGS_FILE).link(),
        download=SETTINGS_FILE,
        className="button quiet",
    )
    parts = [
        html.P("Similar values are taken together. Pick any feature below to see or change how."),
        html.A("Undo my changes", href=view.link(feature=None, **stale(view)))
        if view["feature"]
        else None,
        file_control("features", view["dataset"], name, view.link(features=None, **stale(view))),
        save if is_ready else None,
        button_link("Next: object clusters", view.link(stage="clusters")),
    ]
    return html.Div(parts, className="row actions")


def _chart(analysis: Analysis, index: int) -> Any:
    described: Descriptions = analysis.fetch(VALUES)
    feature, values = described.table.features[index], described.values[index]
    if not values.names:
        return html.P("It takes no part in object clusters or rules.", className="note")
    shown = shown_clusters(feature, values)
    description = (
        f"The value clusters of {feature.name}: {'; '.join(values.names[at] for at in shown)}"
    )
    return html.Div(
        [
            html.P(_about(feature, values, len(shown)), className="note"),
            graph("value-clusters", value_clusters(feature, values), description),
        ]
    )


def _about(feature: Feature, values: ValueClusters, drawn: int) -> str:
    if feature.kind == "flag":
        return f"A flag that is present in {counted(feature.counts[0], 'object')}."
    note = f"A {feature.kind} with {counted(feature.size, 'different value')}, in "
    note += counted(len(values.names), "value cluster")
    if drawn < len(values.names):
        note += f", of which the {drawn} largest are drawn"
    if missing := feature.counts[-1]:
        note += f". It is missing in {counted(missing, 'object')}"
    if values.counts.sum() > len(feature.codes):
        note += ". An object can be in several clusters"
    return f"{note}."


def _editor(view: View, feature: Feature, settings: FeatureSettings) -> list[Any]:
    def control(key: str, also: dict[str, Any] | None = None, **looks: Any) -> html.Div:
        if key in _EXAMPLES:
            looks["placeholder"] = _EXAMPLES[key]
        return feature_field(view, feature.name, key, getattr(settings, key), also, **looks)

    def only(choices: dict[str, str], keys: Any) -> dict[str, str]:
        return {key: choices[key] for key in keys}

    methods = only(METHODS, [*METHODS_FOR[feature.kind], "ignore"])
    fields = [control("method", {"split": "", "cuts": ""}, choices=methods)]
    if settings.method == "ignore":
        return fields
    # A method's own setting keeps the method, which a default might otherwise change.
    own = {"method": settings.method}
    hours = " (hours)" if feature.kind == "time" else ""
    keys = _keys_of_method(feature, settings)
    for key in keys:
        if key == "split":
            splits = [k for k in SPLITS if feature.kind == "time" or k not in CALENDAR_SPLITS]
            looks = {"choices": only(SPLITS, splits), "placeholder": SPLITS["quantiles"]}
            looks |= {"placeholder": "My cut points"} if settings.cuts else {}
            fields.append(control(key, own | {"cuts": ""}, **looks))
        elif key == "radius":
            fields.append(control(key, own, label=f"Radius{hours}", placeholder="Follows the data"))
        else:
            fields.append(control(key, own | {"split": settings.split or ""}))
    fields.append(control("criterion", own, choices=only(CRITERIA, criteria_for(feature))))
    if settings.criterion == "near":
        fields.append(control("epsilon", label=f"Greatest distance{hours}"))
    more = {"is-a": ["taxonomy"], "fuzzy": ["shapes", "membership"]}.get(settings.criterion, [])
    fields += [control(key) for key in more if key not in keys]
    last = [control("missing")] if feature.counts[-1] else []
    return [*fields, html.Div([*last, control("weight")], className="pair")]


def _keys_of_method(feature: Feature, settings: FeatureSettings) -> list[str]:
    is_set = feature.kind == "set"
    match settings.method:
        case "star":
            return ["jaccard" if is_set else "radius"]
        case "intervals" if settings.split in CALENDAR_SPLITS:
            return ["split", "cuts"] if settings.split == "hour" else ["split"]
        case "intervals":
            return ["split", "cuts"] if settings.cuts else ["split", "bins", "cuts"]
        case "fuzzy":
            return ["shapes", "membership"] if settings.shapes else ["bins", "shapes", "membership"]
        case "groups":
            return ["groups", "all_of"] if is_set else ["groups"]
        case "taxonomy":
            return ["taxonomy"]
    return []


def _card(view: View, feature: Feature, values: ValueClusters | None, is_open: bool) -> html.A:
    parts: list[Any] = [html.B(feature.name)]
    if values and values.names:
        names = [values.names[at] for at in shown_clusters(feature, values)[:_NAMES_ON_CARD]]
        rest = len(values.names) - len(names)
        more = [f"+{rest:,}"] if rest else []
        parts += [
            _thumbnail(feature, values),
            html.Span(" · ".join(names + more), className="note"),
        ]
    elif values:
        parts.append(html.Span("Left out", className="note"))
    link = view.link(open_feature=feature.name)
    return html.A(parts, href=link, className="card open" if is_open else "card")


def _thumbnail(feature: Feature, values: ValueClusters) -> html.Div:
    """The chart in small, in CSS: a plot for each of a hundred features would be slow."""
    drawn, shown = distribution(values, feature), shown_clusters(feature, values)
    if drawn is None:
        slots, counts = max(len(shown), 6), values.counts[shown]
        spans = (np.arange(len(shown))[:, None] + np.array([0.06, 0.94])) / slots
        heights, outline = counts / counts.max(), None
    else:
        spans, heights = np.nan_to_num(drawn.spans), np.ones(len(shown))
        tops, edges = (
            1 - drawn.counts / drawn.counts.max(),
            np.linspace(0, 1, len(drawn.counts) + 1),
        )
        corners = (
            f"{a:.1%} {y:.0%}, {b:.1%} {y:.0%}"
            for a, b, y in zip(edges, edges[1:], tops, strict=False)
        )
        outline = html.B(style={"clipPath": f"polygon(0 100%, {', '.join(corners)}, 100% 100%)"})
    blocks = [
        html.I(
            style={
                "left": f"{start:.1%}",
                "width": f"{stop - start:.1%}",
                "height": f"{height:.0%}",
                "background": cluster_colour(at),
            }
        )
        for at, ((start, stop), height) in enumerate(zip(spans, heights, strict=True))
    ]
    return html.Div(
        [*blocks, outline], className="thumbnail" if drawn is None else "thumbnail ranges"
    )
