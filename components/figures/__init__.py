"""Figures are functions from results to plotly figures; `graph` puts one on a page."""

import plotly.graph_objects as go
from dash import ALL, ClientsideFunction, Dash, Input, dcc, html

_CONFIG = {"displayModeBar": False, "displaylogo": False, "showSendToCloud": False}


def graph(name: str, figure: go.Figure, description: str) -> html.Div:
    """A click on a point follows its `customdata`: an address, or a change such as `cluster=3`."""
    plot = dcc.Graph(
        id={"figure": name},
        figure=figure,
        config=_CONFIG,  # type: ignore[arg-type]  # Dash's type lacks showSendToCloud's default
        responsive=True,
        style={"height": figure.layout.height},
    )
    return html.Div(plot, id=f"figure-{name}", role="img", **{"aria-label": description})  # type: ignore[arg-type]


def register(app: Dash) -> None:
    app.clientside_callback(
        ClientsideFunction("atlas", "clicked"),
        Input({"figure": ALL}, "clickData"),
        prevent_initial_call=True,
    )
