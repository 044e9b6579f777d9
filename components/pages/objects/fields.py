"""Controls for one part of a repeated setting: a setting of one feature, or one view."""

from collections.abc import Mapping, Sequence
from typing import Any

from dash import MATCH, ClientsideFunction, Dash, Input, Output, State, dcc, html

from ....core.ground.settings import Setting
from ....core.objects.feature_settings import FeatureSettings, join_names
from ...controls import field
from ...display.objects import OWN_NAMES, leaving_population
from ...view import View


def stale(view: View) -> dict[str, None]:
    """What lapses when the features or views change, since the clusters are numbered afresh."""
    pointers = ("rules_of", "object_cluster", "first_row", "snapshot", *OWN_NAMES.values())
    return dict.fromkeys(pointers) | leaving_population(view.query)


def feature_field(
    view: View,
    feature: str,
    key: str,
    value: Any,
    also: Mapping[str, Any] | None = None,
    **looks: Any,
) -> html.Div:
    """With a change, the feature's settings in `also` are set too."""
    setting = FeatureSettings.declared()[key]
    scale = 100 if setting.is_share else 1
    value = list(value) if setting.kind is tuple else value * scale if setting.is_share else value
    part = {"feature": feature, "key": key, "scale": scale, "also": dict(also or {})}
    return _part(view, f"feature-{key}", setting, value, part, looks)


def view_field(
    view: View, views: Sequence[Sequence[str]], place: int, features: Sequence[str]
) -> html.Div:
    """The place after the last view adds one."""
    label = f"View {place + 1}" if place < len(views) else "Add a view"
    setting = Setting(tuple, (), label, "The features that objects are compared on.")
    # Names stand quoted where they must, so the browser only has to join them.
    choices = {join_names([name]): name for name in features}
    value = [join_names([name]) for name in views[place]] if place < len(views) else []
    part = {"views": list(map(join_names, views)), "place": place}
    return _part(view, f"view-{place}", setting, value, part, {"choices": choices})


def _part(
    view: View, name: str, setting: Setting, value: Any, part: dict[str, Any], looks: dict[str, Any]
) -> html.Div:
    shown = dcc.Store(
        id={"part": name, "is": "shown"}, data={"value": value, "stale": stale(view), **part}
    )
    widget = field(setting, {"part": name}, value, **looks)
    return html.Div([widget, shown], title=setting.help, id=f"control-{name}")


def register(app: Dash) -> None:
    shown = {"part": MATCH, "is": "shown"}
    app.clientside_callback(
        ClientsideFunction("objects", "changed"),
        Output(shown, "data"),
        Input({"part": MATCH}, "value"),
        State(shown, "data"),
        prevent_initial_call=True,
    )
