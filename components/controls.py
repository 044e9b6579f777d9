"""A control for any declared setting. Changing it changes the address, and nothing else."""

from collections.abc import Mapping, Sequence
from typing import Any

import dash_mantine_components as dmc
from dash import MATCH, ClientsideFunction, Dash, Input, Output, State, dcc, html

from ..core.settings import Setting
from .view import DECLARED


def control(
    name: str,
    value: Any,
    *,
    also: Mapping[str, Any] | None = None,
    suggestions: Sequence[str] = (),
    segmented: bool = False,
    **props: Any,
) -> html.Div:
    """`value` is what is in effect. `also` is written to the address along with a change."""
    setting = DECLARED[name]
    scale = 100 if setting.is_share else 1
    if setting.is_share and value is not None:
        value = float(f"{value * scale:.12g}")
    if setting.kind is bool:
        field = dmc.Switch(id={"switch": name}, checked=bool(value), label=setting.label, **props)
    elif segmented:
        data = _choices(setting)
        field = dmc.SegmentedControl(
            id={"field": name}, value=value, data=data, color="indigo", **props
        )
    else:
        value = list(value or ()) if setting.kind is tuple else "" if value is None else value
        field = _field(setting, suggestions, id={"field": name}, value=value, **props)
    kind = "switch" if setting.kind is bool else "field"
    shown = {"name": name, "value": bool(value) if kind == "switch" else value, "scale": scale}
    memory = dcc.Store(id={kind: name, "part": "shown"}, data={**shown, "also": also or {}})
    return html.Div([field, memory], title=setting.help, id=f"control-{name}")


def _choices(setting: Setting) -> list[dict[str, str]]:
    return [{"value": value, "label": label} for value, label in (setting.choices or {}).items()]


def _field(setting: Setting, suggestions: Sequence[str], **props: Any) -> Any:
    props = {"label": setting.label, **props}
    if setting.choices and setting.kind is tuple:
        return dmc.MultiSelect(data=_choices(setting), **props)
    if setting.choices:
        value = props.pop("value") or None
        return dmc.Select(data=_choices(setting), value=value, allowDeselect=False, **props)
    if setting.kind is tuple:
        return dmc.TagsInput(data=list(suggestions), splitChars=[], limit=30, **props)
    if suggestions:
        return dmc.Select(data=list(suggestions), clearable=True, **props)
    if setting.kind is str:
        return dmc.TextInput(debounce=True, **props)
    if setting.is_share:
        # It waits for Enter: halfway to 0.5 comes 0, which is a far larger job.
        return dmc.NumberInput(
            suffix="%", min=0, max=100, hideControls=True, debounce=True, **props
        )
    low, high = setting.bounds or (None, None)
    is_whole = setting.kind is int
    step = 1 if is_whole else 0.25
    return dmc.NumberInput(
        min=low, max=high, step=step, allowDecimal=not is_whole, debounce=400, **props
    )


def register(app: Dash) -> None:
    for kind, prop in (("field", "value"), ("switch", "checked")):
        shown = {kind: MATCH, "part": "shown"}
        app.clientside_callback(
            ClientsideFunction("atlas", "changed"),
            Output(shown, "data"),
            Input({kind: MATCH}, prop),
            State(shown, "data"),
            prevent_initial_call=True,
        )


def commonest(data: Any, most: int) -> tuple[str, ...]:
    return data.names((-data.item_counts).argsort(kind="stable")[:most])
