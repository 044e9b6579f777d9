"""One exact search for rules under given constraints, at any support."""

import difflib
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ..errors import SettingError
from ..rules import Rules, Thresholds
from ..transactions import Transactions
from .eclat import frequent_itemsets
from .generation import (
    BARRED_LEFT,
    BARRED_RIGHT,
    SATISFIES_LEFT,
    SATISFIES_RIGHT,
    split_itemsets,
)
from .node_rules import NodeRules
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

    def run(self, min_count: int, max_rules: int, max_itemsets: int) -> Found:
        """Raises `TooMany` as soon as either budget is passed."""
        barred = BARRED_LEFT | BARRED_RIGHT
        allowed = self.roles & barred != barred
        trie = frequent_itemsets(self.data, allowed, min_count, self.max_length, max_itemsets)
        limits = (self.min_confidence, self.max_consequent, max_rules)
        return NodeRules(trie, split_itemsets(trie, self.roles, *limits))


def item_roles(data: Transactions, settings: MiningSettings) -> np.ndarray:
    """Each item's flags. Where a side requires nothing, every item satisfies it."""
    roles = np.zeros(len(data.items), np.int64)
    roles[_codes(data, settings.bar_left)] |= BARRED_LEFT
    roles[_codes(data, settings.bar_right)] |= BARRED_RIGHT
    roles[_codes(data, settings.require_left) or slice(None)] |= SATISFIES_LEFT
    roles[_codes(data, settings.require_right) or slice(None)] |= SATISFIES_RIGHT
    return roles


def _codes(data: Transactions, names: tuple[str, ...]) -> list[int]:
    """Look names up as spelled, or else in any letter case."""
    if not names:
        return []
    code_of = {item.casefold(): code for code, item in enumerate(data.items)}
    code_of.update((item, code) for code, item in enumerate(data.items))
    codes = []
    for name in names:
        code = code_of.get(name, code_of.get(name.strip().casefold()))
        if code is None:
            near = difflib.get_close_matches(name, data.items, n=1)
            hint = f"Did you mean “{near[0]}”?" if near else "Check its spelling."
            raise SettingError(f"The data has no item “{name}”. {hint}")
        codes.append(code)
    return codes
