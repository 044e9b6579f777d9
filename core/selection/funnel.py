"""From all mined rules to the ones worth showing."""

from dataclasses import dataclass, replace

import numpy as np

from ..data.rules import Rules, Stage
from ..data.wording import noun_for
from ..ground.notices import NothingBeatsChance, WhyEmpty
from ..ground.settings import Settings, setting
from ..ground.signatures import takes
from ..statistics.soundness import Evidence, evidence, is_sound
from .filters import Filter, meeting, mentions
from .variety import BEST_PER_ITEM, MOST_SHOWN, varied, without_mirrors


@dataclass(frozen=True)
class SelectionSettings(Settings):
    sound: bool = setting(
        bool,
        False,
        "Only sound rules",
        "Keep rules that beat chance once basket size is allowed for, at 5% false discoveries.",
    )
    hide_redundant: bool = setting(
        bool, False, "Hide redundant rules", "Drop rules no more confident than a shorter one."
    )
    merge_mirrors: bool = setting(
        bool,
        False,
        "Merge mirror rules",
        "Of the rules with the same items, keep the most confident.",
    )
    variety: bool = setting(
        bool,
        False,
        "Keep a varied few",
        f"Keep each item's {BEST_PER_ITEM} strongest rules, and of those the {MOST_SHOWN} most "
        "frequent. If no rule is sound, it draws on all of them.",
    )
    search: str = setting(
        str, "", "Search", "Keep rules with an item that contains this text; commas join terms."
    )
    where: tuple[str, ...] = setting(
        tuple, (), "Filters", "Keep rules that meet a condition on a measure, such as lift>=2."
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for condition in self.where:
            Filter.parse(condition)


@takes(SelectionSettings)
def select(rules: Rules, settings: SelectionSettings) -> Rules:
    """Keep the rules that pass some filters.

    Parameters
    ----------
    rules : Rules
        The result of `mine` or `read_rules`.

    Returns
    -------
    Rules
        Those that are left. `funnel` says how many each filter kept.

    Examples
    --------
    >>> rules = mine(read([["tea", "milk"], ["tea", "milk"], ["tea"], ["jam"]]), min_support=0.5)
    >>> [str(rule) for rule in select(rules, where="confidence>=90%")]
    ['milk ⇒ tea']
    """
    if not len(rules) or settings == SelectionSettings():
        return rules
    rows, funnel = np.arange(len(rules)), list(rules.funnel)
    notices, beat_chance = list(rules.notices), rules.beat_chance

    def keep(stage: str, kept: np.ndarray) -> None:
        nonlocal rows
        rows = kept
        funnel.append(Stage(stage, len(rows)))

    if settings.sound:
        rules.need_transactions("Testing rules against chance")
        keep("sound", np.flatnonzero(is_sound(rules)))
        beat_chance = bool(len(rows))
        if not beat_chance:
            text = (
                f"Nothing beats chance: no rule of {len(rules):,} holds more often than "
                f"{noun_for(rules.data)}s of the same size would give at random."
            )
            if settings.variety:
                text += " The rules shown are no better than chance."
                rows = np.arange(len(rules))
            notices.append(NothingBeatsChance(text))
    if settings.search:
        rows = rows[mentions(rules, settings.search)[rows]]
    if settings.search or settings.where:
        keep("matching", meeting(rules, rows, settings.where))
    if settings.hide_redundant:
        improves = rules.measure("confidence", rows) > rules.shorter_confidence[rows]
        keep("not redundant", rows[improves])
    if settings.merge_mirrors:
        keep("distinct", without_mirrors(rules, rows))
    if settings.variety:
        keep("varied", varied(rules, rows, _strength(rules)))
    if not len(rows) and beat_chance is not False:
        notices.append(WhyEmpty("No rule passes the filters. Loosen the search or the conditions."))
    return replace(
        rules.take(rows), funnel=tuple(funnel), notices=tuple(notices), beat_chance=beat_chance
    )


def _strength(rules: Rules) -> np.ndarray:
    """Without transactions there are no basket sizes to allow for."""
    if rules.has_transactions:
        return evidence(rules).ratio_floor
    untested = np.full(len(rules), np.nan)
    return Evidence(rules.n_ab, rules.n_a * (rules.n_b / rules.n), untested).ratio_floor
