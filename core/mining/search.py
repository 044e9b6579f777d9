"""One exact search for rules under given constraints, at any support."""

from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from ..data.lookup import item_codes
from ..data.rules import Rules, Thresholds
from ..data.transactions import Transactions
from .eclat import TooMany, Trie
from .generation import BARRED_LEFT, BARRED_RIGHT, SATISFIES_LEFT, SATISFIES_RIGHT, split_itemsets
from .node_rules import NodeRules
from .partition import frequent_itemsets
from .settings import MiningSettings


class Found(Protocol):
    """The rules of one search, before they are spelled out and sorted."""

    def __len__(self) -> int: ...
    @property
    def n_ab(self) -> np.ndarray: ...
    @property
    def confidence(self) -> np.ndarray: ...
    @property
    def was_cut(self) -> bool: ...
    def as_rules(self, data: Transactions, used: Thresholds, notices: tuple[str, ...]) -> Rules: ...


@dataclass(frozen=True, eq=False)
class Search:
    data: Transactions
    roles: np.ndarray
    min_confidence: float
    max_length: int
    max_consequent: int
    # The latest itemsets, shared with this search's copies: choosing a support tries it first.
    latest: dict[tuple[object, ...], Trie] = field(default_factory=dict, repr=False)

    def run(self, min_count: int, max_rules: int, max_itemsets: int) -> Found:
        """Raises `TooMany` as soon as either budget is passed."""
        barred = BARRED_LEFT | BARRED_RIGHT
        allowed = self.roles & barred != barred
        key = (self.data, allowed.tobytes(), min_count, self.max_length)
        if key not in self.latest:
            self.latest.clear()
            self.latest[key] = frequent_itemsets(
                self.data, allowed, min_count, self.max_length, max_itemsets
            )
        trie = self.latest[key]
        if len(trie.nodes) - len(trie.items) > max_itemsets:
            raise TooMany
        limits = (self.min_confidence, self.max_consequent, max_rules)
        return NodeRules(trie, split_itemsets(trie, self.roles, *limits))


def item_roles(data: Transactions, settings: MiningSettings) -> np.ndarray:
    """Each item's flags. Where a side requires nothing, every item satisfies it.

    An item that was set aside is barred, unless it is asked for.
    """
    roles = np.zeros(len(data.items), np.int64)
    required = item_codes(data, settings.require_left + settings.require_right)
    roles[data.aside] = BARRED_LEFT | BARRED_RIGHT
    roles[required] = 0
    roles[item_codes(data, settings.bar_left)] |= BARRED_LEFT
    roles[item_codes(data, settings.bar_right)] |= BARRED_RIGHT
    roles[item_codes(data, settings.require_left) or slice(None)] |= SATISFIES_LEFT
    roles[item_codes(data, settings.require_right) or slice(None)] |= SATISFIES_RIGHT
    return roles
