"""Findings: the few distinct rules that beat chance."""

from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np

from ..data.itemsets import lengths
from ..data.rules import Rules
from ..data.set_aside import SetAside
from ..data.transactions import Transactions
from ..data.wording import noun_for
from ..ground.hooks import Plotted
from ..ground.phrases import counted, listed
from ..ground.settings import Settings, setting
from ..ground.signatures import takes
from ..screening import ScreenSettings, screen
from ..statistics.checks import Verdict, check_level
from ..tables.drivers import Drivers, DriverSettings, drivers_if_asked
from ..tables.outcome import data_about
from .candidates import candidates, leading_candidates
from .finding import FindingList, side_words, size_words
from .products import Product, products
from .ranking import by_stake, descending, echoes, fresh_first, one_per_itemset, ranges_later
from .standard import Standard, bonferroni
from .substitutes import substitutes
from .testing import beating_chance, checked
from .variants import has_variants

MAX_LENGTH, MAX_EXAMINED = 3, 500_000
NEAR_CERTAIN = 0.99
_NO_PRICES = "The findings are ordered by evidence, since the data has no price for each item."


@dataclass(frozen=True)
class _Question(Settings):
    about: str = setting(
        str, "", "About one item", "Find only what marks this item, such as class=poisonous."
    )
    order_by: str = setting(
        str,
        "evidence",
        "Order by",
        "The order of the findings: by the weight of evidence, or with prices by what is at stake.",
        choices={"evidence": "Evidence", "stake": "At stake"},
    )


@dataclass(frozen=True)
class FindingSettings(DriverSettings, _Question):
    """`about` comes first, so that it can be given without its name."""


@dataclass(frozen=True, eq=False, repr=False)
class Findings(Plotted):
    """What holds beyond chance. Each list is best first, and has `to_frame()`.

    Attributes
    ----------
    together : sequence of Finding
        Different products that go together, and that passed every check.
    explained : sequence of Finding
        The pairs that beat basket size but fail a check. Each has a `reason`.
    variants : sequence of Finding
        For each of `products`, the pair of its variants with the most evidence.
    products : tuple of Product
        The products whose variants sell together, each with a `name` and its `variants`.
    substitutes : sequence of Finding
        Items that avoid each other and keep the same company.
    dependencies : sequence of Finding
        Rules of a table that all but never fail.
    drivers : Drivers or None
        Of a table, what drives its `outcome`, or the item that was asked about.
    checked_against : tuple of str
        What the findings allow for: basket size, the period, and the place and customer columns.
    about : str
        The item that was asked about, as the data spells it.
    examined, min_count : int
        How many rules were tested, and the transactions that each of those is in at least.

    Examples
    --------
    >>> baskets = [["tea", "milk"], ["tea"], ["beer"], ["jam"], ["milk"]] * 50
    >>> findings(read(baskets)).together[0].title
    'milk with tea'
    """

    every: FindingList  # the lists, one after another, so that the data is stored once
    ends: tuple[int, ...]
    products: tuple[Product, ...]
    about: str
    order_by: str
    min_count: int
    standard: Standard
    screening: tuple[SetAside, ...]
    drivers: Drivers | None
    notices: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"<Findings: {self.summary}>"

    @property
    def together(self) -> FindingList:
        return self._part(0)

    @property
    def variants(self) -> FindingList:
        return self._part(1)

    @property
    def substitutes(self) -> FindingList:
        return self._part(2)

    @property
    def dependencies(self) -> FindingList:
        return self._part(3)

    @property
    def explained(self) -> FindingList:
        return self._part(4)

    def _part(self, place: int) -> FindingList:
        return self.every[self.ends[place] : self.ends[place + 1]]

    @property
    def examined(self) -> int:
        return self.standard.examined

    @property
    def checked_against(self) -> tuple[str, ...]:
        size, standard = size_words(noun_for(self.every.data)), self.standard
        return tuple(filter(None, (size, standard.period, standard.place, standard.customer)))

    def leading_items(self, most: int) -> tuple[str, ...]:
        """The items of the first findings that go together, each once."""
        codes = self.together.items[:most].ravel()
        return tuple(dict.fromkeys(self.every.data.names(codes)))[:most]

    @property
    def about_in_words(self) -> str:
        return side_words(self.every.data, [self.about]) if self.about else ""

    @property
    def summary(self) -> str:
        about = self.about_in_words
        enough = f"at least {counted(self.min_count, noun_for(self.every.data))}"
        if not self.examined:
            pair = f"{about} and any other item are" if about else "any two items are"
            return f"Nothing can be said: a finding needs {enough}, more than {pair} in together."
        subject = f" that lead to {about}" if about else ""
        rules = counted(self.examined, "rule")
        tested = f"We tested {rules} of two or three items{subject}, each in {enough}."
        allowing = f"Allowing for {listed([*self.checked_against, 'so many tests'])}"
        if count := len(self.together) + len(self.dependencies):
            beat = "beats" if count == 1 else "beat"
            return f"{tested} {allowing}, {counted(count, 'combination')} of items {beat} chance."
        if self.products:
            return f"{tested} {allowing}, only variants of one product go together."
        verdict = "Nothing holds."
        if avoiding := len(self.substitutes):
            meet = "meets" if avoiding == 1 else "meet"
            verdict = f"No items go together, though {counted(avoiding, 'pair')} seldom {meet}."
        return f"{verdict} {tested} {allowing}, chance could explain every one."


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
    given = transactions_of(source, "Testing against chance")
    given, about = data_about(given, settings.about) if settings.about else (given, None)
    data = screened(given, settings)
    name = "" if about is None else data.items[about]
    drivers = drivers_if_asked(given, settings, settings.about)
    rules = (
        candidates(data, MAX_LENGTH, MAX_EXAMINED)
        if about is None
        else leading_candidates(data, about, MAX_EXAMINED)
    )
    found = beating_chance(rules, bonferroni(len(rules)))
    # A table's surest rules are trivial, unless one item is asked about.
    certain = found[_is_certain(found) & (data.is_tabular and about is None)]
    found, certain = one_per_itemset(found[~echoes(found, certain)]), one_per_itemset(certain)
    # A longer rule with two variants in it only repeats what their pair says.
    found = found[(lengths(found.left) == 1) | ~has_variants(found)]

    level = check_level(len(found))
    found, certain = checked(found, level, only_pairs_explained=True), checked(certain, level)
    found, certain = descending(found, found.weight), descending(certain, certain.weight)
    holds, is_variant = found.verdict == Verdict.HOLDS, has_variants(found)
    named, best, stands_for = products(found[holds & is_variant])

    together, notices = found[holds & ~is_variant], [one.sentence for one in data.screening or ()]
    order_by = settings.order_by if data.item_amounts is not None else "evidence"
    if order_by != settings.order_by:
        notices.append(_NO_PRICES)
    together = by_stake(together) if order_by == "stake" else ranges_later(together)
    avoiding = substitutes(data, about)
    lists = [
        fresh_first(together, about, stands_for),
        best,
        fresh_first(avoiding, about, stands_for),
        fresh_first(certain, about, stands_for),
        fresh_first(found[~holds & (lengths(found.left) == 1)], about, stands_for),
    ]
    return Findings(
        replace(FindingList.joined(lists), data=given),  # which the dashboard has stored already
        tuple(accumulate(map(len, lists), initial=0)),
        named,
        name,
        order_by,
        rules.thresholds.min_count,
        Standard.of(data, len(rules), level, avoiding.items),
        data.screening or (),
        drivers,
        (*notices, *(drivers.notices if drivers is not None else ())),
    )


def screened(data: Transactions, settings: ScreenSettings) -> Transactions:
    return screen(data, **{name: getattr(settings, name) for name in ScreenSettings.declared()})


def _is_certain(found: FindingList) -> np.ndarray:
    return found.n_ab >= NEAR_CERTAIN * found.n_a
