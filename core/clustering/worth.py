"""What the transactions of each cluster are worth, and the clusters in order of that."""

from dataclasses import dataclass

import numpy as np

from ..ground.errors import SettingError
from ..ground.progress import report
from .clusters import Clusters

RANKINGS = {"transactions": "Transactions", "value": "Value", "rules": "Rules"}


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
    group = clusters.groups[rules.distinct.first_rule]
    values = np.empty(len(clusters))
    for cluster in range(len(clusters)):
        report("Adding up the value of clusters", cluster / len(clusters))
        is_covered = rules.covers.holding_any(rules.distinct.patterns[group == cluster])
        values[cluster] = _sum(amounts[is_covered])
    unknown = len(data) - np.count_nonzero(is_known)
    notice = (
        f"{unknown:,} of {len(data):,} transactions have no amount, and add nothing to a value."
    )
    return Worth(data.amounts.name, values, _sum(amounts), (notice,) if unknown else ())


def _sum(amounts: np.ndarray) -> float:
    """Sorted, so that rounding does not depend on the order of the rows."""
    return float(np.sort(amounts).sum())


def rankings(clusters: Clusters) -> list[str]:
    """Those of `RANKINGS` that the data allows."""
    rules = clusters.rules
    has = {"transactions": rules.has_transactions, "value": rules.data.amounts, "rules": True}
    return [key for key in RANKINGS if has[key]]


def merits(clusters: Clusters, by: str, values: Worth | None = None) -> np.ndarray:
    if by not in RANKINGS:
        raise SettingError(f"rank_by must be one of {', '.join(RANKINGS)}, not {by!r}.")
    if by == "value":
        return (values or worth(clusters)).values
    by_size = by == "rules" or not clusters.rules.has_transactions
    return clusters.related_sizes if by_size else clusters.coverage


def ranked(clusters: Clusters, by: str, values: Worth | None = None) -> list[int]:
    """The clusters' numbers, the highest first. Without transactions, size stands in for them."""
    return np.argsort(-merits(clusters, by, values), kind="stable").tolist()
