"""Putting a figure of `core.figures` on a page."""

from typing import Any

from dash import ALL, ClientsideFunction, Dash, Input, dcc, html

from ...core.figures.style import Sketch
from ..exhibits import add_figure

_CONFIG = {"displayModeBar": False, "displaylogo": False, "showSendToCloud": False}


def graph(name: str, figure: Sketch, description: str) -> html.Div:
    """A click on a point follows its `customdata`: an address, or a change such as `cluster=3`."""
    plot = dcc.Graph(
        id={"figure": name},
        figure=figure,
        config=_CONFIG,  # type: ignore[arg-type]  # Dash's type lacks showSendToCloud's default
        responsive=True,
        style={"height": figure["layout"]["height"]},
    )
    label: dict[str, Any] = {"aria-label": description}
    images = [_image_button(name, ending, description) for ending in ("png", "svg")]
    parts = [
        html.Div(plot, id=f"figure-{name}", role="img", **label),
        html.Div([add_figure(name, figure, description), *images], className="figure-images"),
    ]
    return html.Div(parts, className="figure")


def _image_button(name: str, ending: str, description: str) -> html.Button:
    """export.js makes the image."""
    data: dict[str, Any] = {"data-image": ending, "data-name": name}
    hint = f"Download as {ending.upper()}: {description}"
    return html.Button(ending.upper(), className="button quiet", title=hint, **data)


def register(app: Dash) -> None:
    app.clientside_callback(
        ClientsideFunction("atlas", "clicked"),
        Input({"figure": ALL}, "clickData"),
        prevent_initial_call=True,
    )
