"""Counting and testing a population's rules, among its members or among all the objects."""

from dataclasses import dataclass

import numpy as np

from ..compiled.kernels import spans
from ..data.itemsets import lengths, renumbering
from ..data.rules import Rules, WholeTable
from ..data.sets.covers import ItemBits
from ..data.sets.tolerance import packed
from ..statistics.rule_search import association_p, beats_chance
from ..statistics.soundness import evidence_within
from .values import Descriptions

_WORDS_AT_ONCE = 1 << 19


class _Counter:
    """Counts sides that are spelled in a population's items."""

    def __init__(self, rules: Rules, whole: Descriptions | None) -> None:
        data, items = rules.data, rules.used_items
        self.n = len(whole or data)
        self._tolerance, self._everyone = rules.tolerance, packed(np.ones(self.n, bool))
        self._words = len(self._everyone)
        if whole:
            rows = np.array(list(map(whole.cover, data.names(items))), np.uint64)
            places, starts = renumbering(items, len(data.items)), np.array([0, self._words])
            self._bits = ItemBits(rows.reshape(-1, self._words), places, starts)
        else:
            self._bits = ItemBits.pack(data, items, [np.arange(self.n)])

    def counts(self, lefts: np.ndarray, rights: np.ndarray) -> np.ndarray:
        """Three rows: the objects that meet each left side, each right side, and both."""
        counts = np.empty((3, len(lefts)), np.int64)
        for part in spans(len(lefts), _WORDS_AT_ONCE // self._words):
            if self._tolerance:
                left = self._tolerance.covers(self._bits, lefts[part]) & self._everyone
            else:
                left = self._bits.holding_all(lefts[part])
            right = self._bits.holding_all(rights[part])
            counts[:, part] = [np.bitwise_count(one).sum(1) for one in (left, right, left & right)]
        return counts


def whole_table(rules: Rules, described: Descriptions) -> WholeTable:
    """The rules' counts among all the objects."""
    return WholeTable(len(described), *_Counter(rules, described).counts(*_sides(rules)))


def holds_beyond_chance(rules: Rules, whole: Descriptions | None = None) -> np.ndarray:
    """Whether each rule beats chance and needs each left item, among the members or the `whole`.

    An item is needed if it raises the confidence among the objects that meet the other items.
    """
    if not len(rules):
        return np.zeros(0, bool)
    counter, (lefts, rights) = _Counter(rules, whole), _sides(rules)
    n_a, n_b, n_ab = counter.counts(lefts, rights)
    p_values = association_p(np.full(len(rules), counter.n), n_a, n_b, n_ab)
    left_lengths = lengths(lefts)
    for column in range(left_lengths.max()):
        if len(rows := np.flatnonzero(left_lengths > max(column, 1))):
            others = np.ascontiguousarray(np.delete(lefts[rows], column, axis=1))
            meeting, _, hits = counter.counts(others, rights[rows])
            p_values[rows] = np.maximum(
                p_values[rows], association_p(meeting, n_a[rows], hits, n_ab[rows])
            )
    return beats_chance(p_values, left_lengths + lengths(rights), len(rules.data.items))


@dataclass(frozen=True, eq=False)
class MemberPicking:
    """Picking members by some features ties those, and all that goes with them (Berkson 1946).

    It makes no rule true in the whole table, nor among members that are alike in those features.
    """

    whole: Descriptions
    alike: np.ndarray  # a number per member, equal where their value clusters in the views are

    def p_values(self, rules: Rules, level: float) -> np.ndarray:
        """0 for a rule that holds in the whole table, and else its test among members alike."""
        p_values = np.zeros(len(rules))
        if self.alike.any():
            is_local = ~holds_beyond_chance(rules, self.whole)
            p_values[is_local] = evidence_within(rules.take(is_local), self.alike, level).p_value
        return p_values


def _sides(rules: Rules) -> tuple[np.ndarray, np.ndarray]:
    return rules.itemsets[rules.antecedent], rules.itemsets[rules.consequent]
