"""A table's themes: kinds of rows, each a few conditions, or a questionnaire's groups."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from ..clustering.clusters import Clusters
from ..data.columns import TableColumn
from ..data.conditions import Condition, all_of
from ..data.row_order import shuffled_rows
from ..data.rules import Rules
from ..data.set_aside import IDLE
from ..data.sets.group_bits import GroupBits
from ..data.transactions import Transactions
from ..data.wording import item_conditions
from ..ground.errors import LimitError
from ..ground.notices import NothingBeatsChance, WhyEmpty
from ..ground.phrases import counted, listed
from ..ground.progress import report
from ..screening import screen
from ..screening.wide import MOST_COLUMNS, most_related
from .bins import Bins, Grid
from .outcome import Outcome, likely_outcome, outcome_of
from .profile_search import ProfileSearch
from .questionnaires import leaning, question_groups, questions_among
from .rates import Rate
from .rows import column_named, first_met, need_table, rows_meeting

MOST_PROFILES = 40
_SAMPLE, _MOST_BINS, _HALVINGS = 20_000, 600, 3
_LONGEST_LIST = 60  # letters, of a title that names all of its questions


@dataclass(frozen=True)
class Trait:
    """A condition that is far commoner in a profile than in the table."""

    condition: Condition
    share: float  # of the profile's rows
    table_share: float


@dataclass(frozen=True)
class Profile:
    """The rows that meet all of a few conditions."""

    conditions: tuple[Condition, ...]
    stability: float  # its mean Jaccard similarity to its best match in halves of the rows
    traits: tuple[Trait, ...] = ()
    rate: Rate | None = None  # of the outcome


@dataclass(frozen=True, eq=False, repr=False)
class Profiles(Clusters):
    """The kinds of rows in a table, the largest first, each with the rules that hold there.

    Attributes
    ----------
    profiles : tuple of Profile
        Each has `conditions`, `traits`, its `stability` from 0 to 1, and the outcome's `rate`.
    coverage : numpy.ndarray
        The number of rows that meet all of a profile's conditions.
    in_any : int
        The number of rows that are in one profile or more.
    of_questions : bool
        Whether they are a questionnaire's groups of questions, with a condition for each question.
    outcome : Outcome or None
        What the rates are of. No profile has a condition on its column.
    overall : Rate or None
        The outcome's rate in the whole table.

    Examples
    --------
    >>> found = themes("assets/samples/penguins.csv.gz", k=2).clusters
    >>> found.coverage.tolist()
    [220, 124]
    """

    follows_paper: ClassVar[bool] = False
    noun: ClassVar[str] = "profile"

    profiles: tuple[Profile, ...] = ()
    in_any: int = 0
    of_questions: bool = False
    outcome: Outcome | None = None
    overall: Rate | None = None
    k: int | None = None  # as it was asked for

    def __repr__(self) -> str:
        return f"<Profiles: {len(self)} of {len(self.rules.data):,} rows>"

    @property
    def choices(self) -> dict[str, Any]:
        return {"algorithm": self.algorithm, "k": self.k}

    @property
    def own_titles(self) -> tuple[str, ...]:
        title = _questions_title if self.of_questions else all_of
        return tuple(title(profile.conditions) for profile in self.profiles)

    def item_codes(self, cluster: int) -> np.ndarray:
        """The items that lie within the profile's conditions, then the others of its rules."""
        data = self.rules.data
        code = {item: place for place, item in enumerate(data.items)}
        own = [code[item] for item in self.own_items(cluster) if item in code]
        return np.array(list(dict.fromkeys([*own, *super().item_codes(cluster)])), np.int32)

    def own_items(self, cluster: int) -> dict[str, float]:
        """The items that a profile's conditions allow. Each condition has a weight of 1 in all."""
        weights: dict[str, float] = {}
        for condition in self.profiles[cluster].conditions:
            column = column_named(self.rules.data, condition.column)
            places = column.item_places[column.levels_meeting(condition) & (column.counts > 0)]
            items = [column.items[at] or str(condition) for at in np.unique(places)]
            weights |= dict.fromkeys(items, 1 / max(len(items), 1))
        return weights

    def covered(self, cluster: int) -> np.ndarray:
        return rows_meeting(self.rules.data, self.profiles[cluster].conditions)

    def details(self, cluster: int) -> dict[str, Any]:
        profile = self.profiles[cluster]
        traits = [
            {**trait.condition.to_dict(), "share": trait.share, "table_share": trait.table_share}
            for trait in profile.traits
        ]
        rate = (
            {"outcome_rows": profile.rate.rows, "hits": profile.rate.hits} if profile.rate else {}
        )
        conditions = [condition.to_dict() for condition in profile.conditions]
        return {"conditions": conditions, "traits": traits, "stability": profile.stability, **rate}

    def typical_rules(self, cluster: int) -> np.ndarray:
        """The rows of a profile's rules: first the strong ones that hold nowhere else."""
        rows = np.flatnonzero(self.groups == cluster)
        return rows[np.argsort(-_typicality(self.rules, self.to_medoid)[rows], kind="stable")]

    def cautions(self) -> Iterator[str]:
        return iter(())

    def profile_of(self, data: Transactions) -> np.ndarray:
        """The first profile that each row of a table meets, or -1."""
        return first_met(data, [profile.conditions for profile in self.profiles])


def profiles(rules: Rules, k: int | None = None, outcome: str | None = None) -> Profiles:
    """Find the profiles of the rules' table, and give each rule to the one where it holds."""
    need_table(data := screen(rules.data))
    if k and k > MOST_PROFILES:
        raise LimitError(f"k={k} is more than {MOST_PROFILES} profiles. Lower k, or choose PAM.")
    if not outcome and (offer := likely_outcome(data)) and offer.is_evident:
        outcome = offer.item
    target = outcome_of(data, outcome) if outcome else None
    columns, rows = _describing(data, target), shuffled_rows(data)[:_SAMPLE]
    report("Finding profiles")
    found = _groups_of_questions(questions_among(columns), rows, k)
    of_questions = bool(found)
    found = found or _kinds_of_rows(data, columns, target, rows, k)
    masks = [rows_meeting(data, profile.conditions) for profile in found]
    order = np.argsort([-mask.sum() for mask in masks], kind="stable")
    found, masks = [found[at] for at in order], [masks[at] for at in order]
    overall = None
    if target:
        is_known, is_hit = target.masks(data)
        overall = Rate.among(is_known, is_hit)
        rates = (Rate.among(mask & is_known, is_hit) for mask in masks)
        found = [replace(one, rate=rate) for one, rate in zip(found, rates, strict=True)]
    shares = _shares_of_items(rules, found) if of_questions else _shares_of_rows(rules, masks)
    return Profiles(
        rules,
        "profiles",
        "transactions",
        **_assigned(rules, shares),
        coverage=np.array([mask.sum() for mask in masks], np.int64),
        silhouette=np.nan,
        mean_similarity=np.eye(len(found)),
        notices=tuple(_notices(len(found), k)),
        profiles=tuple(found),
        in_any=int(np.any(masks, axis=0).sum()),
        of_questions=of_questions,
        outcome=target,
        overall=overall,
        k=k,
    )


def _describing(data: Transactions, outcome: Outcome | None) -> list[TableColumn]:
    """The columns but those that were set aside, the outcome's, and those that restate it."""
    name = outcome.condition.column if outcome else None
    left_out = {name}
    for one in data.screening or ():
        left_out |= set(one.columns)
        if name in one.columns:
            left_out.add(one.kept)
        if one.reason == IDLE:
            left_out |= {item_conditions(data)[item].column for item in one.items}
    return sorted((c for c in data.columns if c.name not in left_out), key=lambda c: c.name)


def _groups_of_questions(
    questions: Sequence[TableColumn], rows: np.ndarray, k: int | None
) -> list[Profile]:
    """None unless the questions fall into two groups or more."""
    groups = question_groups(questions, rows, k) if questions else []
    if len(groups) < 2:
        return []

    def members(some_rows: np.ndarray) -> list[np.ndarray]:
        found = question_groups(questions, some_rows, k)
        return [np.isin(np.arange(len(questions)), [at for at, _ in group]) for group in found]

    return [
        Profile(tuple(leaning(questions[at], is_high) for at, is_high in group), stability)
        for group, stability in zip(groups, _stability(members(rows), members, rows), strict=True)
    ]


def _kinds_of_rows(
    data: Transactions,
    columns: Sequence[TableColumn],
    outcome: Outcome | None,
    rows: np.ndarray,
    k: int | None,
) -> list[Profile]:
    if not columns:
        return []
    search, places = _search(data, columns, outcome, rows), np.arange(len(rows))
    grid, found = search.grid, search.profiles(places, k)

    def members(some_rows: np.ndarray) -> list[np.ndarray]:
        return list(map(grid.meeting, search.profiles(some_rows, k)))

    described: dict[tuple[Condition, ...], Profile] = {}
    stabilities = _stability(list(map(grid.meeting, found)), members, places)
    for one, stability in zip(found, stabilities, strict=True):
        met = rows_meeting(data, conditions := grid.conditions(one))
        traits = []
        for (condition,) in map(grid.conditions, search.traits(one)):
            has = rows_meeting(data, [condition])
            traits.append(Trait(condition, float(has[met].mean()), float(has.mean())))
        described[conditions] = Profile(conditions, stability, tuple(traits))
    return list(described.values())


def _search(
    data: Transactions, columns: Sequence[TableColumn], outcome: Outcome | None, rows: np.ndarray
) -> ProfileSearch:
    """A search in as many of the most related columns as are quick to compare."""
    chosen = [Bins.as_read(column) for column in columns]
    most = min(MOST_COLUMNS, _MOST_BINS * len(chosen) // sum(map(len, chosen)))
    if len(chosen) > most:
        chosen = list(map(Bins.as_read, most_related(data, columns, most)))
    barred: set[Condition | str] = {
        item_conditions(data).get(i, "") for i in data.names(data.aside)
    }
    if outcome:
        chosen.append(Bins.as_read(column_named(data, outcome.condition.column)))
        barred.add(outcome.condition.column)
    grid = Grid(chosen, rows)
    place = {bins.column.name: at for at, bins in enumerate(grid.bins)}
    related = np.zeros((len(place), len(place)), bool)
    for pair in (one.apart for one in data.screening or ()):
        if pair and place.keys() >= set(pair):
            a, b = (place[name] for name in pair)
            related[a, b] = related[b, a] = True
    return ProfileSearch(grid, related, barred)


def _stability(
    found: Sequence[np.ndarray], search: Callable[[np.ndarray], list[np.ndarray]], rows: np.ndarray
) -> list[float]:
    """How well each mask is matched by one that the search gives on half of the rows."""
    rng, matches = np.random.default_rng(0), []
    for _ in range(_HALVINGS if found else 0):
        for half in np.array_split(rng.permutation(rows), 2):
            again = search(half)
            matches.append(
                [max(((a & b).sum() / (a | b).sum() for b in again), default=0) for a in found]
            )
    return np.mean(matches, axis=0).tolist() if matches else []


def _shares_of_rows(rules: Rules, masks: Sequence[np.ndarray]) -> np.ndarray:
    """For each rule, the share of its rows that lie in each profile."""
    if not (len(rules) and masks):
        return np.zeros((len(rules), len(masks)))
    itemsets, of_rule = np.unique(rules.itemset, return_inverse=True)
    bits = GroupBits(rules.data, rules.used_items, list(map(np.flatnonzero, masks)))
    return (
        bits.count_by_group(rules.itemsets[itemsets])[of_rule] / np.maximum(rules.n_ab, 1)[:, None]
    )


def _shares_of_items(rules: Rules, groups: Sequence[Profile]) -> np.ndarray:
    """For each rule, the share of its items that answer each group's questions."""
    conditions, held = item_conditions(rules.data), rules.itemsets[rules.itemset]
    asked = [conditions[item].column if item in conditions else "" for item in rules.data.items]
    own = (np.isin([*asked, ""], [c.column for c in group.conditions]) for group in groups)
    return np.column_stack([is_own[held].sum(axis=1) / (held >= 0).sum(axis=1) for is_own in own])


def _assigned(rules: Rules, shares: np.ndarray) -> dict[str, Any]:
    """A rule belongs where most of it lies. The strongest of a profile's own rules is typical."""
    count = shares.shape[1]
    assignments = shares.argmax(axis=1) if count else np.zeros(len(rules), np.int64)
    fit = shares.max(axis=1, initial=0)
    unrelated, merit = fit <= 0.5, _typicality(rules, fit)
    own = (np.flatnonzero((assignments == one) & ~unrelated) for one in range(count))
    medoids = np.array([rows[merit[rows].argmax()] if len(rows) else -1 for rows in own], np.int64)
    return {
        "assignments": assignments,
        "to_medoid": fit,
        "unrelated": unrelated,
        "medoids": medoids,
    }


def _typicality(rules: Rules, fit: np.ndarray) -> np.ndarray:
    """The rows that a rule adds to those expected, where most of them lie in its profile."""
    return fit**2 * (rules.n_ab - rules.n_a.astype(float) * rules.n_b / len(rules.data))


def _notices(count: int, k: int | None) -> Iterator[str]:
    if k == 1:
        yield WhyEmpty("One profile would be the whole table. Set k to 2 or more.")
    elif not count:
        yield NothingBeatsChance(
            "No kinds of rows stand out: the columns tell hardly more about each other than they "
            "would if each were shuffled."
        )
    elif k and count < k:
        yield f"k was lowered from {k} to {count}: no further split beats chance."


def _questions_title(conditions: Sequence[Condition]) -> str:
    names = [condition.column for condition in conditions]
    if len(title := listed(names)) <= _LONGEST_LIST:
        return title
    return f"{names[0]}, and {counted(len(names) - 1, 'question')} like it"
