"""What a group of rules is about, so that a reader can judge its label."""

from typing import NamedTuple

import numpy as np

from ..memo import remembered
from ..rules import Rules


class Profile(NamedTuple):
    items: tuple[str, ...]  # commonest first
    within: np.ndarray  # the share of the group's rules that hold each item
    overall: np.ndarray  # the same among all rules
    links: np.ndarray  # [a, c]: the group's rules with item a on the left and c on the right


def profile(rules: Rules, rows: np.ndarray, most_items: int = 10) -> Profile:
    within = _item_shares(rules, rules.itemset[rows])
    top = np.argsort(-within, kind="stable")[: min(most_items, np.count_nonzero(within))]
    bit = np.zeros(len(within) + 1, np.int64)
    bit[top] = 1 << np.arange(len(top))

    def holds(side: np.ndarray) -> np.ndarray:
        return (bit[rules.itemsets[side[rows]]].sum(axis=1)[:, None] & bit[top] > 0).astype(float)

    links = holds(rules.antecedent).T @ holds(rules.consequent)
    return Profile(rules.data.names(top), within[top], _overall(rules)[top], links.astype(int))


@remembered
def _overall(rules: Rules) -> np.ndarray:
    return _item_shares(rules, rules.itemset)


def _item_shares(rules: Rules, itemset: np.ndarray) -> np.ndarray:
    counts = np.bincount(rules.itemsets[itemset].ravel() + 1, minlength=len(rules.data.items) + 1)
    return counts[1:] / len(itemset)
