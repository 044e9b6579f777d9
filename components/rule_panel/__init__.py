"""One rule and its evidence, over whichever page opened it."""

from contextlib import suppress
from typing import Any

from dash import html

from ...core import AtlasError, Rules
from ...core.data.rules import Rule
from ...core.data.wording import items_words
from ...core.evidence.named import named_rule
from ...core.evidence.verdict import avoidance_title
from ..analysis import Analysis
from ..display.evidence import PANEL
from ..notes import rule_notes
from ..status import or_status
from ..view import DECLARED, View
from ..widgets import chips, notices
from .measures import all_measures
from .summary import summary
from .transactions import transactions

_PARTS = {
    "summary": summary,
    "supporting": transactions,
    "contradicting": transactions,
    "measures": all_measures,
}


def draw(analysis: Analysis) -> Any:
    view = analysis.view
    if not (view["when"] or view["then"]):
        return None
    close = html.A("Close", href=view.link(**dict.fromkeys(PANEL)), className="button quiet close")
    evidence = or_status(analysis, _evidence)
    return html.Section(
        [
            html.Header([_sides(analysis), close]),
            html.Div(evidence, className="stack"),
        ],
        id="opened-when",
        className="rule-panel",
        role="dialog",
        **dict[str, Any]({"aria-label": "The evidence for a rule"}),
    )


def _sides(analysis: Analysis) -> html.Div:
    """As the address spells them, until the data is there to put them in words."""
    left, right, link = analysis.view["when"], analysis.view["then"], "then"
    with suppress(AtlasError):
        if (rules := analysis.peek(analysis.rules_step)) is not None:
            link = "then seldom" if avoidance_title(named_rule(rules, left, right)) else link
            left, right = items_words(rules.data, left), items_words(rules.data, right)
    parts = [html.Span("If"), chips(left), html.Span(link), chips(right)]
    return html.Div(parts, className="sides")


def _evidence(analysis: Analysis) -> Any:
    view = analysis.view
    rules: Rules = analysis.fetch(analysis.rules_step)
    try:
        opened = named_rule(rules, view["when"], view["then"])
    except AtlasError as error:
        return notices([str(error)], kind="warning")
    part = or_status(analysis, lambda _: _PARTS[view["evidence"]](analysis, rules, opened))
    return [
        _tabs(view, opened[0]),
        html.Div(part, className="stack part"),
        rule_notes(analysis, opened[0], avoidance_title(opened)),
    ]


def _tabs(view: View, rule: Rule) -> html.Div:
    counts = {"supporting": f" ({rule.n_ab:,})", "contradicting": f" ({rule.n_a - rule.n_ab:,})"}
    links = [
        html.A(
            title + counts.get(key, ""),
            href=view.link(evidence=key, leaf=None),
            **dict[str, Any]({"aria-current": str(key == view["evidence"]).lower()}),
        )
        for key, title in (DECLARED["evidence"].choices or {}).items()
    ]
    return html.Div(links, className="tabs")
