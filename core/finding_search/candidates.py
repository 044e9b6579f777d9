"""The rules that get tested. Any confidence will do; only their number limits the support."""

from dataclasses import replace

import numpy as np

from ..data.itemsets import used_items
from ..data.rules import Rules, Thresholds
from ..data.sets.group_bits import GroupBits
from ..data.transactions import Transactions
from ..mining.search import Search, item_roles
from ..mining.settings import MiningSettings
from ..mining.thresholds import itemset_budget, lowest_count

MIN_COUNT = 20
_FIRST_TRIAL = 0.002  # a support; on large data a first trial at `MIN_COUNT` would be wasted
_SPARE = 4


def candidates(data: Transactions, max_length: int, most: int) -> Rules:
    """The rules at the lowest count from `MIN_COUNT` up that gives at most `most`."""
    search = Search(data, item_roles(data, MiningSettings()), 0.0, max_length, 1)
    start = max(int(_FIRST_TRIAL * len(data)), MIN_COUNT)
    count = lowest_count(search, start, most, _SPARE)
    if count == start > MIN_COUNT:
        count = lowest_count(search, MIN_COUNT, most, _SPARE)
    count = max(count, MIN_COUNT)
    used = Thresholds(count / len(data), count, 0.0, max_length)
    return search.run(count, most, itemset_budget(most)).as_rules(data, used, ())


def leading_candidates(data: Transactions, item: int, most: int) -> Rules:
    """The rules from one or two items to `item`, sought only in the transactions that hold it."""
    rivals = data.conflicts[(data.conflicts == item).any(axis=1)]
    others = np.setdiff1d(np.arange(len(data.items)), [item, *rivals.ravel(), *data.aside])
    with_item = restricted(data, data.holding(np.array([item])), others)
    paired = candidates(with_item, 2, 2 * most)  # each pair gives two rules there
    singles = np.flatnonzero(with_item.item_counts >= paired.thresholds.min_count)
    pairs = paired.itemsets[np.unique(paired.itemset)].reshape(-1, 2)
    lefts = np.vstack([np.column_stack([singles, np.full_like(singles, -1)]), pairs])
    return counted_rules(data, lefts, np.array([[item]]), paired.thresholds)


def following_candidates(data: Transactions, lefts: np.ndarray) -> Rules:
    """The rules from each of some itemsets to any item that none of them has."""
    barred = np.concatenate([lefts.ravel(), data.aside])
    rows, rights = [], []
    for row, left in enumerate(lefts):
        lines = data.codes[np.repeat(data.holding(left), data.sizes)]
        rivals = data.conflicts[np.isin(data.conflicts, left).any(axis=1)]
        common = np.flatnonzero(np.bincount(lines) >= MIN_COUNT)
        rights.append(np.setdiff1d(common, np.append(barred, rivals)))
        rows.append(np.full(len(rights[-1]), row))
    used = Thresholds(MIN_COUNT / len(data), MIN_COUNT, 0.0, lefts.shape[1] + 1)
    return counted_rules(data, lefts[np.concatenate(rows)], np.concatenate(rights)[:, None], used)


def restricted(data: Transactions, among: np.ndarray, items: np.ndarray) -> Transactions:
    """The transactions of a mask with only some of their items, for mining. Codes stay the same."""
    is_kept = np.repeat(among, data.sizes) & np.isin(data.codes, items, kind="table")
    ends = np.append(0, np.cumsum(is_kept))[data.offsets[1:][among]]
    return replace(data, offsets=np.append(0, ends), codes=data.codes[is_kept])


def counted_rules(
    data: Transactions, lefts: np.ndarray, rights: np.ndarray, thresholds: Thresholds
) -> Rules:
    """The rules from some itemsets, in the order given. `rights` has a row each, or one for all."""
    count, width, padding = len(lefts), lefts.shape[1], len(data.items)
    itemsets = np.full((2 * count + len(rights), width + rights.shape[1]), padding, np.int32)
    itemsets[: 2 * count, :width] = np.tile(np.where(lefts < 0, padding, lefts), (2, 1))
    itemsets[count : 2 * count, width:] = itemsets[2 * count :, width:] = rights
    itemsets.sort()
    itemsets[itemsets == padding] = -1
    bits = GroupBits(data, used_items(itemsets, padding), [np.arange(len(data))])
    counts = bits.count_by_group(itemsets)[:, 0].astype(np.int64)
    left = np.arange(count, dtype=np.int32)
    rows = left, 2 * count + left % max(len(rights), 1), left + count
    n_a, n_b, n_ab = (counts[side] for side in rows)
    return Rules(data, itemsets, *rows, n_a, n_b, n_ab, thresholds)
