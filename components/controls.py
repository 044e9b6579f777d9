"""A control for any declared setting. Changing it changes the address, and nothing else."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import dash_mantine_components as dmc
from dash import MATCH, ClientsideFunction, Dash, Input, Output, State, dcc, html

from ..core.data.formulas.catalogue import MEASURES
from ..core.data.formulas.measure import Measure
from ..core.ground.settings import Setting
from ..core.pipeline import DATASET_SETTINGS, LABEL
from ..service.access.guests import FIXED, is_fixed_for_caller
from .display import POINTERS
from .view import DECLARED

_CHANGE_RESULTS = {"rules"}.union(*(step.settings.declared() for step in LABEL.lineage))


def leaving_snapshot(changed: Iterable[str]) -> dict[str, None]:
    """A change in how the rules are found leaves the saved ones behind."""
    return {} if FIXED.isdisjoint(changed) else {"snapshot": None}


def control(
    name: str, value: Any, *, also: Mapping[str, Any] | None = None, **looks: Any
) -> html.Div:
    """`value` is what is in effect; `looks` goes to `field`.

    A change also sets the values in `also`, unless the address has moved on from this page.
    A None there always removes its setting.
    """
    setting = DECLARED[name]
    scale = 100 if setting.is_share else 1
    is_fixed = is_fixed_for_caller(name)
    looks |= {"disabled": True} if is_fixed else {}
    if setting.kind is bool:
        kind, value = "switch", bool(value)
        widget = dmc.Switch(id={kind: name}, checked=value, label=setting.label, disabled=is_fixed)
    else:
        if setting.is_share and value is not None:
            value = float(f"{value * scale:.12g}")
        kind, value = "field", list(value) if setting.kind is tuple else value
        widget = field(setting, {kind: name}, value, **looks)
    also = {**(dict.fromkeys(POINTERS) if name in _CHANGE_RESULTS else {}), **(also or {})}
    also |= leaving_snapshot([name, *also])
    keep = sorted(DATASET_SETTINGS & {name, *also}) if name in DATASET_SETTINGS else None
    shown = {"name": name, "value": value, "scale": scale, "also": also, "keep": keep}
    memory = dcc.Store(id={kind: name, "part": "shown"}, data=shown)
    return html.Div([widget, memory], title=setting.help, id=f"control-{name}")


def file_control(name: str, dataset: str, file_name: str | None, without: str) -> html.Div:
    """Uploads a second file for a dataset, and puts its id in the address (upload.js)."""
    setting = DECLARED[name]
    assert setting.kind is Path
    if is_fixed_for_caller(name):
        return html.Div(file_name, className="note", id=f"control-{name}")
    data: dict[str, Any] = {"data-upload": name, "data-dataset": dataset}
    if name in DATASET_SETTINGS:
        data["data-keeps"] = ""
        without += f"&keep={name}"
    text = f"Replace {file_name}" if file_name else f"{setting.label}…"
    parts = [
        html.Button(text, className="button quiet", **data),
        html.A("Remove", href=without) if file_name else None,
        html.Div(className="upload-status", role="status"),
    ]
    return html.Div(parts, className="row", title=setting.help, id=f"control-{name}")


def conditions(name: str, value: Sequence[str]) -> html.Div:
    """A control for conditions on measures. Typing part of a measure's name suggests one."""
    examples = list(map(_example, MEASURES.values()))
    return control(name, value, suggestions=examples, placeholder="Such as lift>=2, then Enter")


def _example(measure: Measure) -> str:
    """A condition in the measure's range and units, to start from."""
    value = "10%" if "%" in measure.format else "2" if measure.range[1] in ("∞", "n") else "0.1"
    return f"{measure.label}{'<=' if measure.lower_is_better else '>='}{value}"


def field(
    setting: Setting,
    id: Any,
    value: Any,
    choices: Mapping[str, str] | None = None,
    suggestions: Sequence[str] = (),
    segmented: bool = False,
    slider: tuple[float, float, float] | None = None,  # from, to, step
    **props: Any,
) -> Any:
    data = [
        {"value": key, "label": text} for key, text in (choices or setting.choices or {}).items()
    ]
    props |= {"id": id, "value": value}
    if segmented:
        return dmc.SegmentedControl(data=data, color="indigo", **props)
    if slider:
        low, high, step = slider
        track = dmc.Slider(
            min=low, max=high, step=step, precision=3, thumbLabel=setting.label, mt=8, **props
        )
        return dmc.InputWrapper(track, label=f"{setting.label}: {value:g}")
    props.setdefault("label", setting.label)
    if setting.kind is tuple:
        props["comboboxProps"] = {"keepMounted": False}  # these lists are long, and slow to draw
        if data:
            return dmc.MultiSelect(data=data, searchable=True, **props)
        return dmc.TagsInput(data=list(suggestions), splitChars=[], limit=60, **props)
    if data or suggestions:
        return dmc.Select(
            data=data or suggestions, allowDeselect=False, clearable=not data, **props
        )
    props["value"] = "" if value is None else value
    if setting.kind is str:
        return dmc.TextInput(debounce=True, **props)
    if setting.is_share:
        # It waits for Enter: halfway to 0.5 comes 0, which is a far larger job.
        return dmc.NumberInput(
            suffix="%", min=0, max=100, hideControls=True, debounce=True, **props
        )
    if setting.bounds:
        props["min"], props["max"] = setting.bounds
    is_whole = setting.kind is int
    return dmc.NumberInput(
        step=1 if is_whole else 0.25, allowDecimal=not is_whole, debounce=400, **props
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
