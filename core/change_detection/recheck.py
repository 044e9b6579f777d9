"""Whether a statement that somebody relies on still holds in the new transactions."""

from dataclasses import dataclass

import numpy as np

from ..data.transactions import Transactions
from ..data.wording import noun_for
from ..finding_search.finding import percent
from ..statistics.chance import ERROR_RATE, moments, upper_tail
from ..statistics.contrast import share_ratio, size_bands, strength_test

HOLDS, STRONGER, WEAKER = "Still holds", "Still holds, and is stronger", "Holds, but is weaker"
GONE, UNCLEAR = "No longer holds", "Too few to tell"
ONLY_NOW, NEVER = "Holds now, and did not before", "Not beyond chance, then or now"
_CLEARLY = 0.005  # on each side; stricter, since several statements are checked at once


@dataclass(frozen=True)
class Recheck:
    """Of the transactions with the left side, those with the right: the new, then the earlier."""

    verdict: str
    hits: tuple[int, int]
    totals: tuple[int, int]
    is_avoidance: bool  # whether the sides were seldom together, as substitutes are
    noun: str

    @property
    def standing(self) -> str:
        """The verdict in one word."""
        return {GONE: "gone", UNCLEAR: "unclear", NEVER: "unclear"}.get(self.verdict, "holds")

    @property
    def sentence(self) -> str:
        new, earlier = (
            f"{hits:,} of {total:,} ({percent(hits / total)})" if total else "it applies to none"
            for hits, total in zip(self.hits, self.totals, strict=True)
        )
        return f"New {self.noun}s: {new}. Earlier ones: {earlier}."


def recheck(data: Transactions, masks: np.ndarray, left: np.ndarray, right: np.ndarray) -> Recheck:
    """`left` and `right` mask the transactions that meet each side.

    A statement holds if the new transactions alone depart from chance as the earlier ones did. It
    is gone only if it is also clearly weaker: too few transactions show neither.
    """
    bands = np.zeros(len(data), int) if data.is_tabular else size_bands(data.own_sizes)
    totals, lefts, rights, both = (
        np.array([np.bincount(bands[mask & among], minlength=bands.max() + 1) for mask in masks])
        for among in (True, left, right, left & right)
    )
    hits, n_a, chance = both.sum(axis=1), lefts.sum(axis=1), moments(totals, lefts, rights)
    more, fewer = upper_tail(hits, *chance), upper_tail(n_a - hits, *chance.of_fewer(n_a))
    table = [counts[None] for counts in (totals, lefts, rights, both)]
    has_changed, ratio = (
        strength_test(*table)[0] <= 2 * _CLEARLY,
        share_ratio(table[3], table[1])[0],
    )
    rose, fell = has_changed and ratio > 1, has_changed and ratio < 1
    is_avoidance = bool(fewer[1] <= _CLEARLY)
    holds, held = (fewer if is_avoidance else more) <= ERROR_RATE
    is_stronger, is_weaker = (fell, rose) if is_avoidance else (rose, fell)
    verdict = _verdict(holds, held, is_stronger, is_weaker)
    return Recheck(verdict, tuple(hits.tolist()), tuple(n_a.tolist()), is_avoidance, noun_for(data))


def _verdict(holds: bool, held: bool, is_stronger: bool, is_weaker: bool) -> str:
    if not held:
        return ONLY_NOW if holds else NEVER
    if not holds:
        return GONE if is_weaker else UNCLEAR
    if is_weaker:
        return WEAKER
    return STRONGER if is_stronger else HOLDS
