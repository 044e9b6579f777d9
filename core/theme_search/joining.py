"""Passes over all baskets: which theme a rare item is tied to, and what each theme covers."""

import numpy as np

from ..compiled.intrinsics import zeroed
from ..compiled.kernels import at_once, kernel
from ..compiled.kernels import shares as thread_shares
from ..data.itemsets import renumbering
from ..data.transactions import Transactions
from .grouping import LOYALTY, membership
from .pairs import WEIGHT_STEP, Baskets, product_mask
from .places import Places

_FEWEST_BASKETS = 5
_CLEAR_TIE = 3.0  # standard deviations; the best of a dozen ties passes a lower bar by chance


def with_rare_items(
    data: Transactions, places: Places, group: np.ndarray, earlier: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Each item's theme or -1, and its summed excess with that theme, from the common items'.

    An item stays in its `earlier` theme while it is tied to that at all, and not far
    more to another.
    """
    pairs, held = places.pairs, membership(group, group.max(initial=0) + 1)
    themes, ties = np.full(len(data.items), -1, np.int32), np.zeros(len(data.items), np.float32)
    themes[places.items], ties[places.items] = group, (pairs.excess @ held * held).sum(axis=1)
    rare = np.flatnonzero((themes < 0) & product_mask(data) & (data.item_counts >= _FEWEST_BASKETS))
    if not len(rare):
        return themes, ties

    shares = pairs.lines[:, :-1] @ held / pairs.lines.sum(axis=1, keepdims=True).clip(1)
    shares = np.round(shares / WEIGHT_STEP) * WEIGHT_STEP
    baskets, row_of = Baskets.of(data), renumbering(rare, len(themes))
    parts = np.array_split(baskets.chosen, len(thread_shares(len(baskets.chosen))))
    sums = np.zeros((len(parts), 2, len(rare), held.shape[1]))

    def add(part: int) -> None:
        _add_ties(*baskets._replace(chosen=parts[part]), themes, row_of, shares, *sums[part])

    at_once(add, range(len(parts)))
    excess, variance = sums.sum(axis=0)
    deviations = excess / np.sqrt(variance.clip(1e-9))
    if earlier is not None:
        stays = (earlier[rare, None] == np.arange(held.shape[1])) & (deviations > 0)
        deviations[stays] = LOYALTY * deviations[stays] + _CLEAR_TIE
    best = deviations.argmax(axis=1)
    joins = np.flatnonzero(deviations.max(axis=1) > _CLEAR_TIE)
    themes[rare[joins]], ties[rare[joins]] = best[joins], excess[joins, best[joins]]
    return themes, ties


def basket_counts(data: Transactions, themes: np.ndarray, count: int) -> np.ndarray:
    """How many baskets hold two or more items of each theme."""
    baskets = np.zeros(count + 1, np.int64)
    _count_baskets(data.offsets, data.codes, (themes + 1).astype(np.uint32), baskets)
    return baskets[1:]


@kernel
def _add_ties(
    offsets: np.ndarray,
    codes: np.ndarray,
    chosen: np.ndarray,
    band: np.ndarray,
    weights: np.ndarray,
    themes: np.ndarray,
    row_of: np.ndarray,
    shares: np.ndarray,
    excess: np.ndarray,
    variance: np.ndarray,
) -> None:
    """`shares` is bands × themes: the share of a band's lines that lie in a theme."""
    count = excess.shape[1]
    held = zeroed(np.empty(count + 1, np.int64))
    for basket in chosen:
        start, stop, weight = offsets[basket], offsets[basket + 1], weights[band[basket]]
        for at in range(start, stop):
            held[themes[codes[at]] + 1] += 1
        for at in range(start, stop if held[0] else start):
            row = row_of[codes[at]]
            if row >= 0:
                own_excess, own_variance, own_shares = (
                    excess[row],
                    variance[row],
                    shares[band[basket]],
                )
                for theme in range(np.uint64(count)):
                    expected = (stop - start - 1) * own_shares[theme]
                    own_excess[theme] += weight * (held[theme + np.uint64(1)] - expected)
                    own_variance[theme] += weight * weight * expected
        for theme in range(count + 1):
            held[theme] = 0


@kernel
def _count_baskets(
    offsets: np.ndarray, codes: np.ndarray, slot_of: np.ndarray, baskets: np.ndarray
) -> None:
    held = zeroed(np.empty(len(baskets), np.int64))
    for basket in range(len(offsets) - 1):
        for at in range(offsets[basket], offsets[basket + 1]):
            slot = slot_of[np.uint32(codes[at])]
            held[slot] += 1
            baskets[slot] += held[slot] == 2
        for at in range(offsets[basket], offsets[basket + 1]):
            held[slot_of[np.uint32(codes[at])]] = 0
