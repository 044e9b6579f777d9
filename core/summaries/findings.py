"""Findings as a reader is told them: in sections, each with its verdict and its theme."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..clustering.clusters import Clusters
from ..data.lookup import item_codes
from ..data.transactions import Transactions
from ..data.wording import noun_for
from ..finding_search.finding import Finding, FindingList, names_words, peer_words, percent
from ..finding_search.products import Product
from ..finding_search.search import Findings
from ..finding_search.standard import Standard
from ..finding_search.variants import has_variants
from ..ground.phrases import counted, listed
from ..statistics.checks import Verdict
from ..theme_search.titles import capitalised, readable
from .reasons import Breakdown, Reasons

NO_CAUSE = "None of this shows that one thing causes another."
_NOTABLE_GAP = 1.15  # between lift and the ratio to chance
_MANY_CATEGORIES, _MOST_VARIANTS = 50, 4
_REASONS = {
    "season": [Verdict.SEASON],
    "place": [Verdict.PLACE],
    "customers": [Verdict.CUSTOMERS],
    "doubtful": [Verdict.TOO_FEW_CUSTOMERS, Verdict.TOO_FEW_BASKETS],
}
_HEADINGS = {
    "variants": (
        "Variants that sell together",
        "Colours, sizes or designs of one product. Each is said once, by its best pair.",
    ),
    "substitutes": (
        "Possible substitutes",
        "They avoid each other and keep the same company, so one may stand in for the other.",
    ),
    "dependencies": (
        "Near-certain dependencies",
        "These hold in 99% of rows or more. Many hold by definition, so they are listed apart.",
    ),
    "season": (
        "Explained by the season",
        "They sell in the same season or since the same launch, and that could be the reason.",
    ),
    "place": (
        "Explained by the place",
        "They sell in the same places, and that could be the reason.",
    ),
    "customers": (
        "Explained by a few customers",
        "A few customers buy them again and again, and that could be the reason.",
    ),
    "doubtful": (
        "Too little to tell",
        "They often meet, but too little evidence is left after the checks.",
    ),
}


@dataclass(frozen=True)
class FindingSummary:
    finding: Finding  # its sentence and figures
    title: str
    verdict: str  # what it was checked against, or why it fails
    breakdown: Breakdown | None  # shows why it fails
    stake: str  # "" without prices
    lift_note: str  # why its lift is not its ratio, or "" where they are close
    variants: str  # says so if its items are variants, or names its product's others
    cluster: int | None  # the theme or cluster that agrees with it
    product: Product | None = None  # whose variants it speaks for


@dataclass(frozen=True)
class FindingSection:
    key: str
    title: str
    note: str
    entries: tuple[FindingSummary, ...]  # the first few
    total: int


def finding_lists(found: Findings) -> dict[str, FindingList]:
    """Each kind of finding by its key, in the order of reading."""
    return {
        "findings": found.together,
        "variants": found.variants,
        "substitutes": found.substitutes,
        "dependencies": found.dependencies,
        "explained": found.explained,
    }


def finding_sections(
    found: Findings, most: int, clusters: Clusters | None = None, most_others: int | None = None
) -> dict[str, FindingSection]:
    """The `finding_lists` under headings, with what fails under its reason.

    The first section has at most `most` entries, and each other at most `most_others`.
    """
    lists = finding_lists(found)
    explained = lists.pop("explained")
    lists |= {key: explained[np.isin(explained.verdict, own)] for key, own in _REASONS.items()}
    sections = {}
    for key, own in lists.items():
        title, note = _HEADINGS.get(key) or ("Go together", _order_note(found, most))
        shown = own[: most if key == "findings" else most_others or most]
        entries = summaries(shown, found.standard, clusters)
        if key == "variants":
            entries = tuple(map(_of_product, entries, found.products))
        sections[key] = FindingSection(key, title, note, entries, len(own))
    return sections


def finding_records(found: Findings, most: int) -> dict[str, list[dict[str, Any]]]:
    """The first few of each of the `finding_lists`, as the command's JSON has them."""
    records = {
        key: [
            one.record() | {"verdict": told.verdict}
            for one, told in zip(own, summaries(own[:most], found.standard), strict=False)
        ]
        for key, own in finding_lists(found).items()
    }
    for record, product in zip(records["variants"], found.products, strict=False):
        record |= {"product": product.name, "items": product.variants}
    return records


def summaries(
    found: FindingList, standard: Standard, clusters: Clusters | None = None
) -> tuple[FindingSummary, ...]:
    reasons = Reasons(found, standard)
    told = found if found.data.layout == "table" else map(_unshouted, found)
    return tuple(
        FindingSummary(
            one,
            _title(found.data, one),
            *reasons.of(one),
            _stake(one),
            _lift_note(one),
            "These are variants of one product." if are_variants else "",
            _agreeing_cluster(clusters, one),
        )
        for one, are_variants in zip(told, has_variants(found).tolist(), strict=True)
    )


def _unshouted(finding: Finding) -> Finding:
    """Its words have the names as themes write them. Its sides stay as the data spells them."""
    return _reworded(finding, readable)


def _reworded(finding: Finding, words: Callable[[str], str]) -> Finding:
    left, right = (names_words(map(words, side)) for side in finding[:2])
    return finding._replace(sides=(left, right))


def _title(data: Transactions, finding: Finding) -> str:
    """Under fine categories a one-word name, such as MAINSTREAM, often says little by itself."""

    def with_category(item: str) -> str:
        column = data.categories[0]
        category = column.values[column.codes[item_codes(data, [item])[0]]]
        is_clear = " " in item or not category or item.casefold() in category.casefold()
        return readable(item) if is_clear else f"{readable(item)} ({readable(category)})"

    if data.categories and len(data.categories[0].values) >= _MANY_CATEGORIES:
        finding = _reworded(finding, with_category)
    return capitalised(finding.title) if finding.antecedent[0].isupper() else finding.title


def _of_product(one: FindingSummary, product: Product) -> FindingSummary:
    title = f"{capitalised(readable(product.name))}: {counted(len(product.variants), 'variant')}"
    named = one.finding.antecedent + one.finding.consequent
    others = [readable(name) for name in product.variants if name not in named]
    if hidden := others[_MOST_VARIANTS:]:
        others[_MOST_VARIANTS:] = [f"{len(hidden):,} more"]
    also = f"Also: {listed(others)}." if others else ""
    return replace(one, title=title, product=product, stake="", variants=also)


def _order_note(found: Findings, most: int) -> str:
    shown, data = found.together[:most], found.every.data
    note = "The most at stake first." if found.order_by == "stake" else "The best evidence first."
    if not (found.about and len(shown)):
        return f"{note} Near repeats come last."
    covered, total = shown.count_covered(), data.item_counts[data.items.index(found.about)]
    return (
        f"{note} Those listed mark {covered:,} ({percent(covered / total)}) of the "
        f"{counted(total, noun_for(data))} with {found.about_in_words}."
    )


def _stake(finding: Finding) -> str:
    if not finding.at_stake or finding.verdict:
        return ""
    without, places = finding.n_a - finding.n_ab, 0 if finding.at_stake >= 100 else 2
    return (
        f"At stake: the other {counted(without, finding.noun)} lack {finding.sides[1]}. "
        f"Each 1% of them that took it would bring {finding.at_stake:,.{places}f} in sales."
    )


def _lift_note(finding: Finding) -> str:
    if not finding.n_ab or 1 / _NOTABLE_GAP < finding.lift / finding.ratio < _NOTABLE_GAP:
        return ""
    nouns = f"{finding.noun}s"
    why = f"large {nouns} hold more of everything"
    if finding.lift < finding.ratio:
        why = f"small {nouns} have little room for anything else"
    if finding.noun != "basket":
        why = "some have far more of everything than others"
    return (
        f"Its lift is {finding.lift:,.2f}, against all {nouns}. The {finding.estimate[0]}× here is "
        f"against {peer_words(finding.noun)}, since {why}."
    )


def _agreeing_cluster(clusters: Clusters | None, finding: Finding) -> int | None:
    """The theme that has all of a finding's items, or the cluster with most rules that do."""
    if clusters is None or finding.ratio < 1:
        return None
    rules = clusters.rules
    codes = item_codes(rules.data, finding.antecedent + finding.consequent)
    if (item_themes := getattr(clusters, "item_themes", None)) is not None:
        theme, *others = np.unique(item_themes[codes]).tolist()
        return None if others or theme < 0 else theme
    groups = clusters.groups[rules.distinct.first_rule]
    agrees = (np.isin(rules.distinct.items, codes).sum(axis=1) == len(codes)) & (groups >= 0)
    if not agrees.any():
        return None
    cluster = int(np.bincount(groups[agrees]).argmax())
    # A profile's rules also hold outside it, so it must have most of the finding's rows.
    is_inside = (
        clusters.follows_paper
        or clusters.covered(cluster)[rules.data.holding(np.array(codes))].mean() > 0.5
    )
    return cluster if is_inside else None
