"""What a group of rules is about, so that a reader can judge its label."""

from typing import NamedTuple

import numpy as np

from ..data.rules import Rules
from ..ground.memo import remembered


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

    # Rules far outnumber the ways in which their sides can hold these few items.
    masks = bit[rules.itemsets] @ np.ones(rules.itemsets.shape[1], np.int64)
    pairs = masks[rules.antecedent[rows]] << len(top) | masks[rules.consequent[rows]]
    pairs, counts = np.unique(pairs, return_counts=True)
    left, right = (side[:, None] & bit[top] > 0 for side in (pairs >> len(top), pairs))
    links = (left.T * counts.astype(float)) @ right
    return Profile(rules.data.names(top), within[top], _overall(rules)[top], links.astype(int))


@remembered
def _overall(rules: Rules) -> np.ndarray:
    return _item_shares(rules, rules.itemset)


def _item_shares(rules: Rules, itemset: np.ndarray) -> np.ndarray:
    uses = np.bincount(itemset)
    used = np.flatnonzero(uses)
    codes, weights = rules.itemsets[used] + 1, np.repeat(uses[used], rules.itemsets.shape[1])
    return np.bincount(codes.ravel(), weights, len(rules.data.items) + 1)[1:] / len(itemset)
