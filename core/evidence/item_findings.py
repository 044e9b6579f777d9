"""What the data says about one item or a basket, whatever rules were mined."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from ..data.itemsets import group_equal
from ..data.lookup import item_codes
from ..data.rules import Rules
from ..data.transactions import Transactions
from ..finding_search.candidates import following_candidates, leading_candidates
from ..finding_search.finding import FindingList
from ..finding_search.search import MAX_EXAMINED, screened, transactions_of
from ..finding_search.standard import Standard, bonferroni
from ..finding_search.testing import beating_chance, checked
from ..ground.errors import SettingError
from ..ground.settings import setting
from ..ground.signatures import takes
from ..screening import ScreenSettings
from ..statistics.chance import share_interval
from ..statistics.checks import Verdict, check_level

MOST_IN_BASKET, _MOST_PAIRED = 100, 10


@dataclass(frozen=True)
class ItemSettings(ScreenSettings):
    given_items: tuple[str, ...] = setting(
        tuple, (), "Items", "The item or basket that the Items page asks the data about."
    )


@dataclass(frozen=True, eq=False)
class ItemFindings:
    """What passed every check comes first, and within that the most reliable."""

    every: FindingList
    leading_count: int
    standard: Standard
    notices: tuple[str, ...] = ()

    @property
    def leading(self) -> FindingList:
        """The rules that lead to the item. A basket of several has none."""
        return self.every[: self.leading_count]

    @property
    def following(self) -> FindingList:
        """For each item that follows, the most reliable rule that leads to it."""
        return self.every[self.leading_count :]


@takes(ItemSettings)
def item_findings(source: Transactions | Rules, settings: ItemSettings) -> ItemFindings:
    given = transactions_of(source, "Testing against chance")
    data = screened(given, settings)
    basket = sorted(set(item_codes(data, settings.given_items)))
    if not 0 < len(basket) <= MOST_IN_BASKET:
        raise SettingError(f"A basket must have from 1 to {MOST_IN_BASKET} items.")
    rarest = sorted(basket, key=lambda item: data.item_counts[item])[:_MOST_PAIRED]
    lefts = [*((item, -1) for item in basket), *combinations(sorted(rarest), 2)]
    searches = [following_candidates(data, np.array(lefts))]
    if len(basket) == 1:
        searches.insert(0, leading_candidates(data, basket[0], MAX_EXAMINED))
    examined = max(map(len, searches))  # a pair that follows is among those that lead
    lists = [beating_chance(rules, bonferroni(examined)) for rules in searches]
    level = check_level(max(map(len, lists)))
    *leading, following = (_most_reliable(checked(found, level)) for found in lists)
    following = following[group_equal(following.right[:, 0])[1]]
    standard = Standard.of(data, examined, level, np.empty((0, 2), np.int32))
    every = replace(FindingList.joined([*leading, following]), data=given)
    return ItemFindings(every, len(every) - len(following), standard)


def _most_reliable(found: FindingList) -> FindingList:
    floor, _ = share_interval(found.n_ab, found.n_a)
    return found[np.lexsort((-floor, found.verdict != Verdict.HOLDS))]
