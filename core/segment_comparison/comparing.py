"""Two segments: the rules, clusters and items that really differ between them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..clustering.clusters import Clusters
from ..compiled.kernels import in_threads, spans
from ..data.itemsets import group_equal
from ..data.sets.group_bits import GroupBits
from ..data.transactions import Transactions
from ..finding_search.candidates import MIN_COUNT, candidates, restricted
from ..finding_search.finding import noun_for
from ..finding_search.search import transactions_of
from ..ground.errors import SettingError
from ..ground.settings import Settings, setting
from ..ground.signatures import takes
from ..statistics.chance import ERROR_RATE
from ..statistics.contrast import (
    allowances,
    share_ratio,
    share_test,
    size_bands,
    strength_test,
    tie,
)
from .difference import Difference, Segments
from .splits import Split, split_by

KINDS = ("rules", "clusters", "items")
MOST_RULES, MOST_LISTED = 500_000, 1_000
_LEAST_RIGHT, _LEAST_LEFT = 5, 15  # transactions in each segment, for a rule to be compared
_CELLS_PER_TASK = 1 << 20


@dataclass(frozen=True)
class SegmentSettings(Settings):
    by: str = setting(str, "", "Split by", "A column, such as country or the date.")
    segment: str = setting(
        str,
        "",
        "Compare",
        "One of its values, or a period such as 2011-03 or 2011-01..2011-06. "
        "By default the commonest value, or the earlier half.",
    )
    versus: str = setting(str, "", "With", "Another value or period. By default all the rest.")


class _Tests(NamedTuple):
    left: np.ndarray  # item codes, or -1
    right: np.ndarray  # item codes or clusters
    hits: np.ndarray  # tests × segments
    totals: np.ndarray
    ratio: np.ndarray
    p_value: np.ndarray
    allowance: np.ndarray  # the share of its kind's error rate that a test may use


@takes(SegmentSettings)
def segments(source: Transactions | Clusters, settings: SegmentSettings) -> Segments:
    """Compare items and rules of two items, and also the clusters if those are given."""
    clusters = source if isinstance(source, Clusters) else None
    data = transactions_of(
        source.rules if isinstance(source, Clusters) else source, "Comparing segments"
    )
    split = split_by(data, settings.by)
    names, masks, notices = _sides(split, settings)
    contrast = _Contrast(data, masks, split.items)
    tests = {"rules": contrast.of_rules(), "clusters": contrast.of_clusters(clusters)}
    tests["items"] = contrast.of_items()
    # Each kind has a third of the error rate, shared among its tests.
    rows = {kind: _clearest(tests[kind], ERROR_RATE / len(KINDS)) for kind in KINDS}
    return Segments(
        split.name,
        names,
        (int(masks[0].sum()), int(masks[1].sum())),
        (float(data.own_sizes[masks[0]].mean()), float(data.own_sizes[masks[1]].mean())),
        noun_for(data),
        **{
            kind: tuple(_difference(data, kind, tests[kind], row) for row in found[:MOST_LISTED])
            for kind, found in rows.items()
        },
        tested={kind: len(tests[kind].p_value) for kind in KINDS},
        differing={kind: len(rows[kind]) for kind in KINDS},
        notices=notices,
    )


def _sides(
    split: Split, settings: SegmentSettings
) -> tuple[tuple[str, str], np.ndarray, tuple[str, ...]]:
    first, one = split.segment(settings.segment or next(iter(split.offered)))
    second, other = "the rest", split.known() & ~one
    if settings.versus:
        second, other = split.segment(settings.versus)
    elif not other.any():  # a column that is either this value or empty
        other = ~one
    else:
        alike = (value for value, size in split.offered.items() if size == other.sum())
        named = (name for name, mask in map(split.segment, alike) if (mask == other).all())
        second = next(named, second)
    both = one & other
    masks = np.array([one, other]) & ~both
    for name, mask in zip((first, second), masks, strict=True):
        if not mask.any():
            where = "outside the other segment" if both.any() else "in the data"
            raise SettingError(f"“{name}” has no transaction {where}. Choose another segment.")
    notices = split.explain((first, second))
    if both.any():
        notices.append(f"Left out the {both.sum():,} transactions that are in both segments.")
    return (first, second), masks, tuple(notices)


def _clearest(tests: _Tests, error_rate: float) -> np.ndarray:
    """The rows that pass, with one rule per pair of items."""
    rows = np.flatnonzero(tests.p_value <= tests.allowance * error_rate)
    gap = np.ptp(tests.hits[rows] / tests.totals[rows], axis=1)
    rows = rows[np.lexsort((-gap, tests.p_value[rows]))]
    return rows[group_equal(_pair_keys(tests.left[rows], tests.right[rows]))[1]]


def _pair_keys(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    low, high = np.sort([left, right], axis=0).astype(np.int64)
    return (low << 32) + high


def _difference(data: Transactions, kind: str, tests: _Tests, row: int) -> Difference:
    left, right, hits, totals, ratio, p_value, _ = (column[row].tolist() for column in tests)
    consequent, cluster = ((), right) if kind == "clusters" else ((data.items[right],), None)
    antecedent = (data.items[left],) if kind == "rules" else ()
    return Difference(antecedent, consequent, cluster, tuple(hits), tuple(totals), ratio, p_value)


def _covered(clusters: Clusters, skipped: tuple[int, ...]) -> Iterator[np.ndarray]:
    """Each cluster's transactions, by those of its rules that name none of the skipped items."""
    rules, distinct = clusters.rules, clusters.rules.distinct
    is_fair = ~np.isin(distinct.items, skipped).any(axis=1)
    group = np.where(is_fair, clusters.groups[distinct.first_rule], -1)
    for cluster in range(len(clusters)):
        yield rules.covers.holding_any(distinct.patterns[group == cluster])


class _Contrast:
    """Counts by segment and band of size."""

    def __init__(self, data: Transactions, masks: np.ndarray, skipped: tuple[int, ...]) -> None:
        self.data, self.skipped, self.is_member = data, skipped, masks[0] | masks[1]
        members = np.flatnonzero(self.is_member)
        band = size_bands(data.own_sizes[members])
        self.shape = (-1, 2, int(band.max()) + 1)
        cell = masks[1, members] * self.shape[2] + band
        self.cells = [members[cell == number] for number in range(2 * self.shape[2])]
        self.totals = np.array([len(members) for members in self.cells]).reshape(self.shape)
        counts = np.bincount(
            data.codes[np.repeat(self.is_member, data.sizes)], minlength=len(data.items)
        )
        counts[list(skipped)] = 0
        self.items = np.flatnonzero(counts >= MIN_COUNT).astype(np.int32)
        self.bits = GroupBits(data, self.items, self.cells)
        self.alone = self._count(self.items[:, None])

    def of_items(self) -> _Tests:
        return self._shares(self.items, self.alone)

    def of_clusters(self, clusters: Clusters | None) -> _Tests:
        counts = [
            [np.count_nonzero(covered[cell]) for cell in self.cells]
            for covered in (_covered(clusters, self.skipped) if clusters else ())
        ]
        return self._shares(np.arange(len(counts)), np.array(counts, int).reshape(self.shape))

    def of_rules(self) -> _Tests:
        least = self.alone.sum(axis=2).min(axis=1)
        shared = self.items[least >= _LEAST_RIGHT]
        rules = candidates(restricted(self.data, self.is_member, shared), 2, MOST_RULES)
        pairs = rules.itemsets[np.column_stack([rules.antecedent, rules.consequent]), 0]
        pairs = pairs[np.isin(pairs[:, 0], self.items[least >= _LEAST_LEFT])]

        def test(part: slice) -> tuple[np.ndarray, ...]:
            n_a, n_b = self.alone[np.searchsorted(self.items, pairs[part].T)]
            n_ab = self._count(pairs[part])
            shares = n_ab.sum(axis=2), n_a.sum(axis=2), share_ratio(n_ab, n_a)
            table = self.totals, n_a, n_b, n_ab
            return *shares, strength_test(*table), tie(*table)

        parts = spans(len(pairs), _CELLS_PER_TASK // len(self.cells))
        columns = zip(*in_threads(test, parts, "Comparing segments"), strict=True)
        hits, totals, ratio, p_value, ties = map(np.concatenate, columns)
        # A rule and its reverse ask whether one odds ratio differs, so they count as one test.
        left, right = pairs.T
        pair, first = group_equal(_pair_keys(left, right))
        return _Tests(left, right, hits, totals, ratio, p_value, allowances(ties[first])[pair])

    def _shares(self, subjects: np.ndarray, hits: np.ndarray) -> _Tests:
        totals = np.broadcast_to(self.totals, hits.shape)
        shares = hits.sum(axis=2), totals.sum(axis=2), share_ratio(hits, totals)
        verdicts = share_test(hits, totals), allowances(np.zeros(len(hits)))
        return _Tests(np.full_like(subjects, -1), subjects, *shares, *verdicts)

    def _count(self, itemsets: np.ndarray) -> np.ndarray:
        return self.bits.count_by_group(np.ascontiguousarray(itemsets)).reshape(self.shape)
