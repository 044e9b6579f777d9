"""The report's findings, each a sentence and a picture."""

from typing import Any

import numpy as np
from dash import html

from ...core.data.lookup import item_codes
from ...core.evidence.witnesses import described
from ...core.finding_search.finding import Finding, FindingList
from ...core.finding_search.related_cluster import containing_cluster, nearest_cluster
from ...core.ground.phrases import counted
from ..figures.findings import observed_and_expected
from .clusters import cluster_link
from .markup import section
from .material import Material

_MOST_FINDINGS, _MOST_OTHERS = 8, 4
_EXAMPLES, _MOST_ITEMS = 3, 8


def findings_sections(material: Material) -> list[html.Section]:
    found, nouns = material.findings, f"{material.noun}s"
    if found is None:
        why = "Testing against chance needs the transactions, and these rules came without them."
        return [section("findings", "What goes together", why)]
    lead = found.summary
    if len(found.together) > _MOST_FINDINGS:
        lead += f" These {_MOST_FINDINGS} are the clearest."
    caution = html.P(
        f"Each pair of bars sets the {nouns} that were seen against those that chance would give; "
        "the thin line is the range that the true figure very likely lies in. "
        "That two items go together does not show that one leads to the other.",
        className="note",
    )
    main = [_entries(material, found.together[:_MOST_FINDINGS]), caution]
    sections = [section("findings", "What goes together", lead, *main * bool(len(found.together)))]
    others = {
        "substitutes": (
            "What is seldom together",
            "Common items that avoid each other. One may stand in for the other.",
            found.substitutes,
        ),
        "dependencies": (
            "What nearly always holds",
            "Such rules often follow from how the data was recorded.",
            found.dependencies,
        ),
    }
    for key, (title, text, entries) in others.items():
        if len(entries) > _MOST_OTHERS:
            text += f" These are the first {_MOST_OTHERS} of {len(entries):,}."
        if len(entries):
            sections.append(section(key, title, text, _entries(material, entries[:_MOST_OTHERS])))
    return sections


def _entries(material: Material, findings: FindingList) -> html.Ol:
    return html.Ol([_entry(material, finding) for finding in findings], className="entries")


def _entry(material: Material, finding: Finding) -> html.Li:
    is_together = finding.ratio > 1
    words = [
        html.H3(finding.title),
        html.P(finding.sentence),
        _home(material, finding) if is_together else None,
    ]
    parts: list[Any] = [html.Div(words), observed_and_expected(finding)]
    if material.settings.with_transactions and is_together:
        parts.append(_examples(material, finding))
    return html.Li(parts)


def _home(material: Material, finding: Finding) -> Any:
    if (home := containing_cluster(material.clusters, finding)) is not None:
        return cluster_link(material, home)
    if nearest := nearest_cluster(material.clusters, finding):
        words = nearest.words.replace("cluster", material.group)
        return html.Div([words, cluster_link(material, nearest.cluster)], className="note")
    return None


def _examples(material: Material, finding: Finding) -> html.Ul:
    """The smallest, since they are the easiest to read."""
    data, own = material.data, finding.antecedent + finding.consequent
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
