"""What the transactions of each cluster are worth, and the clusters in order of that."""

from dataclasses import dataclass

import numpy as np

from ..covers import Covers, ItemBits
from ..errors import SettingError
from ..kernels import spans
from ..progress import report
from .clusters import Clusters

RANKINGS = {"transactions": "Transactions", "value": "Value", "rules": "Rules"}
_WORDS_AT_ONCE = 1 << 22


@dataclass(frozen=True, eq=False)
class Worth:
    """A transaction counts in full towards every cluster that covers it."""

    column: str
    values: np.ndarray  # per cluster, the sum of the amounts of the transactions that it covers
    total: float  # of all transactions
    notices: tuple[str, ...] = ()

    def spelled(self, cluster: int) -> str:
        value = self.values[cluster]
        return f"{value:,.0f}" if abs(self.total) >= 10_000 else f"{value:,.2f}"


def worth(clusters: Clusters) -> Worth:
    rules, data = clusters.rules, clusters.rules.data
    if data.amounts is None:
        raise SettingError(
            "The data has no column of amounts, so clusters have no value. Rank by transactions."
        )
    is_known = ~np.isnan(data.amounts.values)
    amounts = np.where(is_known, data.amounts.values, 0)
    # `rules.covers` lets equal transactions share bits, but their amounts differ.
    bits = ItemBits.pack(data, rules.used_items, [np.arange(len(data))])
    covers = Covers(bits, np.zeros(words := bits.starts[-1], np.int64))
    group = clusters.groups[rules.distinct.first_rule]
    values = np.empty(len(clusters))
    for cluster in range(len(clusters)):
        report("Adding up the value of clusters", cluster / len(clusters))
        itemsets, union = rules.distinct.items[group == cluster], np.zeros(words, np.uint64)
        for part in spans(len(itemsets), _WORDS_AT_ONCE // words):
            union |= np.bitwise_or.reduce(covers.of(itemsets[part]).bits)
        is_covered = np.unpackbits(union.view(np.uint8), count=len(data), bitorder="little")
        values[cluster] = _sum(amounts[is_covered.view(bool)])
    unknown = len(data) - np.count_nonzero(is_known)
    notice = (
        f"{unknown:,} of {len(data):,} transactions have no amount, and add nothing to a value."
    )
    return Worth(data.amounts.name, values, _sum(amounts), (notice,) if unknown else ())


def _sum(amounts: np.ndarray) -> float:
    """Sorted, so that rounding does not depend on the order of the rows."""
    return float(np.sort(amounts).sum())


def ranked(clusters: Clusters, by: str, values: Worth | None = None) -> list[int]:
    """The clusters' numbers, the highest first. Ties keep their order."""
    if by not in RANKINGS:
        raise SettingError(f"rank_by must be one of {', '.join(RANKINGS)}, not {by!r}.")
    if by == "value":
        merit = (values or worth(clusters)).values
    else:
        merit = clusters.related_sizes if by == "rules" else clusters.coverage
    return np.argsort(-merit, kind="stable").tolist()
