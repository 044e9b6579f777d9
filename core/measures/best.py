"""The rules that one measure likes best."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..data.formulas.catalogue import MEASURES
from ..data.itemsets import lengths
from ..data.rules import Rules
from ..ground.errors import SettingError
from .scores import rounded
from .settings import StudySettings


@dataclass(frozen=True, eq=False)
class Top:
    """Where `tied` exceeds `tied_kept`, the tie-breaks decided: "10 of 47,844 tied"."""

    rows: np.ndarray  # best first
    tied: int  # the rules that score the same as the last of `rows`, itself included
    tied_kept: int  # how many of those are among `rows`


def top_rules(rules: Rules, key: str, top: int = StudySettings.top) -> Top:
    """The `top` best rules by any measure of the catalogue. An undefined rule is never one."""
    if top < 1:
        raise SettingError(f"top must be at least 1, not {top}.")
    values = rounded(rules.measure(key))
    merit = -values if MEASURES[key].lower_is_better else values
    rows = np.flatnonzero(contenders(merit, top))
    return choose(rules, rows, merit[rows], top)


def contenders(merit: np.ndarray, top: int) -> np.ndarray:
    """Which values are among the `top` highest, or tie with the last of those."""
    defined = merit[~np.isnan(merit)]
    return merit >= (np.partition(defined, -top)[-top] if top < len(defined) else -np.inf)


def choose(rules: Rules, rows: np.ndarray, merit: np.ndarray, top: int) -> Top:
    """The best of the ascending `rows`, which hold every rule that is as good as the last one.

    Ties go to the higher D, then the higher count, the shorter left side and the earlier row.
    """
    criteria: tuple[Callable[[np.ndarray], np.ndarray], ...] = (
        lambda at: merit[at],
        lambda at: rules.counts(rows[at]).excess,
        lambda at: rules.n_ab[rows[at]],
        lambda at: -lengths(rules.itemsets[rules.antecedent[rows[at]]]),
    )
    # A tie can hold most of the rules, so it is narrowed down and only the winners are sorted.
    kept, undecided = np.empty(0, np.intp), np.arange(len(rows))
    for criterion in criteria:
        places = top - len(kept)
        if len(undecided) <= places:
            break
        values = criterion(undecided)
        cut = np.partition(values, -places)[-places]
        kept, undecided = np.append(kept, undecided[values > cut]), undecided[values == cut]
    kept = np.append(kept, undecided[: top - len(kept)])
    kept = kept[np.lexsort([kept, *(-criterion(kept) for criterion in reversed(criteria))])]
    is_tied = merit == merit[kept].min(initial=np.inf)
    return Top(rows[kept], int(is_tied.sum()), int(is_tied[kept].sum()))
