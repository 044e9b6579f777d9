"""Choosing thresholds: the defaults, ones that fit a limit, and ones that give some rules."""

import math
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ..data.wording import noun_for
from .eclat import TooMany
from .search import Search

MAX_CANDIDATES = 100_000
_FEW_RULES = 1_000
_USUAL_FLOOR, _SPARSE_FLOOR = 20, 5  # transactions
_MIN_ITEMSET_BUDGET = 2_000_000
_QUICK_RULES = 1_000_000  # a refusal aims no higher if it can, since every trial costs its limit


def count_for(support: float, n: int) -> int:
    """The least count whose share reaches `support`. Division makes 7 of 100 meet 0.07."""
    near = math.ceil(support * n)
    return next(count for count in range(max(near - 1, 1), near + 2) if count / n >= support)


def support_for(count: int, n: int) -> float:
    """The shortest decimal support that means exactly `count` transactions."""
    shortened = (count * 10**digits // n / 10**digits for digits in range(1, 16))
    return next((share for share in shortened if count_for(share, n) == count), count / n)


def itemset_budget(max_rules: int) -> int:
    """Itemsets take memory even where confidence or constraints let few become rules."""
    return max(4 * max_rules, _MIN_ITEMSET_BUDGET)


def default_count(search: Search) -> int:
    """A support low enough for rare themes that still gives at most 100,000 candidates."""
    n = len(search.data)
    floor = min(_USUAL_FLOOR, max(n // 20, 2), n)
    start = usual = max(count_for(0.02 if search.data.is_tabular else 0.002, n), floor)
    with suppress(TooMany):
        if len(search.run(usual, _FEW_RULES, itemset_budget(MAX_CANDIDATES))) < _FEW_RULES:
            start = min(usual, _SPARSE_FLOOR)
    candidates = replace(search, min_confidence=0.0)
    return lowest_count(candidates, start, MAX_CANDIDATES, spare=10, first_trial=usual)


def lowest_count(
    search: Search,
    start: int,
    max_rules: int,
    spare: int = 1,
    enough: float = math.inf,
    first_trial: int | None = None,
) -> int:
    """The least count from `start` up that gives at most `max_rules` rules.

    A trial may find `spare` times too many rules; the answer is then read off their counts.
    The first trial that fits with `enough` rules is accepted, though a lower one may fit too.
    """
    low, high, trial = start, len(search.data) + 1, first_trial or start
    aim = math.sqrt(min(enough, max_rules) * spare * max_rules)
    while low < high:
        try:
            counts = search.run(trial, spare * max_rules, itemset_budget(max_rules)).n_ab
        except TooMany:
            low, guess = trial + 1, 0
        else:
            if len(counts) > max_rules:
                return int(np.partition(counts, -max_rules - 1)[-max_rules - 1]) + 1
            if len(counts) >= enough:
                return trial
            high = trial
            guess = max(_extrapolated(counts, trial, aim), start) if len(counts) else 0
        trial = guess if low <= guess < high else math.isqrt(low * high)
    return high


def _extrapolated(counts: np.ndarray, min_count: int, aim: float) -> int:
    """The count that would give `aim` rules, if their number follows a power of the count."""
    fourfold_step = (np.quantile(counts, 0.75) + 1) / min_count
    return int(min_count / fourfold_step ** math.log(aim / len(counts), 4))


def explain_too_many(search: Search, min_count: int, max_rules: int) -> str:
    n = len(search.data)
    for most in sorted({min(max_rules, _QUICK_RULES), max_rules}):
        halfway = math.isqrt((min_count + 1) * (n + 1))  # a trial that fails costs the most
        fitting = lowest_count(search, min_count + 1, most, enough=most / 10, first_trial=halfway)
        if fitting <= n:
            break
    remedy = (
        f"min_support={support_for(fitting, n)} fits. You can also lower max_length"
        if fitting <= n
        else "No support is high enough: lower max_length, bar the items that every row has"
    )
    return (
        f"Mining stopped: min_support={support_for(min_count, n)} gives more than "
        f"max_rules={max_rules:,} rules, or over {itemset_budget(max_rules):,} itemsets to search. "
        f"{remedy}, or raise max_rules if memory allows."
    )


def explain_no_rules(search: Search, min_count: int) -> str:
    """Say which threshold was out of reach, and name ones that give rules of two items."""
    n, pairs = len(search.data), replace(search, min_confidence=0.0, max_length=2)
    trial, noun = min_count, noun_for(search.data)
    with suppress(TooMany):
        while not len(found := pairs.run(trial, *[_MIN_ITEMSET_BUDGET] * 2)) and trial > 1:
            trial //= 2
        if not len(found):
            return f"No rules: no {noun} holds two items that may form one."
        n_ab, confidence = found.n_ab, found.confidence
        count = min(min_count, int(np.sort(n_ab)[-20:][0]))
        reachable = math.floor(100 * np.sort(confidence[n_ab >= count])[-20:][0]) / 100
        cause = (
            f"no pair of items is in {min_count:,} or more {noun}s"
            if trial < min_count
            else f"none is right {search.min_confidence:.0%} of the time"
        )
        return (
            f"No rules: {cause}. min_support={support_for(count, n)} with "
            f"min_confidence={min(reachable, search.min_confidence)} gives some."
        )
    return "No rules meet these settings. Lower min_confidence, or require fewer items."
