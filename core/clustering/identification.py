"""Identification: whether a rule's items match its own cluster's label best.

Items match a label by Jaccard similarity, and ties split the credit. These are ratios of small
whole numbers, so float32 tells unequal ones apart and keeps equal ones equal.
"""

from typing import NamedTuple

import numpy as np

from ..compiled.intrinsics import zeroed
from ..compiled.kernels import kernel
from .cluster_rules import ClusterRules


class Matches(NamedTuple):
    """Per distinct itemset, in float32."""

    best: np.ndarray  # its best match with any label
    ties: np.ndarray  # how many labels reach that
    own: np.ndarray  # its match with its own cluster's label

    @classmethod
    def of(cls, members: ClusterRules, held: np.ndarray) -> "Matches":
        """`held` has the labels as `ClusterRules.table` gives them."""
        matches = cls(*np.zeros((3, len(members.cluster)), np.float32))
        matches.complete(members, held, -1)
        return matches

    def complete(self, members: ClusterRules, held: np.ndarray, but: int) -> None:
        """Compare the itemsets that no label leads with every label but one."""
        itemsets = members.itemsets
        _complete(itemsets.rows, itemsets.lengths, members.cluster, held, but, *self)

    def identification(self, members: ClusterRules) -> np.ndarray:
        """Each cluster's share of rules that identify it."""
        credit = (self.own == self.best) / self.ties.astype(float) * members.distinct.weights
        return np.bincount(members.cluster, credit) / members.sizes


@kernel
def _complete(
    itemsets: np.ndarray,
    lengths: np.ndarray,
    cluster: np.ndarray,
    held: np.ndarray,
    but: int,
    best: np.ndarray,
    ties: np.ndarray,
    own: np.ndarray,
) -> None:
    k = held.shape[1]
    sizes, match = zeroed(np.empty(k, np.float32)), zeroed(np.empty(k, np.float32))
    for item in range(len(held)):
        for label in range(k):
            sizes[label] += held[item, label]
    # Floats from 0 up are ordered as their bits are, and a maximum of integers vectorises.
    bits = match.view(np.int32)
    for index in range(len(itemsets)):
        if ties[index]:
            continue
        length = lengths[index]
        for at in range(int(length)):
            row = np.uint32(itemsets[index, at])
            for label in range(k):
                match[label] += held[row, label]
        for label in range(k):
            match[label] /= length + sizes[label] - match[label]
        own[index] = match[cluster[index]]
        if but >= 0:
            match[but] = -1
        top, tied = bits[0], np.int32(0)
        for label in range(k):
            top = max(top, bits[label])
        for label in range(k):
            tied = np.int32(tied + (bits[label] == top))
            bits[label] = 0
        best[index], ties[index] = np.int32(top).view(np.float32), tied * (top >= 0)
