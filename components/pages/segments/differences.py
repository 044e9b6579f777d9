"""Lists of differences, each with a picture, a way onward and a place in the report."""

import json
from collections.abc import Iterable
from typing import Any

from dash import html

from ....core import Segments
from ....core.pipeline import CLUSTER, LABEL
from ....core.summaries.segments import DifferenceSection, DifferenceSummary
from ....service.storage.notes import Subject
from ...analysis import Analysis
from ...exhibits import add_to_report
from ...figures.findings import share_bars
from ...rule_panel.links import rule_anchor
from ...view import View
from ..clusters.facts import Facts
from ..statements import section, statement


def cluster_titles(analysis: Analysis) -> list[str]:
    """As on the Clusters page, with the analyst's own names."""
    facts = Facts(analysis, analysis.fetch(CLUSTER), analysis.fetch(LABEL))
    return list(map(facts.title, range(len(facts.clusters))))


def onward_link(view: View, cluster: int | None, item: str, group: str) -> html.A:
    if cluster is None:
        return html.A("See its rules", href=view.on("items").link(item=item, basket=None))
    return html.A(f"Open the {group}", href=view.on("clusters").link(cluster=cluster + 1))


def comparison_button(
    analysis: Analysis, about: list[Any], title: str, text: str, picture: Any = None
) -> html.Button | None:
    """`about` tells this comparison from others, in any version of the dataset."""
    subject = Subject(f"comparison {json.dumps(about)}", title, analysis.view.link())
    return add_to_report(analysis, "comparison", subject, text, picture)


def difference_sections(
    analysis: Analysis, found: Segments, sections: Iterable[DifferenceSection]
) -> list[Any]:
    def listing(part: DifferenceSection) -> Any:
        reach = max((max(one.difference.shares) for one in part.entries), default=1)
        entries = [_entry(analysis, found, one, reach) for one in part.entries]
        return section(analysis.view, part.title, part.note, entries, part.total)

    return list(map(listing, sections))


def _entry(analysis: Analysis, found: Segments, told: DifferenceSummary, reach: float) -> html.Li:
    one, view = told.difference, analysis.view
    if one.antecedent:
        onward = rule_anchor(view, one, "See the rule in all the data")
    else:
        onward = onward_link(view, one.cluster, "".join(one.consequent), found.group)
    bars = share_bars(found.labels, one.shares, reach, told.verdict)
    about = [found.names, one.antecedent, one.consequent, one.cluster]
    button = comparison_button(analysis, about, told.title, told.sentence, bars)
    return statement(told.title, told.sentence, [onward, button], bars)
