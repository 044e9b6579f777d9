"""Findings as a reader is told them: in sections, each finding with the theme that it links to."""

from dataclasses import dataclass

import numpy as np

from ..clustering.clusters import Clusters
from ..data.lookup import item_codes
from ..finding_search.finding import Finding, FindingList, noun_for, percent
from ..finding_search.search import Findings
from ..ground.phrases import counted


@dataclass(frozen=True)
class FindingSummary:
    finding: Finding  # its title, sentence and figures
    cluster: int | None  # the theme or cluster that agrees with it


@dataclass(frozen=True)
class FindingSection:
    key: str  # as in the command's JSON
    title: str
    note: str
    entries: tuple[FindingSummary, ...]  # the first few
    total: int


def finding_sections(
    found: Findings, most: int, clusters: Clusters | None = None
) -> dict[str, FindingSection]:
    """Each kind of finding by its key, in the order of reading, with at most `most` entries."""
    kinds = {
        "findings": ("Go together", _order_note(found, most), found.together),
        "substitutes": (
            "Possible substitutes",
            "Common items that avoid each other. One may stand in for the other.",
            found.substitutes,
        ),
        "dependencies": (
            "Near-certain dependencies",
            "These hold in 99% of rows or more. Many hold by definition, so they are listed apart.",
            found.dependencies,
        ),
    }
    return {
        key: FindingSection(key, title, note, summaries(listed[:most], clusters), len(listed))
        for key, (title, note, listed) in kinds.items()
    }


def summaries(found: FindingList, clusters: Clusters | None = None) -> tuple[FindingSummary, ...]:
    return tuple(FindingSummary(one, _agreeing_cluster(clusters, one)) for one in found)


def _order_note(found: Findings, most: int) -> str:
    shown, data = found.together[:most], found.together.data
    if not (found.about and len(shown)):
        return "The strongest first. Near repeats come last."
    covered, total = shown.count_covered(), data.item_counts[data.items.index(found.about)]
    return (
        f"The strongest first. Those listed mark {covered:,} ({percent(covered / total)}) of the "
        f"{counted(total, noun_for(data))} with {found.about}."
    )


def _agreeing_cluster(clusters: Clusters | None, finding: Finding) -> int | None:
    """The cluster with the most rules that hold all of a finding's items, if any has one."""
    if clusters is None or finding.ratio < 1:
        return None
    rules = clusters.rules
    codes = item_codes(rules.data, finding.antecedent + finding.consequent)
    groups = clusters.groups[rules.distinct.first_rule]
    agrees = (np.isin(rules.distinct.items, codes).sum(axis=1) == len(codes)) & (groups >= 0)
    return int(np.bincount(groups[agrees]).argmax()) if agrees.any() else None
