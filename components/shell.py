"""What is around every page."""

from typing import Any

import dash_mantine_components as dmc
from dash import dcc, html

from .status import warm_up_notice
from .widgets import icon

INDEX = """<!DOCTYPE html>
<html lang="en">
<head>{%metas%}<title>{%title%}</title>{%css%}
<link rel="icon" href="assets/icons/logo.svg"></head>
<body>{%app_entry%}{%config%}{%scripts%}{%renderer%}</body>
</html>"""

_THEME = {
    "primaryColor": "indigo",
    "primaryShade": {"light": 8, "dark": 7},
    "defaultRadius": "md",
    "fontFamily": "Inter, system-ui, -apple-system, 'Segoe UI', Roboto, sans-serif",
}


def layout() -> dmc.MantineProvider:
    brand = html.A(
        [html.Img(src="assets/icons/logo.svg", alt=""), "Rule Atlas"],
        className="brand",
        href="data",
    )
    toggle = dmc.ColorSchemeToggle(
        lightIcon=icon("moon"),
        darkIcon=icon("sun"),
        variant="default",
        size="lg",
        **{"aria-label": "Switch between light and dark"},
    )
    spoken: dict[str, Any] = {"aria-live": "assertive"}
    return dmc.MantineProvider(
        [
            dcc.Store(id="refresh"),  # a callback writes to it to have the page drawn again
            html.Header([brand, html.Div(id="navigation"), toggle], className="top"),
            html.Main(id="page"),
            warm_up_notice(),
            html.Div(id="connection", **spoken),  # written by navigation.js
        ],
        theme=_THEME,
        defaultColorScheme="auto",
    )
