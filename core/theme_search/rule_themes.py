"""Rules follow their items into themes."""

import numpy as np

from ..data.itemsets import lengths
from ..data.rules import Rules


def _votes(rules: Rules, side: np.ndarray, item_themes: np.ndarray, count: int) -> np.ndarray:
    """Rules × themes: how many items of a side lie in each theme."""
    votes, rows = np.zeros((len(rules), count + 1), np.int16), np.arange(len(rules))
    for items in rules.itemsets.T:
        votes[rows, np.append(item_themes, -1)[items[side]]] += 1
    return votes[:, :-1]


def themes_of_rules(rules: Rules, item_themes: np.ndarray, count: int) -> np.ndarray:
    """The theme of most of each rule's items, on a tie that of its right side; or -1."""
    if not count:
        return np.full(len(rules), -1)
    whole, right = (
        _votes(rules, side, item_themes, count) for side in (rules.itemset, rules.consequent)
    )
    return np.where(whole.any(axis=1), (2 * whole + (right > 0)).argmax(axis=1), -1)


def link_counts(rules: Rules, item_themes: np.ndarray, count: int) -> np.ndarray:
    touches = (_votes(rules, rules.itemset, item_themes, count) > 0).astype(float)
    links = (touches.T @ touches).astype(np.int64)
    np.fill_diagonal(links, 0)
    return links


def rule_merits(rules: Rules, ties: np.ndarray) -> np.ndarray:
    """How well each rule speaks for a theme: it is often right beyond chance, of leading items."""
    beyond_chance = rules.n_ab - rules.n_a * (rules.n_b / max(rules.n, 1))
    loosest = np.append(ties.clip(0), np.inf)[rules.itemsets[rules.itemset]].min(axis=1)
    return beyond_chance * (rules.n_ab / rules.n_a) * loosest


def best_rules(
    rules: Rules, groups: np.ndarray, item_themes: np.ndarray, ties: np.ndarray, count: int
) -> np.ndarray:
    """The rule that says each theme best, one wholly within it if possible; or -1."""
    items = rules.itemsets[rules.itemset]
    is_within = ((item_themes[items] == groups[:, None]) | (items < 0)).all(axis=1)
    order = np.lexsort((-rule_merits(rules, ties), ~is_within))
    found, first = np.unique(groups[order], return_index=True)
    best = np.full(count + 1, -1)
    best[found] = order[first]
    return best[:-1]


def shared_with(rules: Rules, others: np.ndarray) -> np.ndarray:
    """The Jaccard similarity of each rule's items to those of the rule in `others`."""
    own, other = rules.itemsets[rules.itemset], rules.itemsets[rules.itemset[others]]
    shared = sum(((own == item[:, None]) & (own >= 0)).sum(axis=1) for item in other.T)
    return shared / (lengths(own) + lengths(other) - shared)
