"""Two segments: the rules, clusters and items that really differ between them."""

from dataclasses import dataclass, replace

import numpy as np

from ..clustering.clusters import Clusters
from ..data.itemsets import group_equal
from ..data.transactions import Transactions
from ..data.wording import noun_for
from ..finding_search.candidates import MIN_COUNT
from ..finding_search.search import transactions_of
from ..ground.errors import SettingError
from ..ground.phrases import counted
from ..ground.settings import Settings, setting
from ..ground.signatures import takes
from .cluster_shares import compare_clusters, covered_by
from .difference import KINDS, Difference, Segments
from .shares import Sample, Tests, compare_items, compare_shares
from .splits import Split, split_by, splits
from .strengths import compare_rules, pair_keys

MOST_LISTED = 1_000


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


@takes(SegmentSettings)
def segments(source: Transactions | Clusters, settings: SegmentSettings) -> Segments:
    """Find what really differs between two countries, stores, periods or other segments.

    Basket size, regular customers and the number of tests are allowed for.

    Parameters
    ----------
    source : Transactions or Clusters
        Items and rules of two items are compared, and also the clusters if those are given.

    Returns
    -------
    Segments
        The differences that chance does not explain, the clearest first.

    Examples
    --------
    >>> data = read("assets/samples/penguins.csv.gz")
    >>> found = segments(data, by="species", segment="Adelie", versus="Gentoo")
    >>> found.sizes
    (152, 124)
    """
    data = data_of(source, "Comparing segments")
    split = split_by(data, settings.by)
    names, masks, notices = _sides(split, settings, noun_for(data))
    return replace(contrast(source, names, masks, split.name, split.items), notices=notices)


def data_of(source: Transactions | Clusters, purpose: str) -> Transactions:
    """The transactions, or an error that says that `purpose` needs them."""
    return transactions_of(source.rules if isinstance(source, Clusters) else source, purpose)


def contrast(
    source: Transactions | Clusters,
    names: tuple[str, str],
    masks: np.ndarray,
    by: str = "",
    skipped: tuple[int, ...] = (),
    with_rules: bool = True,
) -> Segments:
    """Compare the transactions of two masks. The `skipped` items are those of the column `by`."""
    data = data_of(source, "Comparing segments")
    sample = Sample.of(data, masks, data.customers is not None and data.customers.name != by)
    counts = sample.lines.sum(axis=0)
    counts[[*skipped, *data.aside]] = 0
    items = np.flatnonzero(counts >= MIN_COUNT).astype(np.int32)
    is_in_size = np.full(len(data.items), not data.is_tabular)
    is_in_size[data.added] = False
    singles = np.setdiff1d(items, _opposites(data, counts, len(sample.rows))).astype(np.int32)

    tests: dict[str, Tests] = {}
    tests["items"], settled = compare_items(sample, singles, is_in_size)
    if len(doubtful := np.flatnonzero(tests["items"].rests_on_regulars)):
        tests["regulars"] = _without_level(tests["items"], doubtful)
    if sample.sizes_are_apart:
        tests["plain"] = _plain_shares(sample, singles[~tests["items"].passes])
    elif with_rules:
        tests["rules"] = compare_rules(data, sample, items)
    if isinstance(source, Clusters) and (covered := covered_by(source, by, skipped)):
        tests["clusters"] = compare_clusters(source, covered, sample, settled)

    rows = {kind: _clearest(found) for kind, found in tests.items()}
    listed = {
        kind: tuple(_difference(data, kind, tests[kind], row) for row in found[:MOST_LISTED])
        for kind, found in rows.items()
    }
    return Segments(
        data,
        by,
        names,
        (int(masks[0].sum()), int(masks[1].sum())),
        (float(data.own_sizes[masks[0]].mean()), float(data.own_sizes[masks[1]].mean())),
        noun_for(data),
        rules=listed.get("rules", ()),
        clusters=listed.get("clusters", ()),
        items=listed["items"],
        plain=listed.get("plain", ()),
        regulars=listed.get("regulars", ()),
        tested={kind: len(tests[kind].p_value) if kind in tests else 0 for kind in KINDS},
        differing={kind: len(rows.get(kind, ())) for kind in KINDS},
        group=source.noun if isinstance(source, Clusters) else "cluster",
        sizes_are_apart=sample.sizes_are_apart,
        customers=_customer_counts(sample),
    )


def _sides(
    split: Split, settings: SegmentSettings, noun: str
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
            raise SettingError(f"“{name}” has no {noun} {where}. Choose another segment.")
    notices = split.explain((first, second))
    if both.any():
        notices.append(f"Left out the {counted(both.sum(), noun)} in both segments.")
    return (first, second), masks, tuple(notices)


def _opposites(data: Transactions, counts: np.ndarray, rows: int) -> list[int]:
    """The commoner value of each column with just two. The other one's share says the same."""
    if not data.is_tabular:
        return []
    columns = (list(split.items) for split in splits(data).values() if len(split.items) == 2)
    return [two[counts[two].argmax()] for two in columns if counts[two].sum() == rows]


def _plain_shares(sample: Sample, items: np.ndarray) -> Tests:
    tests = compare_shares(sample.regardless_of_size(), sample.lines, items)
    return tests._replace(ratio=np.full(len(items), np.nan))


def _without_level(tests: Tests, rows: np.ndarray) -> Tests:
    """Some rows, which all pass."""
    return Tests(*(column[rows] for column in tests))._replace(level=np.ones(len(rows)))


def _customer_counts(sample: Sample) -> tuple[int, ...]:
    if sample.customers is None:
        return ()
    sides = ~sample.is_second, sample.is_second
    return tuple(1 + int(np.count_nonzero(np.diff(sample.customers[side]))) for side in sides)


def _clearest(tests: Tests) -> np.ndarray:
    """The rows that pass, with one rule per pair of items."""
    rows = np.flatnonzero(tests.passes)
    gap = np.ptp(tests.hits[rows] / tests.totals[rows], axis=1)
    rows = rows[np.lexsort((-gap, tests.p_value[rows]))]
    return rows[group_equal(pair_keys(tests.left[rows], tests.right[rows]))[1]]


def _difference(data: Transactions, kind: str, tests: Tests, row: int) -> Difference:
    left, right, hits, totals, ratio, p_value, *_ = (column[row].tolist() for column in tests)
    consequent, cluster = ((), right) if kind == "clusters" else ((data.items[right],), None)
    antecedent = (data.items[left],) if kind == "rules" else ()
    if not (at_equal_size := 0 < ratio < np.inf and not data.is_tabular):
        ratio = hits[0] * totals[1] / (hits[1] * totals[0]) if hits[1] else np.inf
    counts = tuple(hits), tuple(totals)
    return Difference(antecedent, consequent, cluster, *counts, ratio, p_value, at_equal_size)
