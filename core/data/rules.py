"""Association rules, held in columns."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, repeat
from typing import TYPE_CHECKING, Any, NamedTuple, overload

import numpy as np

from ..compiled.kernels import spans
from ..ground import hooks
from ..ground.errors import InputError
from ..ground.phrases import counted
from .formulas.catalogue import MEASURES, checked, evaluate, evaluate_all
from .formulas.counts import Counts
from .itemsets import JOINER, group_equal, lengths, used_items
from .redundancy import best_shorter_confidence
from .sets.covers import Covers
from .sets.tolerance import Tolerance
from .transactions import Transactions

if TYPE_CHECKING:
    import pandas as pd

_SPELLED_AT_ONCE = 1_024


@dataclass(frozen=True)
class Thresholds:
    """What the rules were mined at, whether given or chosen from the data."""

    min_support: float
    min_count: int
    min_confidence: float
    max_length: int

    def __str__(self) -> str:
        return (
            f"support {self.min_support * 100:g}% "
            f"(seen at least {counted(self.min_count, 'time')}), "
            f"confidence {self.min_confidence * 100:g}%, at most {self.max_length} items"
        )


@dataclass(frozen=True)
class Stage:
    """How many rules were left after one step of mining or filtering."""

    name: str
    count: int


@dataclass(frozen=True, eq=False)
class WholeTable:
    """The counts among all objects, of rules that were mined on some of them."""

    n: int
    n_a: np.ndarray
    n_b: np.ndarray
    n_ab: np.ndarray

    def take(self, rows: np.ndarray) -> "WholeTable":
        return WholeTable(self.n, self.n_a[rows], self.n_b[rows], self.n_ab[rows])


class Rule(NamedTuple):
    antecedent: tuple[str, ...]
    consequent: tuple[str, ...]
    n: int
    n_a: int
    n_b: int
    n_ab: int

    def __str__(self) -> str:
        return f"{JOINER.join(self.antecedent)} ⇒ {JOINER.join(self.consequent)}"


class DistinctItemsets(NamedTuple):
    """Rules with the same items and transactions, together, numbered by their earliest rule."""

    items: np.ndarray
    of_rule: np.ndarray
    first_rule: np.ndarray
    weights: np.ndarray  # the number of rules in each
    patterns: np.ndarray  # what `Rules.covers` takes to give their transactions


@dataclass(frozen=True, eq=False, repr=False)
class Rules(hooks.Plotted):
    """Association rules, ordered by the text of the antecedent, then of the consequent.

    Iterating, or indexing by a number, gives single rules. A mask or a slice gives `Rules`.

    Attributes
    ----------
    data : Transactions
        What the rules were counted on.
    n : int
        The number of transactions.
    n_a, n_b, n_ab : arrays
        Per rule, the transactions that hold its left side, its right side, and both.
    thresholds : Thresholds
        The support, confidence and length that the rules were mined at.
    notices : tuple of str
        What was chosen or left out on the way.
    itemsets : array
        Rows of item codes in text order, padded with -1.
    antecedent, consequent, itemset : arrays
        Per rule, the row in `itemsets` of its left side, its right side, and both together.

    Examples
    --------
    >>> from ruleatlas.core import mine, read
    >>> rules = mine(read([["tea", "jam"], ["tea", "jam"], ["tea"]]), min_support=0.5)
    >>> [str(rule) for rule in rules[rules.measure("confidence") > 0.9]]
    ['jam ⇒ tea']
    """

    data: Transactions
    itemsets: np.ndarray
    antecedent: np.ndarray
    consequent: np.ndarray
    itemset: np.ndarray
    n_a: np.ndarray
    n_b: np.ndarray
    n_ab: np.ndarray
    thresholds: Thresholds
    funnel: tuple[Stage, ...] = ()
    notices: tuple[str, ...] = ()
    beat_chance: bool | None = None  # None where the rules were not tested
    origin: "tuple[Rules, np.ndarray] | None" = None  # the mined rules, and these rules' rows there
    stated_n: int | None = None  # of rules that came without their transactions
    tolerance: Tolerance | None = None  # how far a transaction may miss a left side
    population: str = ""  # which objects the rules were mined on, where they come from objects
    whole_table: WholeTable | None = None
    stated_shorter: np.ndarray | None = None  # `shorter_confidence`, where their origin is gone

    def __len__(self) -> int:
        return len(self.n_ab)

    def __repr__(self) -> str:
        return f"<Rules: {len(self):,} at {self.thresholds}>"

    def __iter__(self) -> Iterator[Rule]:
        parts = (self.spelled(rows) for rows in spans(len(self), _SPELLED_AT_ONCE))
        return chain.from_iterable(parts)

    @overload
    def __getitem__(self, index: int) -> Rule: ...
    @overload
    def __getitem__(self, index: slice | np.ndarray) -> "Rules": ...
    def __getitem__(self, index: Any) -> "Rule | Rules":
        if not isinstance(index, int | np.integer):
            return self.take(np.arange(len(self))[index])
        return self.spelled(np.array([index]))[0]

    def spelled(self, rows: np.ndarray | slice) -> list[Rule]:
        """The rules in some rows, with their items' names."""
        sides = (self.itemsets[side[rows]] for side in (self.antecedent, self.consequent))
        names = (map(self.data.names, side) for side in sides)
        counts = (column[rows].tolist() for column in (self.n_a, self.n_b, self.n_ab))
        return list(map(Rule, *names, repeat(self.n), *counts))

    @property
    def n(self) -> int:
        return self.stated_n or len(self.data)

    @property
    def has_transactions(self) -> bool:
        return self.stated_n is None

    def need_transactions(self, purpose: str) -> None:
        if not self.has_transactions:
            raise InputError(
                f"{purpose} needs the transactions, and these rules came without them. "
                "Open the transactions, and import the rules there."
            )

    def side_masks(self, index: int) -> tuple[np.ndarray, np.ndarray]:
        """Masks of the transactions that meet a rule's left side, and its right side."""
        self.need_transactions("Finding a rule's transactions")
        left, right = self.itemsets[self.antecedent[index]], self.itemsets[self.consequent[index]]
        if self.tolerance:
            return self.tolerance.holding(self.data, left), self.data.holding(right)
        return self.data.holding(left), self.data.holding(right)

    def match(self, baskets: Any) -> np.ndarray:
        """Which rules apply to which baskets: those whose left side a basket holds.

        Parameters
        ----------
        baskets : anything that `read` takes
            Lists of items, or data laid out like the rules' own. A table's numbers fall into the
            ranges of the rules. Items that the rules lack are ignored.

        Returns
        -------
        numpy.ndarray
            Booleans, with a row per basket and a column per rule. An empty basket keeps its row.

        Examples
        --------
        >>> from ruleatlas.core import mine
        >>> rules = mine([["tea", "jam"], ["tea", "jam"], ["tea"]], min_support=0.5)
        >>> rules.match([["tea"], ["jam", "rye"]]).tolist()
        [[False, True], [True, False]]
        """
        return hooks.match(self, baskets)

    def take(self, which: np.ndarray) -> "Rules":
        """The rules picked by a mask or by row numbers, still in canonical order."""
        which = np.asarray(which)
        rows = np.flatnonzero(which) if which.dtype == bool else np.sort(which)
        columns = ("antecedent", "consequent", "itemset", "n_a", "n_b", "n_ab")
        taken: dict[str, Any] = {name: getattr(self, name)[rows] for name in columns}
        origin = (self.origin[0], self.origin[1][rows]) if self.origin else (self, rows)
        whole_table = self.whole_table and self.whole_table.take(rows)
        return replace(self, **taken, origin=origin, whole_table=whole_table)

    def counts(self, rows: np.ndarray | slice = slice(None)) -> Counts:
        columns = (self.n_a[rows], self.n_b[rows], self.n_ab[rows])
        limits = (self.thresholds.min_support, self.thresholds.min_confidence)
        return Counts(self.n, *columns, *limits, lambda: self.shorter_confidence[rows])

    def measure(self, key: str, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """One measure's value for each rule, as in `rules.measure("lift")`."""
        return evaluate(checked(key), self.counts(rows))

    def measures(self, keys: Iterable[str] = MEASURES) -> "pd.DataFrame":
        """One row per rule and one column per measure."""
        import pandas as pd

        keys = [keys] if isinstance(keys, str) else keys
        return pd.DataFrame(evaluate_all(map(checked, keys), self.counts()), copy=False)

    @cached_property
    def shorter_confidence(self) -> np.ndarray:
        """Per rule, the best confidence of a mined rule with the same right and less left, or 0."""
        if self.origin:
            return self.origin[0].shorter_confidence[self.origin[1]]
        if self.stated_shorter is not None:
            return self.stated_shorter
        sides = (self.antecedent, self.consequent)
        return best_shorter_confidence(self.itemsets, *sides, self.measure("confidence"))

    @cached_property
    def distinct(self) -> DistinctItemsets:
        return self.grouped(self.pattern)

    @property
    def pattern(self) -> np.ndarray:
        """A number per rule, equal where both the items and the transactions must be."""
        return np.arange(len(self)) if self.tolerance else self.itemset

    def grouped(self, keys: np.ndarray) -> DistinctItemsets:
        """Take together the rules of equal key, which must have the same `pattern`."""
        of_rule, first = group_equal(keys)
        items = self.itemsets[self.itemset[first]]
        patterns = items
        if self.tolerance:
            sides = (self.antecedent, self.consequent)
            patterns = np.hstack([self.itemsets[side[first]] for side in sides])
        return DistinctItemsets(items, of_rule, first, np.bincount(of_rule), patterns)

    @cached_property
    def used_items(self) -> np.ndarray:
        return used_items(self.distinct.items, len(self.data.items))

    @cached_property
    def covers(self) -> Covers:
        self.need_transactions("Comparing or counting the transactions of rules")
        if self.tolerance:
            return Covers.over(self.data, self.used_items, self.tolerance.rule_covers)
        return Covers.over(self.data, self.used_items)

    def sides(self, spell: Callable[[tuple[str, ...]], object]) -> np.ndarray:
        """Two rows, antecedents and consequents, with each distinct side's names spelled once."""
        distinct, of_rule = np.unique([self.antecedent, self.consequent], return_inverse=True)
        names = np.array([*self.data.items, None], object)[self.itemsets[distinct]].tolist()
        sizes = lengths(self.itemsets[distinct]).tolist()
        spelled = (spell(tuple(row[:size])) for row, size in zip(names, sizes, strict=True))
        return np.fromiter(spelled, object, len(distinct))[of_rule]

    def to_frame(self) -> "pd.DataFrame":
        """One row per rule: both sides as tuples of names, the counts and the usual measures."""
        import pandas as pd

        antecedent, consequent = self.sides(tuple)
        overall = vars(self.whole_table) if self.whole_table else {}
        return pd.DataFrame(
            {
                "antecedent": antecedent,
                "consequent": consequent,
                "n": np.full(len(self), self.n),
                "n_a": self.n_a,
                "n_b": self.n_b,
                "n_ab": self.n_ab,
                **{key: self.measure(key) for key in ("support", "confidence", "lift")},
                **{f"table_{name}": counts for name, counts in overall.items()},
            }
        )
