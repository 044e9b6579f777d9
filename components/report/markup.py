"""Dash's HTML components as text, so that a report is made of the same pieces as a page."""

import re
from html import escape
from typing import Any, TypeAlias

import plotly.graph_objects as go
from dash import html
from dash.development.base_component import Component
from plotly.io.json import to_json_plotly

FIGURE_WIDTH = 680  # pixels, as in report.css; it fits A4 and Letter
PHONE_WIDTH = 350

Figure: TypeAlias = go.Figure | dict[str, Any]


def markup(node: Any) -> str:
    """All text is escaped."""
    if isinstance(node, list | tuple):
        return "".join(map(markup, node))
    if not isinstance(node, Component):
        return "" if node is None else escape(str(node))
    props = dict(node.to_plotly_json()["props"])
    tag, inside = type(node).__name__.lower(), markup(props.pop("children", None))
    attributes = "".join(_attribute(*prop) for prop in props.items() if prop[1] is not None)
    return f"<{tag}{attributes}>{inside}</{tag}>"


def _attribute(name: str, value: Any) -> str:
    if name == "style":
        value = ";".join(f"{re.sub('(?=[A-Z])', '-', key).lower()}:{x}" for key, x in value.items())
    elif name in ("data-figure", "data-narrow"):
        value = to_json_plotly(value)
    return f' {"class" if name == "className" else name.lower()}="{escape(str(value))}"'


def plot(
    figure: Figure, description: str, caption: str, narrow: Figure | None = None
) -> html.Figure:
    """report.js draws it, and on a phone draws `narrow` instead if there is one."""
    drawn: dict[str, Any] = {
        "data-figure": figure,
        "data-narrow": narrow,
        "data-width": FIGURE_WIDTH,
        "aria-label": description,
    }
    unscripted = html.Noscript("Open this file in a web browser to see the figure.")
    return html.Figure([html.Div(unscripted, role="img", **drawn), html.Figcaption(caption)])


def section(key: str, title: str, lead: Any, *children: Any) -> html.Section:
    opening = html.Header([html.H2(title), html.P(lead)])
    return html.Section([opening, *children], id=key)
