"""Findings: the few distinct rules that beat chance."""

from dataclasses import dataclass

import numpy as np

from ..mining import thresholds
from ..mining.miner import mine
from ..mining.search import Search, item_codes, item_roles
from ..mining.settings import MiningSettings
from ..phrases import counted
from ..rules import Rules
from ..settings import Settings, setting, takes
from ..transactions import Transactions
from .chance import ERROR_RATE
from .finding import FindingList, noun_for
from .ranking import fresh_first, itemset_keys, strongest_per_itemset
from .soundness import evidence_below
from .substitutes import substitutes

MIN_COUNT, MAX_LENGTH, MAX_EXAMINED = 20, 3, 500_000
NEAR_CERTAIN = 0.99


@dataclass(frozen=True)
class FindingSettings(Settings):
    about: str = setting(
        str, "", "About one item", "Find only what marks this item, such as class=poisonous."
    )


@dataclass(frozen=True, eq=False, repr=False)
class Findings:
    """Each list is best first."""

    together: FindingList
    substitutes: FindingList  # common items that avoid each other
    dependencies: FindingList  # rules of a table that all but never fail
    about: str  # the item that was asked about, as the data spells it
    examined: int  # rules
    min_count: int  # the transactions that each of those is in
    notices: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"<Findings: {self.summary}>"

    @property
    def summary(self) -> str:
        data, count = self.together.data, len(self.together) + len(self.dependencies)
        enough = f"at least {counted(self.min_count, noun_for(data))}"
        if not self.examined:
            pair = f"{self.about} and any other item are" if self.about else "any two items are"
            return f"Nothing can be said: a finding needs {enough}, more than {pair} in together."
        subject = f" that lead to {self.about}" if self.about else ""
        examined = (
            f"{counted(self.examined, 'rule')} of two or three items{subject}, each in {enough}"
        )
        allowing = "the number of rules" if data.is_tabular else "basket size and their number"
        if not count:
            return (
                f"Nothing holds. We tested {examined}. "
                f"Allowing for {allowing}, chance could explain every one."
            )
        return (
            f"We tested {examined}. Allowing for {allowing}, "
            f"{counted(count, 'combination')} of items beat{'s' * (count == 1)} chance."
        )


def transactions_of(source: Transactions | Rules, purpose: str) -> Transactions:
    if isinstance(source, Transactions):
        return source
    source.need_transactions(purpose)
    return source.data


@takes(FindingSettings)
def findings(source: Transactions | Rules, settings: FindingSettings) -> Findings:
    """What holds beyond chance. It makes its own search, so of rules it takes only their data."""
    data = transactions_of(source, "Testing against chance")
    about = item_codes(data, (settings.about,))[0] if settings.about else None
    name = "" if about is None else data.items[about]
    rules = candidates(data, MAX_LENGTH, MAX_EXAMINED, (name,) if name else ())
    level = ERROR_RATE / max(len(rules), 1)  # Bonferroni
    tested = evidence_below(rules, level)
    rows = np.flatnonzero(tested.p_value <= level)
    sides = (rules.itemsets[side[rows]] for side in (rules.antecedent, rules.consequent))
    found = FindingList(data, *sides, rules.n_a[rows], *(column[rows] for column in tested))

    # What marks an item for certain is the best answer to a question about that item.
    is_certain = (found.n_ab >= NEAR_CERTAIN * found.n_a) & (data.is_tabular and about is None)
    keys = itemset_keys(found)
    together = strongest_per_itemset(found[~np.isin(keys, keys[is_certain])])
    return Findings(
        fresh_first(together, -1 if about is None else about),
        substitutes(data, about),
        fresh_first(strongest_per_itemset(found[is_certain])),
        name,
        len(rules),
        max(rules.thresholds.min_count, MIN_COUNT),
    )


def candidates(
    data: Transactions, max_length: int, most: int, require_right: tuple[str, ...] = ()
) -> Rules:
    """The rules of any confidence, at the lowest count from `MIN_COUNT` that gives `most`."""
    roles = item_roles(data, MiningSettings(require_right=require_right))
    count = thresholds.lowest_count(Search(data, roles, 0.0, max_length, 1), MIN_COUNT, most, 2)
    support = thresholds.support_for(min(count, len(data)), len(data))
    rules = mine(data, support, 0, max_length, require_right=require_right)
    return rules.take(rules.n_ab >= MIN_COUNT) if len(data) < MIN_COUNT else rules
