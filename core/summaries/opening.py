"""The figures and lines of a report's first page."""

from typing import NamedTuple

import numpy as np

from ..change_detection.change import period_text
from ..data.rules import Rules
from ..data.wording import noun_for
from ..finding_search.finding import Finding, lines_noun, percent
from ..ground.phrases import counted, listed
from .clusters import ClusteringSummary


class Weights(NamedTuple):
    """How large each cluster is, in the best terms that the data allows."""

    of_what: str  # follows "share of"
    shares: list[float]


def extent(rules: Rules) -> str:
    """How much data there is, and from when."""
    data = rules.data
    parts = [counted(rules.n, noun_for(data))]
    parts.append(
        counted(len(data.columns), "column")
        if data.layout == "table" and data.columns
        else counted(len(data.items), "item")
    )
    if data.customers and not data.is_tabular:
        parts.append(counted(np.count_nonzero(np.bincount(data.customers.codes)[1:]), "customer"))
    period = period_text(data.times.values) if data.times else ""
    return listed(parts) + (f", {period}." if period else ".")


def weights(summary: ClusteringSummary, rules: Rules) -> Weights:
    data, first = rules.data, summary[0]
    total = 0 if data.item_amounts is None else data.item_amounts.sum()
    if "own_value" in first.details and total > 0:
        return Weights("sales", [one.details["own_value"] / total for one in summary])
    if "line_share" in first.details:
        return Weights(lines_noun(data), [one.details["line_share"] for one in summary])
    if first.share is None:
        return Weights("rules", [one.size / len(rules) for one in summary])
    return Weights(f"{noun_for(data)}s", [one.share or 0 for one in summary])


def finding_in_short(finding: Finding) -> str:
    """What stands under a finding's title, where there is no room to name its items again."""
    return (
        f"{finding.n_ab:,} of {counted(finding.n_a, finding.noun)} "
        f"({percent(finding.n_ab / finding.n_a)})"
    )
