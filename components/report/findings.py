"""The report's findings, each a sentence and a picture."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from dash import html

from ...core.data.lookup import item_codes
from ...core.evidence.witnesses import described
from ...core.finding_search.finding import Finding
from ...core.ground.phrases import counted
from ...core.saving.identity import Sides
from ...core.summaries.findings import FindingSummary, finding_sections
from ..figures.findings import finding_picture, finding_remarks
from ..notes import RuleRemark
from .clusters import cluster_link, remark
from .contents import Report
from .markup import section

_MOST_FINDINGS, _MOST_OTHERS = 8, 3
_MOST_OF_KIND = {"season": 2, "place": 1, "customers": 1, "doubtful": 0}
_EXAMPLES, _MOST_ITEMS = 3, 8


def findings_sections(report: Report) -> list[html.Section]:
    found, nouns = report.findings, f"{report.noun}s"
    if found is None:
        why = "Testing against chance needs the transactions, and these rules came without them."
        return [section("findings", "What goes together", why)]
    caution = html.P(
        f"Each pair of bars sets the {nouns} that were seen against those that chance would give; "
        "the thin line is the range that the true figure very likely lies in. "
        "That two items go together does not show that one leads to the other.",
        className="note",
    )
    main, *others = finding_sections(found, _MOST_FINDINGS, report.clusters, _MOST_OTHERS).values()
    entries = [finding_entries(report, main.entries), caution] if main.total else []
    sections = [section("findings", "What goes together", found.summary, *entries)]
    for kind in others:
        shown, lead = kind.entries[: _MOST_OF_KIND.get(kind.key)], kind.note
        if kind.total > len(shown):
            lead += f" Shown: {len(shown)} of {kind.total:,}."
        if shown:
            sections.append(section(kind.key, kind.title, lead, finding_entries(report, shown)))
    return sections


def finding_entries(report: Report, findings: Iterable[FindingSummary]) -> html.Ol:
    return html.Ol([_entry(report, one) for one in findings], className="entries")


def _entry(report: Report, one: FindingSummary) -> html.Li:
    finding = one.finding
    link = None if one.cluster is None else cluster_link(report, one.cluster)
    is_starred, note = report.rule_remarks.get(Sides(*finding[:2]), RuleRemark())
    title = html.H3(f"★ {one.title}" if is_starred else one.title)
    words = [title, html.P(finding.sentence), *finding_remarks(one), remark(note), link]
    parts: list[Any] = [html.Div(words), finding_picture(one)]
    if report.settings.with_transactions and finding.ratio > 1:
        parts.append(_examples(report, finding))
    return html.Li(parts)


def _examples(report: Report, finding: Finding) -> html.Ul:
    """The smallest, since they are the easiest to read."""
    data, own = report.data, finding.antecedent + finding.consequent
    rows = np.flatnonzero(data.holding(np.array(item_codes(data, own))))
    smallest = rows[np.argsort(data.sizes[rows], kind="stable")[:_EXAMPLES]]
    lines = []
    for facts, items in described(data, smallest):
        others = [item for item in items if item not in own]
        rest = "".join(f", {item}" for item in others[:_MOST_ITEMS])
        if hidden := others[_MOST_ITEMS:]:
            rest += f" and {counted(len(hidden), 'more item')}"
        # The first fact is its id. The others may name a customer.
        column, value = next(iter(facts.items()))
        lines.append(html.Li([f"{column} {value}: ", html.B(", ".join(own)), rest]))
    return html.Ul(lines, className="examples")
