"""What is around every page."""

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
    return dmc.MantineProvider(
        [
            dcc.Store(id="address"),  # written by navigation.js
            dcc.Store(id="refresh"),
            dcc.Store(id="drawing"),
            html.Header([brand, html.Div(id="navigation"), toggle], className="top"),
            html.Main(id="page"),
            warm_up_notice(),
        ],
        theme=_THEME,
        defaultColorScheme="auto",
    )
