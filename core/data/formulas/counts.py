"""The 2×2 table of each rule, in the notation that the formulas use."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..itemsets import group_equal


@dataclass(frozen=True, eq=False)
class Counts:
    """Of n transactions, those that hold a rule's left side, its right side, and both.

    The one-letter names are floats, so that their products cannot overflow:

                  right  no right
        left        e       c       a
        no left     m       z       A
                    b       B       n
    """

    n: int
    n_a: np.ndarray
    n_b: np.ndarray
    n_ab: np.ndarray
    min_support: float
    min_confidence: float
    shorter_confidence: Callable[[], np.ndarray]

    a = cached_property(lambda self: self.n_a.astype(float))
    b = cached_property(lambda self: self.n_b.astype(float))
    e = cached_property(lambda self: self.n_ab.astype(float))
    c = cached_property(lambda self: self.a - self.e)
    m = cached_property(lambda self: self.b - self.e)
    z = cached_property(lambda self: self.A - self.m)
    A = cached_property(lambda self: self.n - self.a)
    B = cached_property(lambda self: self.n - self.b)
    D = cached_property(lambda self: self.excess.astype(float))

    def __len__(self) -> int:
        return len(self.n_ab)

    @cached_property
    def excess(self) -> np.ndarray:
        """D = ne − ab, in integers because the products nearly cancel close to independence."""
        return self.n * self.n_ab.astype(np.int64) - self.n_a.astype(np.int64) * self.n_b

    def take(self, rows: np.ndarray | slice) -> "Counts":
        return replace(
            self,
            n_a=self.n_a[rows],
            n_b=self.n_b[rows],
            n_ab=self.n_ab[rows],
            shorter_confidence=lambda: self.shorter_confidence()[rows],
        )

    def distinct(self) -> "tuple[Counts, np.ndarray]":
        """Each different table once, and the number of each rule's table among them."""
        of_rule, first = self.groups()
        return self.take(first), of_rule

    def groups(self) -> tuple[np.ndarray, np.ndarray]:
        """`group_equal` of the tables."""
        base = int(self.n) + 1
        margins = self.n_a.astype(np.int64) * base + self.n_b
        if base**3 >= 2**63:
            margins = group_equal(margins)[0]
        return group_equal(margins * base + self.n_ab)
