"""The transactions behind one rule."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..data.rules import Rules
from ..data.transactions import Transactions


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


def described(data: Transactions, transactions: np.ndarray) -> Iterator[Witness]:
    """Where the file has no column that tells them apart, transactions are numbered from 1."""
    has_ids = any(column.codes.max() >= len(data) for column in data.attributes)
    for index in transactions.tolist():
        facts = {} if has_ids else {"No.": f"{index + 1:,}"}
        facts |= {column.name: column.values[column.codes[index]] for column in data.attributes}
        if data.amounts is not None and not np.isnan(amount := data.amounts.values[index]):
            facts[data.amounts.name] = f"{amount:,.2f}"
        yield Witness(facts, data.transaction(index))
