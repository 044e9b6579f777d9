"""The Data page: bring a file or pick a sample, and see what is in it."""

from typing import Any

from dash import html

from ....core import Transactions
from ....core.data.wording import noun_for
from ....core.figures.data import basket_sizes, item_frequencies
from ....core.pipeline import READ, REGROUP
from ....core.pipeline.imported import READ_RULES
from ....service.storage.datasets import MAX_UPLOAD_BYTES, SAMPLES, Dataset
from ...analysis import Analysis
from ...figures import graph
from ...importing import rules_figures, rules_file_panel
from ...scope import group_noun
from ...status import or_status
from ...widgets import button_link, figures_row, heading, icon, panel
from ..drivers import outcome_offer
from ..library.versions import versions_panel
from ..taxonomy import can_regroup, taxonomy_panel
from .ranges import ranges_panel
from .reading import question_panel, reading_panel
from .restating import restating_panel

_RECENT = 12


def draw(analysis: Analysis) -> list[Any]:
    if not analysis.view["dataset"]:
        lead = "Bring baskets or a table. Get the themes that beat chance, each with a label."
        return [
            html.Div(
                [heading("What goes with what?", lead), *_chooser(analysis)], className="welcome"
            )
        ]
    dataset = analysis.store.datasets.get(analysis.view["dataset"])
    onward = button_link(f"See the {group_noun(analysis)}s", analysis.view.on("clusters").link())
    shown = (_rules_file if analysis.rules_step is READ_RULES else _transactions)(analysis)
    data = analysis.peek(READ)
    offer = outcome_offer(analysis, data) if data is not None and data.columns else None
    return [
        html.Div([heading(dataset.name, dataset.about), offer, onward], className="title-row"),
        *shown,
        html.H2("Open other data"),
        *_chooser(analysis),
    ]


def _transactions(analysis: Analysis) -> list[Any]:
    overview, data = or_status(analysis, _key_figures), analysis.peek(READ)
    parts = [question_panel(analysis.view, data), overview, reading_panel(analysis, data)]
    parts.append(versions_panel(analysis))
    if data is not None:
        if data.columns:
            parts += [restating_panel(analysis), ranges_panel(analysis, data)]
        parts.append(taxonomy_panel(analysis) if can_regroup(analysis) else None)
        parts.append(None if data.columns else _charts(data))
    return parts


def _rules_file(analysis: Analysis) -> list[Any]:
    overview = or_status(analysis, lambda _: rules_figures(analysis.fetch(READ_RULES)))
    return [overview, rules_file_panel(analysis.view)]


def _key_figures(analysis: Analysis) -> html.Dl:
    data = analysis.fetch(REGROUP)
    spread = f"on average; at most {data.sizes.max():,}"
    noun = noun_for(data)
    return figures_row(
        (f"{noun.capitalize()}s", f"{len(data):,}", "that rules are counted in"),
        ("Items", f"{len(data.items):,}", "distinct products or values"),
        (f"Items per {noun}", f"{data.sizes.mean():.1f}", spread),
    )


def _charts(data: Transactions) -> html.Div:
    noun = noun_for(data)
    items = graph("items", item_frequencies(data), "Bar chart of the commonest items")
    sizes = graph("sizes", basket_sizes(data), f"Histogram of the number of items per {noun}")
    charts = [
        panel("Commonest items", "Hover over a bar for its count.", items),
        panel(f"Items per {noun}", "The largest hundredth share the last bar.", sizes),
    ]
    return html.Div(charts, className="halves")


def _chooser(analysis: Analysis) -> list[Any]:
    """upload.js drives the drop zone."""
    drop_zone = html.Button(
        [
            icon("upload"),
            html.B("Drop a file here, or click to choose one"),
            html.Span(
                "Baskets, order lines, one-hot columns or a table, as CSV, Excel, Parquet or JSON. "
                f"Up to {MAX_UPLOAD_BYTES >> 30} GB. It stays on this server.",
                className="note",
            ),
        ],
        id="drop-zone",
        **{"data-limit": MAX_UPLOAD_BYTES},  # type: ignore[arg-type]
    )
    uploaded = analysis.store.datasets.uploaded()[:_RECENT]
    return [
        drop_zone,
        html.Div(id="upload-status", className="upload-status", role="status"),
        _shelf(analysis, "Or try a sample", list(SAMPLES)),
        _shelf(analysis, "Uploaded before", uploaded) if uploaded else None,
    ]


def _shelf(analysis: Analysis, title: str, datasets: list[Dataset]) -> html.Section:
    cards = [
        html.A(
            [html.B(dataset.name), html.Span(dataset.about, className="note")],
            href=analysis.store.library.opening(dataset.id),
            className="card",
        )
        for dataset in datasets
    ]
    return html.Section([html.H2(title), html.Div(cards, className="shelf")])
