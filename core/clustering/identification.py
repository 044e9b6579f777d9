"""Identification, and the `distinctive` labels that are searched to raise it.

A rule identifies its cluster when its items match that cluster's label, by Jaccard similarity,
better than any other label. Ties split the credit.
"""

import numpy as np

from ..kernels import kernel
from ..progress import report
from .members import Draft, Members
from .paper_labels import top_scoring

MIN_SHARE = 0.1  # without this floor the search pads labels with rare items
_TIE = 1e-12


def identification(members: Members, held: np.ndarray) -> np.ndarray:
    """Each cluster's share of rules that identify it, given the labels as `Members.table`."""
    best, ties, own = _matches(members.itemsets, members.lengths, members.cluster, held)
    credit = (own == best) / ties * members.distinct.weights
    return np.bincount(members.cluster, credit) / members.sizes


def distinctive(members: Members, size: int) -> list[Draft]:
    """Start from LM-PU's labels; add, drop or swap one item while mean identification rises."""
    frequency = members.frequency
    # A cluster so mixed that no item reaches the floor still gets its commonest.
    floor = np.minimum(MIN_SHARE * members.sizes - _TIE, frequency.max(axis=1))
    eligible = frequency >= floor[:, None]
    held = members.table(top_scoring(members, size, eligible))
    worth = members.distinct.weights / members.sizes[members.cluster]
    itemsets = (members.itemsets, members.lengths, members.cluster)
    best, ties, own = _matches(*itemsets, held)

    changed = True
    while changed:
        changed = False
        for cluster in range(members.k):
            report("Refining labels", cluster / members.k)
            _withdraw(*itemsets[:2], held, cluster, held.sum(axis=0), best, ties)
            credits = _credits(members.cluster == cluster, own == best, ties, worth)
            items = np.flatnonzero(eligible[cluster])
            while _improve(members, held, cluster, items, size, best, credits):
                changed = True
            _enter(*itemsets, held, cluster, best, ties, own)
    return [Draft(members.rules.used_items[np.flatnonzero(label)]) for label in held.T]


def _credits(
    is_member: np.ndarray, own_leads: np.ndarray, ties: np.ndarray, worth: np.ndarray
) -> np.ndarray:
    """What each itemset earns if the label under search loses to, ties or beats the best other."""
    is_right_elsewhere = own_leads & ~is_member
    lose = is_right_elsewhere / np.maximum(ties, 1)
    tie = (is_right_elsewhere | is_member) / (ties + 1)
    return np.column_stack([lose, tie, is_member]) * worth[:, None]


def _improve(
    members: Members,
    held: np.ndarray,
    cluster: int,
    eligible: np.ndarray,
    size: int,
    rival: np.ndarray,
    credits: np.ndarray,
) -> bool:
    """Make the best single change to one label. A copy of another label changes at any price."""
    label = np.flatnonzero(held[:, cluster])
    # Row r drops label[r] and column c adds item c; the last of each stands for no item.
    totals = _totals(members.itemsets, members.lengths, label, len(held), rival, credits)
    allowed = np.zeros(totals.shape, bool)
    allowed[:, eligible] = True
    allowed[:, label] = False
    allowed[-1] &= len(label) < size
    allowed[:-1, -1] = len(label) > 1

    def differs(items: np.ndarray) -> bool:
        holders = np.flatnonzero(held[items].all(axis=0))
        return not (held[:, holders[holders != cluster]].sum(axis=0) == len(items)).any()

    if differs(label):
        allowed &= totals > totals[-1, -1] + _TIE
    rows, columns = np.nonzero(allowed)
    for move in np.argsort(-totals[rows, columns].round(11), kind="stable"):
        dropped, added = rows[move], columns[move]
        items = np.concatenate([label[:dropped], label[dropped + 1 :], [added]])
        items = items[items < len(held)]
        if differs(items):
            held[:, cluster] = 0
            held[items, cluster] = 1
            return True
    return False


@kernel
def _totals(
    itemsets: np.ndarray,
    lengths: np.ndarray,
    label: np.ndarray,
    item_count: int,
    rival: np.ndarray,
    credits: np.ndarray,
) -> np.ndarray:
    """The summed credit after every possible drop and add.

    An added item raises the overlap only of the itemsets that hold it, so one pass prices all.
    """
    size = len(label)
    place = np.full(item_count, size + 1)
    for at in range(size):
        place[label[at]] = at
    totals, base = np.zeros((size + 1, item_count + 1)), np.zeros(size + 1)

    def credit(index: int, overlap: int, label_size: int) -> float:
        match = overlap / (lengths[index] + label_size - overlap)
        return credits[index, int(match >= rival[index]) + int(match > rival[index])]

    for index in range(len(itemsets)):
        if credits[index, 1] == 0:
            continue
        shared = overlap = 0
        for at in range(lengths[index]):
            shared |= 1 << place[itemsets[index, at]]
            overlap += place[itemsets[index, at]] < size
        for dropped in range(size + 1):
            left, left_size = overlap - (shared >> dropped & 1), size - (dropped < size)
            totals[dropped, item_count] += credit(index, left, left_size)
            missed = credit(index, left, left_size + 1)
            base[dropped] += missed
            extra = credit(index, left + 1, left_size + 1) - missed
            if extra:
                for at in range(lengths[index]):
                    totals[dropped, itemsets[index, at]] += extra
    for dropped in range(size + 1):
        for item in range(item_count):
            totals[dropped, item] += base[dropped]
    return totals


@kernel
def _match(
    itemsets: np.ndarray, lengths: np.ndarray, index: int, held: np.ndarray, label: int, size: int
) -> float:
    overlap = 0
    for at in range(lengths[index]):
        overlap += held[itemsets[index, at], label]
    return overlap / (lengths[index] + size - overlap)


@kernel
def _enter(
    itemsets: np.ndarray,
    lengths: np.ndarray,
    cluster: np.ndarray,
    held: np.ndarray,
    label: int,
    best: np.ndarray,
    ties: np.ndarray,
    own: np.ndarray,
) -> None:
    """Count a label into each itemset's best match, number of labels tied there, and own match."""
    size = held[:, label].sum()
    for index in range(len(itemsets)):
        match = _match(itemsets, lengths, index, held, label, size)
        if match > best[index]:
            best[index], ties[index] = match, 0
        ties[index] += match == best[index]
        if cluster[index] == label:
            own[index] = match


@kernel
def _withdraw(
    itemsets: np.ndarray,
    lengths: np.ndarray,
    held: np.ndarray,
    label: int,
    sizes: np.ndarray,
    best: np.ndarray,
    ties: np.ndarray,
) -> None:
    """Undo `_enter`. Only where this label led alone are the others compared again."""
    for index in range(len(itemsets)):
        ties[index] -= _match(itemsets, lengths, index, held, label, sizes[label]) == best[index]
        if ties[index]:
            continue
        best[index] = -1
        for other in range(len(sizes)):
            match = _match(itemsets, lengths, index, held, other, sizes[other])
            if other != label and match >= best[index]:
                ties[index] = ties[index] + 1 if match == best[index] else 1
                best[index] = match


def _matches(
    itemsets: np.ndarray, lengths: np.ndarray, cluster: np.ndarray, held: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    best, ties, own = (
        np.zeros(len(cluster)),
        np.zeros(len(cluster), np.int64),
        np.zeros(len(cluster)),
    )
    for label in range(held.shape[1]):
        _enter(itemsets, lengths, cluster, held, label, best, ties, own)
    return best, ties, own
