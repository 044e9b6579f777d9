"""What really differs between two countries, stores or periods."""

from typing import Any

from dash import html

from ....core import InputError
from ....core.pipeline.findings import SEGMENTS
from ....core.segment_comparison.splits import Split, split_by, splits
from ....core.summaries.segments import segment_headlines, segment_notes, segment_sections
from ...analysis import Analysis
from ...controls import control
from ...headlines import headline_list
from ...status import or_status
from ...widgets import button_link, empty_state
from .differences import cluster_titles, comparison_button, difference_sections


def draw(analysis: Analysis) -> Any:
    view = analysis.view
    try:
        split = split_by(analysis.data, view["by"])
    except InputError as error:
        check = button_link("See how the file was read", view.on("data").link(), quiet=True)
        return empty_state(
            "Nothing to compare", str(error), None if analysis.store.read_only else check
        )
    names = {name: name for name in splits(analysis.data)}
    pinned = {"by": split.name}
    controls = [
        control("by", split.name, choices=names, also={"segment": None, "versus": None}),
        _picker("segment", view["segment"] or next(iter(split.offered)), split, also=pinned),
        _picker("versus", view["versus"], split, also=pinned),
    ]
    return [
        html.Div(controls, className="pickers three"),
        html.Div(or_status(analysis, _results), className="stack"),
    ]


def _picker(name: str, value: str, split: Split, **looks: Any) -> html.Div:
    choices = {value: f"{split.title(value)} ({size:,})" for value, size in split.offered.items()}
    choices = ({"": "All the rest"} if name == "versus" else {}) | choices
    choices.setdefault(value, split.title(value))
    return control(name, value, choices=choices, searchable=True, **looks)


def _results(analysis: Analysis) -> list[Any]:
    found, titles = analysis.fetch(SEGMENTS), cluster_titles(analysis)
    title, in_short = (
        " against ".join(found.labels),
        headline_list(segment_headlines(found, titles)),
    )
    lead = [
        html.P(found.summary),
        in_short,
        html.P(" ".join(segment_notes(found)), className="note"),
        comparison_button(
            analysis, [found.names], title[0].upper() + title[1:], found.summary, in_short
        ),
    ]
    sections = segment_sections(found, analysis.view["listed"], titles)
    return [
        html.Div(lead, className="panel in-short", role="status"),
        *difference_sections(analysis, found, sections),
    ]
