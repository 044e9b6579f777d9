"""What the transactions of each cluster are worth."""

from dataclasses import dataclass

import numpy as np

from ..data.wording import noun_for
from ..ground.errors import SettingError
from ..ground.progress import report
from .clusters import Clusters

RANKINGS = {"transactions": "Transactions", "value": "Value", "rules": "Rules"}


@dataclass(frozen=True, eq=False)
class Worth:
    """A transaction counts in full towards every cluster that covers it."""

    MISSING = "The data has no column of amounts, so clusters have no value. Rank by transactions."

    column: str
    values: np.ndarray  # per cluster, the sum of the amounts of the transactions that it covers
    total: float  # of all transactions
    notices: tuple[str, ...] = ()

    def spelled(self, value: float) -> str:
        return f"{value:,.0f}" if abs(self.total) >= 10_000 else f"{value:,.2f}"


def worth(clusters: Clusters) -> Worth:
    """What the transactions that hold a cluster's rules are worth, as a whole.

    Parameters
    ----------
    clusters : Clusters
        Of data with amounts.

    Returns
    -------
    Worth
        `values` has a sum per cluster, and `total` that of all transactions. Two clusters can
        cover one transaction, so the values can add up to more than the total.

    Examples
    --------
    >>> import pandas as pd
    >>> lines = {"order": [1, 1, 2, 2, 3], "item": ["tea", "jam"] * 2 + ["rye"], "price": 2.5}
    >>> data = read(pd.DataFrame(lines), layout="long", key_columns="order", item_columns="item")
    >>> worth(cluster(mine(data), k=1)).values.tolist()
    [10.0]
    """
    data = clusters.rules.data
    if data.amounts is None:
        raise SettingError(Worth.MISSING)
    is_known = ~np.isnan(data.amounts.values)
    amounts = np.where(is_known, data.amounts.values, 0)
    values = np.empty(len(clusters))
    for cluster, size in enumerate(clusters.sizes):
        report("Adding up the value of clusters", cluster / len(clusters))
        values[cluster] = _sum(amounts[clusters.holding_rules(cluster)]) if size else 0
    unknown = len(data) - np.count_nonzero(is_known)
    some = f"{unknown:,} of {len(data):,} {noun_for(data)}s"
    notice = f"{some} have no amount, and add nothing to a value."
    return Worth(data.amounts.name, values, _sum(amounts), (notice,) if unknown else ())


def _sum(amounts: np.ndarray) -> float:
    """Sorted, so that rounding does not depend on the order of the rows."""
    return float(np.sort(amounts).sum())
