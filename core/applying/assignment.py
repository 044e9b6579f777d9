"""Each new basket's or row's theme, or its driver."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ..clustering.clusters import Clusters
from ..data.transactions import Account, Transactions
from ..export.table import Column, Table
from ..ground.errors import InputError
from ..pipeline.themes import Themes
from ..summaries.clusters import summarise
from ..tables.drivers import Drivers
from ..tables.profiles import Profiles
from ..theme_search.themes import ItemThemes
from .matching import itemsets_held
from .new_data import NewData

if TYPE_CHECKING:
    import pandas as pd


def assign(found: Themes | Clusters | Drivers, data: Any) -> "pd.DataFrame":
    """Give each basket or row its theme, or its driver.

    A basket gets the theme of most of its items, and a row the first profile or driver whose
    conditions it meets. Of clusters of rules, it gets the one with most rules that it holds.

    Parameters
    ----------
    found : Themes, Clusters or Drivers
        The result of `themes`, `cluster` or `drivers`.
    data : anything that `read` takes
        New data, or the same again, laid out like the data that the result was found in.

    Returns
    -------
    pandas.DataFrame
        A row per basket or row, with its key where it has one. `theme` or `driver` is numbered
        from 1, as on the page, with 0 for none, and `title` names it. Drivers add their held-out
        `rate`. A pandas frame with a row per transaction keeps its index.

    Examples
    --------
    >>> found = themes([["tea", "milk"], ["nails", "saw"]] * 50)
    >>> assign(found, [["saw", "nails"], [], ["milk", "tea", "gin"]])["theme"].tolist()
    [2, 0, 1]
    """
    if isinstance(found, Clusters):
        found = Themes(found, found.label())
    if not isinstance(found, Themes | Drivers):
        kind = type(found).__name__
        raise InputError(f"assign takes the result of themes, cluster or drivers, not {kind}.")
    fit = _columns_of(found) if isinstance(found, Drivers) else found.clusters.rules.data
    new = NewData.of(fit, data)
    return new.frame(assignment_table(found, new), np.arange(len(new)))


def _columns_of(found: Drivers) -> Transactions:
    """Drivers keep no rows, so a table of one empty row stands for their data."""
    names = tuple(one.column for one in found.columns)
    account = Account(columns=dict.fromkeys(names, "value"), settings={"item_columns": names})
    return Transactions((), np.zeros(2, np.int64), np.empty(0, np.int32), "table", account=account)


def assignment_table(found: Themes | Drivers, new: NewData) -> Table:
    more = {}
    if isinstance(found, Drivers):
        noun, numbers, titles = "driver", found.driver_of(new.own) + 1, list(map(str, found))
        rates = (one.held_out if one.held_out.rows else one.counted for one in found)
        shares = np.array([rate.share for rate in (found.rest, *rates)])
        more["rate"] = Column(shares[numbers].__getitem__)
    else:
        noun, numbers = "theme", _clusters_of(found.clusters, new) + 1
        titles = [one.title for one in summarise(*found)]
    named = {noun: Column(numbers.__getitem__), "title": Column(numbers.__getitem__, ["", *titles])}
    return new.table(f"{noun.capitalize()}s", np.arange(len(new)), named | more)


def _clusters_of(clusters: Clusters, new: NewData) -> np.ndarray:
    if isinstance(clusters, Profiles):
        return clusters.profile_of(new.own)
    if isinstance(clusters, ItemThemes):
        return clusters.basket_themes(new.coded)
    rules, best, most = clusters.rules, np.full(len(new), -1), np.zeros(len(new), np.int64)
    for one in range(len(clusters)):
        itemsets = rules.itemsets[rules.itemset[clusters.groups == one]]
        held = sum(masks.sum(axis=0) for masks in itemsets_held(rules, new, itemsets))
        best[held > most], most = one, np.maximum(most, held)
    return best
