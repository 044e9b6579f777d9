"""The Library's small forms and lists. `actions` says what each form does."""

import time
from typing import Any

import dash_mantine_components as dmc
from dash import dcc, html

from ....service.storage.datasets import MAX_NAME
from ...view import View


def form_part(part: str, action: Any, target: Any) -> dict[str, Any]:
    return {"library": part, "does": action, "to": target}


def form(
    action: str, target: str, button: str, label: str = "", text: str = "", kind: str = "quiet"
) -> html.Div:
    """A button, after a text field if there is a label for one."""
    field = dmc.TextInput(
        id=form_part("text", action, target),
        label=label,
        value=text,
        inputProps={"maxLength": MAX_NAME},
        display=None if label else "none",
    )
    parts = [
        field,
        html.Button(button, id=form_part("button", action, target), className=f"button {kind}"),
        html.P(id=form_part("fault", action, target), role="alert"),
        dcc.Store(id=form_part("done", action, target)),
    ]
    return html.Div(parts, className="library-form")


def deletion(action: str, target: str, verb: str, consequence: str) -> html.Details:
    """It takes two clicks, with the consequence in between."""
    sure = form(action, target, f"{verb} for good", kind="danger")
    warning = html.P(f"{consequence} This cannot be undone.")
    return html.Details([html.Summary(f"{verb}…"), warning, sure], className="deletion")


def entry(view: View, key: str, title: html.A, facts: list[str], button: str, more: Any) -> html.Li:
    """A row of a list, with `more` under it once it is opened."""
    is_open = view["manage"] == key
    toggle = html.A(
        "Close" if is_open else button,
        href=view.without().link(manage=None if is_open else key),
        className="button quiet",
    )
    about = html.Div([title, html.P(" · ".join(filter(None, facts)), className="note")])
    opened = html.Div(more(), id="opened-manage") if is_open else None
    return html.Li([html.Div([about, toggle], className="entry"), opened])


def day(seconds: float) -> str:
    when = time.localtime(seconds)
    return f"{when.tm_mday} {time.strftime('%b %Y, %H:%M %Z', when)}"
