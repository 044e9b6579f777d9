"""A command and a few lines of Python that give what a page shows."""

from dash import html

from ....core.export.recipes import as_command, as_python
from ....core.pipeline import CORRELATE, LABEL, SELECT
from ....core.pipeline.findings import FINDINGS
from ...analysis import Analysis
from ...controls import control
from ...widgets import panel
from ..library.versions import earlier_themes_link

_STEPS = {"mine": SELECT, "cluster": LABEL, "findings": FINDINGS, "measures": CORRELATE}


def recipes(analysis: Analysis) -> tuple[str, str]:
    view = analysis.view
    command = view["recipe"]
    if command == "measures":  # that page studies the rules before any filter
        analysis = Analysis(analysis.store, analysis.unfiltered_view())
    step, files = _STEPS[command], [name for name, _ in analysis.files]
    if analysis.store.datasets.get(view["dataset"]).is_sample:
        files[0] = str(analysis.files[0][1])
    options = analysis.recipe(step)
    return (
        as_command(command, step, files, options, analysis.as_themes),
        as_python(step, files, options),
    )


def recipes_panel(analysis: Analysis) -> html.Section:
    command, python = recipes(analysis)
    return panel(
        "Do it again without the dashboard",
        "These give the same result as the page. Run them in the folder that holds your files.",
        control("recipe", analysis.view["recipe"], segmented=True),
        html.Div([_code("command", command), _code("Python", python)], className="halves"),
        earlier_themes_link(analysis),
    )


def _code(kind: str, text: str) -> html.Div:
    """export.js copies it."""
    button = html.Button(f"Copy as {kind}", className="button quiet copy")
    parts = [button, html.Span(role="status", className="note"), html.Pre(text)]
    return html.Div(parts, className="recipe", id=f"recipe-{kind.lower()}")
