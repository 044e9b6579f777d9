"""The `distinctive` labels, which are searched to raise identification."""

from functools import lru_cache, reduce

import numpy as np

from ..compiled.intrinsics import zeroed
from ..compiled.kernels import in_threads, kernel, spans
from .cluster_rules import ChosenLabel, ClusterRules
from .identification import Matches
from .paper_labels import top_scoring

MIN_SHARE = 0.1  # without this floor the search pads labels with rare items
_TIE = 1e-11
_ITEMS_KEPT = 256
_ITEMSETS_PER_TASK = 1 << 15
_ONE = np.float32(1)


def distinctive(members: ClusterRules, size: int) -> list[ChosenLabel]:
    """Start from LM-PU's labels; add, drop or swap one item while mean identification rises."""
    frequency = members.frequency
    # A cluster so mixed that no item reaches the floor still gets its commonest.
    floor = np.minimum(MIN_SHARE * members.sizes - _TIE, frequency.max(axis=1))
    eligible = frequency >= floor[:, None]
    search = _Search(members, members.table(top_scoring(members, size, eligible)), size)
    cluster = settled = 0
    while settled < members.k:
        settled = 1 if search.refine(cluster, eligible[cluster]) else settled + 1
        cluster = (cluster + 1) % members.k
    return [ChosenLabel(members.rules.used_items[label > 0]) for label in search.held.T]


class _Search:
    def __init__(self, members: ClusterRules, held: np.ndarray, size: int) -> None:
        self.held, self._members, self._size = held, members, size
        self._matches = Matches.of(members, held)
        self._worth = members.distinct.weights / members.sizes[members.cluster]
        by_place = members.itemsets.by_place
        self._holding = lru_cache(_ITEMS_KEPT)(
            lambda item: (by_place == item).any(axis=0).view(np.uint8)
        )

    def refine(self, cluster: int, eligible: np.ndarray) -> bool:
        """Change one label for as long as that helps. Return whether it changed."""
        members, held, matches = self._members, self.held, self._matches
        itemsets = (members.itemsets.lengths, members.cluster)
        label, overlap = self._label(cluster)
        _count_label(overlap, len(label), *itemsets, cluster, -1, *matches)
        matches.complete(members, held, cluster)
        changed = False
        while True:
            totals = self._price_moves(cluster, label, overlap)
            if not _make_best_move(totals, held, cluster, label, eligible, self._size):
                break
            (label, overlap), changed = self._label(cluster), True
        _count_label(overlap, len(label), *itemsets, cluster, 1, *matches)
        return changed

    def _price_moves(self, cluster: int, label: np.ndarray, overlap: np.ndarray) -> np.ndarray:
        itemsets = self._members.itemsets
        columns = (itemsets.rows, itemsets.lengths, self._members.cluster, self._worth, overlap)

        def price(part: slice) -> np.ndarray:
            own = (column[part] for column in (*columns, *self._matches))
            return _totals(label, cluster, len(self.held), *own)

        parts = spans(len(overlap), _ITEMSETS_PER_TASK)
        return reduce(np.add, in_threads(price, parts, "Refining labels"))

    def _label(self, cluster: int) -> tuple[np.ndarray, np.ndarray]:
        """A label's items, and how many of them each itemset holds."""
        label = self.held[:, cluster].nonzero()[0]
        return label, reduce(np.add, map(self._holding, label.tolist()))


@kernel
def _count_label(
    overlap: np.ndarray,
    size: int,
    lengths: np.ndarray,
    cluster: np.ndarray,
    label: int,
    sign: int,
    best: np.ndarray,
    ties: np.ndarray,
    own: np.ndarray,
) -> None:
    """Count a label into the matches, or with a sign of -1 out of them."""
    for index in range(len(overlap)):
        shared, top, tied = np.float32(overlap[index]), best[index], ties[index]
        match, mine = shared / (lengths[index] + np.float32(size) - shared), own[index]
        ties[index] = _ONE if match > top else tied + np.float32(sign) * np.float32(match == top)
        best[index], own[index] = max(match, top), match if cluster[index] == label else mine


@kernel
def _totals(
    label: np.ndarray,
    own_cluster: int,
    item_count: int,
    itemsets: np.ndarray,
    lengths: np.ndarray,
    cluster: np.ndarray,
    worth: np.ndarray,
    overlap: np.ndarray,
    rival: np.ndarray,
    ties: np.ndarray,
    own: np.ndarray,
) -> np.ndarray:
    """The summed credit, up to a constant, after adding item i (rows) and dropping label[d].

    The last row and the last column stand for no item. An added item raises the overlap only of
    the itemsets that hold it, so one pass prices all.
    """
    size = len(label)
    is_open = np.empty(len(itemsets), np.bool_)
    for index in range(len(itemsets)):
        # No move takes the match further than a swap does.
        shared, both = np.float32(overlap[index]), lengths[index] + np.float32(size)
        is_open[index] = (
            ((cluster[index] == own_cluster) | (own[index] == rival[index]))
            & ((shared + _ONE) / (both - shared - _ONE) >= rival[index])
            & ((shared - _ONE) / (both - shared + _ONE) <= rival[index])
        )
    opened, count = np.empty(len(itemsets), np.uint32), 0
    for index in range(len(itemsets)):
        opened[count], count = index, count + is_open[index]
    bit = zeroed(np.empty(item_count, np.int64))
    for at in range(size):
        bit[label[at]] = 1 << at
    totals = zeroed(np.empty((item_count + 1, size + 1)))
    missing, extra = zeroed(np.empty(size + 1)), zeroed(np.empty(size + 1))

    for index in opened[:count]:
        length, top, tied = lengths[index], rival[index], np.float64(ties[index])
        # What it earns if this label ties with the best other, or beats it, more than by losing.
        if cluster[index] == own_cluster:
            tie, win = worth[index] / (tied + 1), worth[index]
        else:
            tie, win = worth[index] / (tied + 1) - worth[index] / tied, -worth[index] / tied

        def credit(shared: int, label_size: int) -> float:
            match = np.float32(shared) / (length + np.float32(label_size - shared))  # noqa: B023
            return tie * (match == top) + win * (match > top)  # noqa: B023

        now, held = int(overlap[index]), 0
        for at in range(int(length)):
            held |= bit[np.uint32(itemsets[index, at])]
        same, less, more = credit(now, size), credit(now - 1, size), credit(now + 1, size)
        shorter, lesser = credit(now, size - 1), credit(now - 1, size - 1)
        longer, greater = credit(now, size + 1), credit(now + 1, size + 1)
        for dropped in range(size):
            is_held = held >> dropped & 1
            totals[item_count, dropped] += lesser if is_held else shorter
            missing[dropped] += less if is_held else same
            extra[dropped] = same - less if is_held else more - same
        totals[item_count, size] += same
        missing[size] += longer
        extra[size] = greater - longer
        for at in range(int(length)):
            item = np.uint32(itemsets[index, at])
            for dropped in range(size + 1):
                totals[item, dropped] += extra[dropped]
    for added in range(item_count):
        for dropped in range(size + 1):
            totals[added, dropped] += missing[dropped]
    return totals


@kernel
def _make_best_move(
    totals: np.ndarray,
    held: np.ndarray,
    cluster: int,
    label: np.ndarray,
    eligible: np.ndarray,
    most: int,
) -> bool:
    """Make the best single change to a label, if any helps. A copy of another must change."""
    (item_count, k), size = held.shape, len(label)
    apart = zeroed(
        np.empty(k, np.float32)
    )  # the items that are in just one of this label and another
    for item in range(item_count):
        for other in range(k):
            apart[other] += abs(held[item, other] - held[item, cluster])
    apart[cluster] = np.inf
    top, best_added, best_dropped = totals[item_count, size], item_count, size
    for other in range(k):
        if apart[other] == 0:
            top = -np.inf
    for dropped in range(size + 1):
        for added in range(item_count + 1):
            adds, drops = added < item_count, dropped < size
            if adds:
                allowed = eligible[added] and held[added, cluster] == 0 and (drops or size < most)
            else:
                allowed = drops and size > 1
            if not allowed or totals[added, dropped] <= top + _TIE:
                continue
            for other in range(k):
                by_adding = 1 - 2 * held[added, other] if adds else 0
                by_dropping = 2 * held[label[dropped], other] - 1 if drops else 0
                allowed &= apart[other] + by_adding + by_dropping > 0
            if allowed:
                top, best_added, best_dropped = totals[added, dropped], added, dropped
    if best_added < item_count:
        held[best_added, cluster] = 1
    if best_dropped < size:
        held[label[best_dropped], cluster] = 0
    return best_added < item_count or best_dropped < size
