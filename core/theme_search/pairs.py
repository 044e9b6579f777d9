"""How much more often each two items share a basket than baskets of their size would give."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..compiled.intrinsics import zeroed
from ..compiled.kernels import at_once, kernel, shares, spans
from ..data.itemsets import renumbering, scramble
from ..data.transactions import Transactions
from ..ground.progress import report

MOST_ITEMS = 1_500
_USUAL_FLOOR = 10  # baskets that an item must be in
_LAST_EXACT_SIZE, _BAND_STEP = 11, 1.15
WEIGHT_STEP = 2**-12  # sums of such weights are exact, so the order of the baskets cannot matter
_MOST_PAIRS = 2e9  # to count; beyond that a sample of the baskets does as well
_MOST_SHUFFLED_LINES = 1_000_000
_FITTING_ROUNDS = 12


class Baskets(NamedTuple):
    """Some of the baskets of a dataset, in bands of similar size."""

    offsets: np.ndarray
    codes: np.ndarray
    chosen: np.ndarray  # the numbers of the baskets
    band: np.ndarray  # of each basket, chosen or not
    weights: np.ndarray  # of each band

    @classmethod
    def of(cls, data: Transactions) -> "Baskets":
        """A pair counts less in a large basket, so that wholesale orders do not decide all."""
        of_size = np.bincount(data.own_sizes, minlength=1)
        sizes = np.arange(len(of_size))
        steps = np.log(sizes.clip(_LAST_EXACT_SIZE + 1) / (_LAST_EXACT_SIZE + 1))
        band = np.minimum(sizes, _LAST_EXACT_SIZE + 1) + (steps / np.log(_BAND_STEP)).astype(int)
        mean_size = np.bincount(band, of_size * sizes) / np.bincount(band, of_size).clip(1)
        weights = np.round((mean_size - 1).clip(1) ** -0.5 / WEIGHT_STEP) * WEIGHT_STEP
        pairs = of_size @ np.minimum(sizes, MOST_ITEMS) ** 2 / 2
        chosen = np.arange(len(data))
        if pairs > _MOST_PAIRS:
            chosen = np.sort(random_order(data, 0)[: int(len(data) * _MOST_PAIRS / pairs)])
        band = band.astype(np.uint8)[data.own_sizes]
        return cls(data.offsets, data.codes, chosen, band, weights)


def random_order(data: Transactions, seed: int) -> np.ndarray:
    """The baskets in a seeded order that depends on what they hold, and not on their rows."""
    keys, sums = scramble(len(data.items)), []
    for part in spans(len(data), 1 << 18):
        offsets = data.offsets[part.start : part.stop + 1]
        running = np.cumulative_sum(
            keys[data.codes[offsets[0] : offsets[-1]]], include_initial=True
        )
        sums.append(np.diff(running[offsets - offsets[0]]))
    return np.random.default_rng(seed).permutation(np.argsort(np.concatenate(sums)))


def product_mask(data: Transactions) -> np.ndarray:
    """The items that may be in a theme: all but fees and added categories."""
    is_product = np.ones(len(data.items), bool)
    is_product[data.aside] = is_product[data.added] = False
    return is_product


def common_items(data: Transactions) -> np.ndarray:
    """The items whose pairs are counted, the commonest first."""
    counts = np.where(product_mask(data), data.item_counts, 0)
    floor = min(_USUAL_FLOOR, max(len(data) // 20, 2))
    return np.argsort(-counts, kind="stable")[: min(MOST_ITEMS, np.count_nonzero(counts >= floor))]


@dataclass(frozen=True, eq=False)
class Pairs:
    """Weighted counts of pairs. The counts of parts of the data add up to those of the whole."""

    observed: np.ndarray  # float32, items × items, with a zero diagonal
    lines: np.ndarray  # bands × items, and a last column for all other items
    partners: np.ndarray  # bands × items: the pairs that an item is in
    weights: np.ndarray  # of each band

    def __len__(self) -> int:
        return len(self.observed)

    @cached_property
    def counts(self) -> np.ndarray:
        """The number of baskets that hold each item."""
        return self.lines[:, :-1].sum(axis=0)

    @cached_property
    def rates(self) -> np.ndarray:
        """Bands × items. By chance, i and j share rates[i] · rates[j] baskets of a band.

        They are fitted so that each item is expected in as many pairs as it has. An item is no
        partner of its own, which the plain product of counts overlooks.
        """
        rates = self.partners / np.sqrt(self.partners.sum(axis=1, keepdims=True).clip(1))
        for _ in range(_FITTING_ROUNDS):
            others = rates.sum(axis=1, keepdims=True) - rates
            rates = np.sqrt(rates * self.partners / others.clip(1e-9))
        return rates.astype(np.float32)

    @cached_property
    def excess(self) -> np.ndarray:
        """Observed less expected."""
        excess = self.observed - (self.rates.T * self.weights.astype(np.float32)) @ self.rates
        np.fill_diagonal(excess, 0)
        return excess

    def variance(self, items: np.ndarray) -> np.ndarray:
        """That of `observed` by chance, among some items."""
        spread = self.rates[:, items] * self.weights[:, None].astype(np.float32)
        variance = spread.T @ spread
        np.fill_diagonal(variance, 0)
        return variance


def count_pairs(baskets: Baskets, items: np.ndarray, item_count: int) -> Pairs:
    """Count the pairs of some items, which are numbered by their place in `items`."""
    report("Counting pairs of items")
    place, parts = renumbering(items, item_count), shares(len(baskets.chosen))
    observed = np.zeros((len(parts), len(items), len(items)))
    lines, partners = np.zeros((2, len(parts), len(baskets.weights), len(items) + 1), np.int64)

    def count(part: int) -> None:
        some = baskets._replace(chosen=baskets.chosen[parts[part]])
        _add_pairs(*some, place, observed[part], lines[part], partners[part])

    at_once(count, range(len(parts)))
    one_way = observed.sum(axis=0).astype(np.float32) if len(parts) > 1 else observed[0]
    one_way = one_way.astype(np.float32, copy=False)
    return Pairs(
        one_way + one_way.T, lines.sum(axis=0), partners.sum(axis=0)[:, :-1], baskets.weights
    )


def shuffled_pairs(baskets: Baskets, pairs: Pairs, seed: int = 0) -> Pairs:
    """The pairs in baskets of the same sizes, filled at random from the items of their band."""
    random, bands = np.random.default_rng(seed), baskets.band[baskets.chosen]
    step = -(-pairs.lines.sum() // _MOST_SHUFFLED_LINES)
    all_sizes = np.diff(baskets.offsets)[baskets.chosen]
    longest = all_sizes.max() + 1
    # Sorted by band and size, through a count of each, so that the order of rows cannot matter.
    of_kind = np.bincount(bands.astype(np.int64) * longest + all_sizes)
    kinds = np.flatnonzero(of_kind)
    band, sizes = np.divmod(np.repeat(kinds, -(-of_kind[kinds] // step)), longest)
    codes = [
        random.permutation(np.repeat(np.arange(len(own)), random.multinomial(n, own / own.sum())))
        for own, n in zip(pairs.lines, np.bincount(band, sizes).astype(int), strict=False)
        if n
    ]
    copy = Baskets(
        np.append(0, np.cumsum(sizes)),
        np.concatenate(codes).astype(np.int32),
        np.arange(len(sizes)),
        band.astype(np.uint8),
        baskets.weights,
    )
    return count_pairs(copy, np.arange(len(pairs)), len(pairs) + 1)


@kernel
def _add_pairs(
    offsets: np.ndarray,
    codes: np.ndarray,
    chosen: np.ndarray,
    band: np.ndarray,
    weights: np.ndarray,
    place: np.ndarray,
    observed: np.ndarray,
    lines: np.ndarray,
    partners: np.ndarray,
) -> None:
    """Add each pair to one of its two cells. An item counts once in a basket."""
    count = len(observed)
    held, last_seen = np.empty(count, np.uint32), zeroed(np.empty(count, np.int64))
    for basket in chosen:
        own, size = band[basket], 0
        for at in range(offsets[basket], offsets[basket + 1]):
            item = place[codes[at]]
            if item < 0:
                lines[own, count] += 1
            elif last_seen[item] != basket + 1:
                last_seen[item], held[size], size = basket + 1, item, size + 1
        weight = weights[own]
        for first in range(size):
            lines[own, held[first]] += 1
            partners[own, held[first]] += size - 1
            row = observed[held[first]]
            for second in range(first):
                row[held[second]] += weight
