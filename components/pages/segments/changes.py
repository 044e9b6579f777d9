"""What changed in the new transactions, and whether what the analyst relies on still holds."""

from typing import Any

from dash import html

from ....core.change_detection.change import Changes
from ....core.pipeline.changes import CHANGES
from ....core.summaries.changes import (
    change_headlines,
    change_sections,
    recheck_note,
    recheck_summaries,
)
from ...analysis import Analysis
from ...controls import control
from ...headlines import headline_list, recheck_list
from ...notes import marked_rules
from ...report.viewed import earlier_files
from ...status import or_status
from ...widgets import panel
from .differences import cluster_titles, comparison_button, difference_sections

_LISTED_AT_FIRST = 3  # of each kind, since there are eight


def draw(analysis: Analysis) -> list[Any]:
    usual = "The newer data" if earlier_files(analysis) else "The last four weeks"
    since = control("since", analysis.view["since"], placeholder=f"{usual}, or such as 2011-11")
    return [
        html.Div(since, className="pickers three") if analysis.data.times else None,
        html.Div(or_status(analysis, _results), className="stack"),
    ]


def _results(analysis: Analysis) -> list[Any]:
    found: Changes = analysis.fetch(CHANGES, earlier_files=earlier_files(analysis))
    titles = cluster_titles(analysis)
    in_short = headline_list(change_headlines(found, titles))
    button = comparison_button(analysis, ["changes"], "What changed", found.summary, in_short)
    most = analysis.view["listed"] if "listed" in analysis.view.query else _LISTED_AT_FIRST
    sections = change_sections(found, most, titles)
    return [
        html.Div(
            [html.P(found.summary), in_short, button], className="panel in-short", role="status"
        ),
        _rechecks(analysis, found),
        *difference_sections(analysis, found.compared, sections),
    ]


def _rechecks(analysis: Analysis, found: Changes) -> Any:
    starred = [sides for sides, remark in marked_rules(analysis).items() if remark.is_starred]
    if not (checked := recheck_summaries(found, starred)):
        hint = "Star a finding or a rule, and this page says whether it still holds."
        return None if analysis.store.read_only else html.P(hint, className="note")
    return panel("Does it still hold?", recheck_note(found), recheck_list(checked))
