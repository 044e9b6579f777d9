"""The Findings page: the few rules that beat chance, as sentences."""

from typing import Any

from dash import Dash, html

from ....core import Findings
from ....core.findings.finding import Finding, FindingList
from ....core.findings.homes import home_cluster
from ....core.findings.search import MIN_COUNT
from ....core.pipeline.findings import FINDINGS
from ....service.store import Store
from ...analysis import Analysis
from ...figures.findings import observed_and_expected
from ...rule_panel.links import rule_anchor
from ...statements import ClusterLinks, item_picker, section, statement
from ...status import or_status
from ...widgets import button_link, empty_state, heading

_SUBSTITUTES = (
    "Common items that share a basket less often than chance would have it. One may stand in for "
    "the other, or they may suit different customers or seasons."
)
_DEPENDENCIES = (
    "These hold in 99% of rows or more. Many hold by definition, so they are listed apart."
)


def draw(analysis: Analysis) -> list[Any]:
    results = or_status(analysis, _results)
    found: Findings | None = analysis.peek(FINDINGS)
    about = found.about if found else analysis.view["about"]
    title = f"What marks {about}" if about else "Findings"
    picker = item_picker(analysis, "about", about, MIN_COUNT, label="Ask what marks one item")
    return [
        html.Div([heading(title), picker], className="title-row with-picker"),
        html.Div(results, className="stack"),
    ]


def _results(analysis: Analysis) -> list[Any]:
    view, found = analysis.view, analysis.fetch(FINDINGS)
    links = ClusterLinks.of(analysis)

    def card(finding: Finding) -> html.Li:
        is_together = links is not None and finding.ratio > 1
        home = home_cluster(links.clusters, finding) if links and is_together else None
        onward = [
            rule_anchor(view, finding, "See the evidence"),
            links.to(home) if links and home is not None else None,
        ]
        return statement(finding.title, finding.sentence, onward, observed_and_expected(finding))

    def cards(title: str, note: str, listed: FindingList) -> Any:
        return section(view, title, note, list(map(card, listed[: view["listed"]])), len(listed))

    if len(found.together) or len(found.dependencies):
        lead = html.P(f"{found.summary} None of this shows that one thing causes another.")
    else:
        anyway = button_link("See the rules anyway", view.on("rules").link(rules="all"), quiet=True)
        lead = empty_state("No findings", found.summary, anyway)
    return [
        lead,
        cards(
            "Go together", "The strongest first, with a preference for new items.", found.together
        ),
        cards("Possible substitutes", _SUBSTITUTES, found.substitutes),
        cards("Near-certain dependencies", _DEPENDENCIES, found.dependencies),
    ]


def register(app: Dash, store: Store) -> None:
    """The page has no callbacks."""
