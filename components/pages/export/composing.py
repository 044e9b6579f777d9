"""The panel in which the analyst composes the report."""

from dataclasses import replace
from typing import Any

from dash import html

from ....service.storage.picks import Pick
from ...analysis import Analysis
from ...controls import control
from ...picks import pick_editor, picked_view, picks
from ...report.contents import Exhibit, usual_title
from ...report.document import main_of
from ...report.viewed import viewed_report
from ...status import or_status
from ...widgets import panel
from .files import download_button, offer


def report_panel(analysis: Analysis) -> html.Section:
    view = analysis.view
    switches = ["with_details", "with_appendix"]
    if len(analysis.data):
        switches.append("with_transactions")
    fields = [
        control("title", view["title"], placeholder=usual_title(analysis)),
        *(control(name, view[name]) for name in switches),
    ]
    return panel(
        "Report",
        "One file to send on or print. It opens with one page for a busy reader, and has your "
        "names, stars and notes.",
        html.Div(fields, className="report-fields"),
        html.Div(or_status(analysis, _composed), className="stack composing"),
    )


def _composed(analysis: Analysis) -> list[Any]:
    report = viewed_report(analysis)
    # A download starts no job, and a switch can be set just before it.
    main_of(
        replace(report, settings=replace(report.settings, with_details=True, with_appendix=True))
    )
    entries = [
        _entry(analysis, *pair) for pair in zip(picks(analysis), report.exhibits, strict=True)
    ]
    hint = (
        "Choose “Add to report” on any theme, finding, driver, comparison or figure. It then "
        "follows the first page, with your line on it."
    )
    button = download_button(analysis, "report", "html", "Download the report", quiet=False)
    return [
        html.H3("After the first page") if entries else None,
        html.Ol(entries, className="composed") if entries else None,
        None if entries or analysis.store.read_only else html.P(hint, className="note"),
        offer(
            html.P("Getting your picks ready…", role="status") if analysis.is_waiting else button
        ),
    ]


def _entry(analysis: Analysis, pick: Pick, exhibit: Exhibit) -> html.Li:
    is_gone = exhibit.is_missing and not analysis.is_waiting
    about = [f"{pick.kind.capitalize()}.", exhibit.text if is_gone else "", *exhibit.narrowed_by]
    words = [
        html.A(exhibit.title, href=picked_view(analysis, pick).link()),
        html.P(" ".join(about), className="note"),
    ]
    return html.Li([html.Div(words), pick_editor(analysis, pick)])
