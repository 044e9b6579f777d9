"""What a reader is told of themes of baskets, beyond what every cluster has."""

from typing import NamedTuple

import numpy as np

from ..data.itemsets import lengths
from ..data.rules import Rule
from ..data.wording import noun_for
from ..finding_search.finding import lines_noun, percent
from ..ground.memo import remembered
from ..ground.phrases import counted, listed
from ..theme_search.rule_themes import rule_merits
from ..theme_search.stability import Stability
from ..theme_search.themes import ItemThemes, leading_first
from ..theme_search.titles import readable

OTHER_ITEMS = "Other items"
_MEANINGS = {
    "firm": "came back in nearly every half",
    "likely": "came back in half of them or more",
    "tentative": "came back less often, so more data may group these items differently",
}


class Trust(NamedTuple):
    verdict: str
    meaning: str
    themes: list[int]


def money(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1_000 else f"{value:,.2f}"


def share_of(themes: ItemThemes, items: np.ndarray) -> str:
    """Some items' share of all sales or, without prices, of all order lines."""
    data = themes.rules.data
    if data.item_amounts is not None and (total := total_sales(themes)) > 0:
        return f"{percent(float(np.clip(data.item_amounts[items].sum() / total, 0, 1)))} of sales"
    return f"{percent(data.item_counts[items].sum() / data.own_sizes.sum())} of {lines_noun(data)}"


@remembered
def total_sales(themes: ItemThemes) -> float:
    amounts = themes.rules.data.item_amounts
    return 0 if amounts is None else float(amounts.sum())


def share_text(themes: ItemThemes, theme: int) -> str:
    return share_of(themes, themes.item_codes(theme))


def theme_figures(themes: ItemThemes, theme: int) -> list[tuple[str, str, str]]:
    """Each figure's name, its value and what it counts, the leading one first."""
    data, covered = themes.rules.data, themes.coverage[theme]
    noun, items = noun_for(data), counted(len(themes.item_codes(theme)), "item")
    figures = [
        (lines_noun(data).capitalize(), percent(themes.line_shares[theme]), f"are of its {items}"),
        (
            f"{noun.capitalize()}s",
            f"{covered:,}",
            f"hold two or more of them ({percent(covered / len(data))})",
        ),
    ]
    if themes.own_values is not None:
        earned = f"earned by its own items ({share_text(themes, theme)})"
        figures.insert(0, ("Sales", money(themes.own_values[theme]), earned))
    return figures


def reach_texts(themes: ItemThemes, theme: int) -> tuple[str, str]:
    """The same figures for a card: the leading one, and the others."""
    baskets = counted(themes.coverage[theme], noun_for(themes.rules.data))
    lines = f"{percent(themes.line_shares[theme])} of {lines_noun(themes.rules.data)}"
    baskets += " with two or more of its items"
    if themes.own_values is None:
        return lines, baskets
    return (
        f"{share_text(themes, theme)}: {money(themes.own_values[theme])}",
        f"{lines} · {baskets}",
    )


def outside_text(themes: ItemThemes) -> str:
    """What the themes leave out, so that the figures add up."""
    items = np.setdiff1d(np.flatnonzero(themes.item_themes < 0), themes.rules.data.added)
    if not len(items):
        return "Every item is in one theme."
    return (
        f"An item is in one theme at most. In none: {counted(len(items), 'item')}, with "
        f"{share_of(themes, items)}."
    )


def without_rules_text(themes: ItemThemes, theme: int) -> str:
    """For a theme that has no rule."""
    pairs = (themes.rules.data.names(pair) for pair in themes.strongest_pairs[theme])
    named = "; ".join(" with ".join(map(readable, pair)) for pair in pairs if pair)
    if any(stage.name == "matching" for stage in themes.rules.funnel):
        return f"None of its rules passes the filters. Its strongest pairs are {named}."
    return f"Its strongest pairs are {named}, but no single one is certain."


def rule_text(themes: ItemThemes, rule: Rule) -> str:
    left, right = (
        listed([f"“{readable(item)}”" for item in side])
        for side in (rule.antecedent, rule.consequent)
    )
    baskets = counted(rule.n_a, noun_for(themes.rules.data))
    return f"Of {baskets} with {left}, {percent(rule.n_ab / rule.n_a)} also have {right}."


def item_size(themes: ItemThemes, item: int) -> str:
    data = themes.rules.data
    baskets = counted(data.item_counts[item], noun_for(data))
    return baskets if data.item_amounts is None else f"{money(data.item_amounts[item])} · {baskets}"


@remembered
def _folded_names(themes: ItemThemes) -> list[str]:
    return [" ".join(item.casefold().split()) for item in themes.rules.data.items]


def items_named(themes: ItemThemes, search: str) -> np.ndarray:
    """The item of that name, or else those with all of the words, the commonest first."""
    if not (words := search.casefold().split()):
        return np.empty(0, int)
    names = _folded_names(themes)
    found = [code for code, name in enumerate(names) if all(word in name for word in words)]
    found = [code for code in found if names[code] == " ".join(words)] or found
    return leading_first(np.array(found, int), themes.rules.data.item_counts)


def neighbours(themes: ItemThemes, theme: int, most: int = 4) -> list[tuple[int, int]]:
    """The themes that rules join this one to, each with the number of those rules."""
    links = themes.links[theme]
    order = np.argsort(-links, kind="stable")[: min(most, np.count_nonzero(links))]
    return [(int(one), int(links[one])) for one in order]


def leading_rules(themes: ItemThemes, items: np.ndarray, most: int) -> list[Rule]:
    """The best rules among some items, or with an item if it is only one. They vary in items."""
    rules = themes.rules
    held = rules.itemsets[rules.itemset]
    is_in = np.isin(held, items)
    rows = np.flatnonzero(
        is_in.any(axis=1) if len(items) == 1 else (is_in | (held < 0)).all(axis=1)
    )
    chosen, seen = list[int](), {-1}
    # In a longer rule one item can be a mere passenger, so an item's pairs come first.
    sizes = lengths(held[rows]) if len(items) == 1 else np.zeros(len(rows))
    for row in rows[np.lexsort((-rule_merits(rules, themes.item_ties)[rows], sizes))].tolist():
        if len(chosen) == most:
            break
        if not seen.issuperset(own := held[row].tolist()):
            chosen.append(row)
            seen.update(own)
    return rules.spelled(np.array(chosen, int))


def trust(stability: Stability) -> list[Trust]:
    """The themes by how often they came back, the firm ones first."""
    verdicts = list(map(stability.verdict, range(len(stability.returns))))
    return [
        Trust(key.capitalize(), meaning, [one for one, own in enumerate(verdicts) if own == key])
        for key, meaning in _MEANINGS.items()
        if key in verdicts
    ]


def trust_lead(stability: Stability) -> str:
    return f"The search was repeated on {stability.halves} random halves of the data."


def trust_text(stability: Stability, theme: int) -> str:
    return (
        f"{stability.verdict(theme).capitalize()}: it came back in {stability.returns[theme]} of "
        f"{stability.halves} random halves of the data."
    )
