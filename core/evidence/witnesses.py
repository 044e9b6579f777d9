"""The transactions behind one rule."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..data.rules import Rules
from ..data.transactions import Transactions
from ..finding_search.finding import Finding, FindingList
from ..statistics.avoidance import avoidance
from ..statistics.chance import moments, upper_tail


class Witness(NamedTuple):
    facts: dict[str, str]  # its id and other attributes, by column
    items: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Witnesses:
    rules: Rules
    row: int = 0

    @cached_property
    def side_masks(self) -> tuple[np.ndarray, np.ndarray]:
        return self.rules.side_masks(self.row)

    @property
    def supporting(self) -> np.ndarray:
        left, right = self.side_masks
        return np.flatnonzero(left & right)

    @property
    def contradicting(self) -> np.ndarray:
        """Those that meet the left side but not the right."""
        left, right = self.side_masks
        return np.flatnonzero(left & ~right)

    def against_chance(self) -> Finding | None:
        """By the test of findings or of substitutes. None if chance too would give no case."""
        rules, data, (left, right) = self.rules, self.rules.data, self.side_masks
        sides = [rules.itemsets[side[[self.row]]] for side in (rules.antecedent, rules.consequent)]
        stratum = np.zeros_like(data.own_sizes) if data.is_tabular else data.own_sizes
        sizes = np.arange(stratum.max() + 1)
        totals, n_a, n_b, n_ab = (
            np.bincount(stratum[among], minlength=len(sizes))[None]
            for among in (slice(None), left, right, left & right)
        )
        chance, observed = moments(totals, n_a, n_b), n_ab.sum(axis=1)
        expected, p_value = chance.expected, upper_tail(observed, *chance)
        if observed < expected:
            taken = 0 if data.is_tabular else np.count_nonzero(sides[0] >= 0)
            both = np.vstack([n_a, n_b]), np.array([0]), np.array([1])
            expected, p_value = avoidance(sizes, int(taken), totals, *both, n_ab)
        found = FindingList(data, sides[0], sides[1], n_a.sum(axis=1), observed, expected, p_value)
        return found[0] if expected[0] else None


def described(data: Transactions, transactions: np.ndarray) -> Iterator[Witness]:
    """Where the file has no column that tells them apart, transactions are numbered from 1."""
    has_ids = any(column.codes.max() >= len(data) for column in data.attributes)
    for index in transactions.tolist():
        facts = {} if has_ids else {"No.": f"{index + 1:,}"}
        facts |= {column.name: column.values[column.codes[index]] for column in data.attributes}
        if data.amounts is not None and not np.isnan(amount := data.amounts.values[index]):
            facts[data.amounts.name] = f"{amount:,.2f}"
        yield Witness(facts, data.transaction(index))
