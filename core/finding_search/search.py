"""Findings: the few distinct rules that beat chance."""

from dataclasses import dataclass

import numpy as np

from ..data.lookup import item_codes
from ..data.rules import Rules
from ..data.transactions import Transactions
from ..ground.phrases import counted
from ..ground.settings import Settings, setting
from ..ground.signatures import takes
from ..statistics.chance import ERROR_RATE, moments, upper_tail
from ..statistics.soundness import evidence_below
from .candidates import candidates, leading_candidates
from .finding import FindingList, noun_for
from .ranking import echoes, fresh_first, strongest_per_itemset
from .substitutes import substitutes

MAX_LENGTH, MAX_EXAMINED = 3, 500_000
NEAR_CERTAIN = 0.99


@dataclass(frozen=True)
class FindingSettings(Settings):
    about: str = setting(
        str, "", "About one item", "Find only what marks this item, such as class=poisonous."
    )


@dataclass(frozen=True, eq=False, repr=False)
class Findings:
    """What holds beyond chance. Each list is best first, and has `to_frame()`.

    Attributes
    ----------
    together : sequence of Finding
        Items that go together.
    substitutes : sequence of Finding
        Items that avoid each other.
    dependencies : sequence of Finding
        Rules of a table that all but never fail.
    about : str
        The item that was asked about, as the data spells it.
    examined, min_count : int
        How many rules were tested, and the transactions that each of those is in at least.

    Examples
    --------
    >>> baskets = [["tea", "milk"], ["beer", "nuts"], ["beer", "jam"], ["jam"]] * 40
    >>> findings(read(baskets)).together[0].title
    'milk with tea'
    """

    together: FindingList
    substitutes: FindingList
    dependencies: FindingList
    about: str
    examined: int
    min_count: int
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
        allowing = "so many tests" if data.is_tabular else "basket size and for so many tests"
        if not count:
            verdict = "Nothing holds."
            if avoiding := len(self.substitutes):
                verdict = f"No items go together, though {counted(avoiding, 'pair')} seldom meet"
                verdict += "s." if avoiding == 1 else "."
            return (
                f"{verdict} We tested {examined}. "
                f"Allowing for {allowing}, chance could explain every one."
            )
        return (
            f"We tested {examined}. Allowing for {allowing}, "
            f"{counted(count, 'combination')} of items {'beats' if count == 1 else 'beat'} chance."
        )


def transactions_of(source: Transactions | Rules, purpose: str) -> Transactions:
    if isinstance(source, Transactions):
        return source
    source.need_transactions(purpose)
    return source.data


@takes(FindingSettings)
def findings(source: Transactions | Rules, settings: FindingSettings) -> Findings:
    """The few rules of two or three items that hold beyond chance.

    Parameters
    ----------
    source : Transactions or Rules
        The data. Findings make their own search, so of rules they take only the transactions.

    Returns
    -------
    Findings
        Lists of findings, each with its counts, its interval and a sentence.

    Examples
    --------
    >>> found = findings(read("assets/samples/mushroom.csv.gz"), about="poisonous")
    >>> found.together[0].n_ab
    2160
    """
    data = transactions_of(source, "Testing against chance")
    about = item_codes(data, (settings.about,))[0] if settings.about else None
    name = "" if about is None else data.items[about]
    rules = (
        candidates(data, MAX_LENGTH, MAX_EXAMINED)
        if about is None
        else leading_candidates(data, about, MAX_EXAMINED)
    )
    found = _beating_chance(rules)
    # A table's highest ratios are those of a few odd rows, and its surest rules are trivial,
    # unless one item is asked about.
    is_overview = data.is_tabular and about is None
    is_certain = (found.n_ab >= NEAR_CERTAIN * found.n_a) & is_overview
    certain = found[is_certain]
    together = found[~echoes(found, certain)]
    return Findings(
        fresh_first(strongest_per_itemset(together, is_overview), about),
        fresh_first(substitutes(data, about), about),
        fresh_first(strongest_per_itemset(certain, is_overview), about),
        name,
        len(rules),
        rules.thresholds.min_count,
    )


def _beating_chance(rules: Rules) -> FindingList:
    level = ERROR_RATE / max(len(rules), 1)  # Bonferroni
    _, expected, p_value = evidence_below(rules, level)
    rows = np.flatnonzero(p_value <= level)
    n_a, n_ab, expected, p_value = (x[rows] for x in (rules.n_a, rules.n_ab, expected, p_value))
    if rules.data.is_tabular:
        # Sizes differ there only by empty cells, so a reader expects the ordinary base rate.
        chance = moments(np.array(rules.n), n_a[:, None], rules.n_b[rows, None])
        expected, p_value = chance.expected, np.maximum(p_value, upper_tail(n_ab, *chance))
    left, right = (rules.itemsets[side[rows]] for side in (rules.antecedent, rules.consequent))
    return FindingList(rules.data, left, right, n_a, n_ab, expected, p_value)[p_value <= level]
