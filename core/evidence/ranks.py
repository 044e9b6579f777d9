"""Where one rule stands among many, on every measure."""

from dataclasses import dataclass

import numpy as np

from ..compiled.kernels import in_threads
from ..data.formulas.catalogue import MEASURES, evaluate
from ..data.rules import Rules
from ..ground.settings import Settings, setting
from ..ground.signatures import takes
from ..measures.scores import rounded
from ..selection.values import shared_tables
from .named import named_rule


@dataclass(frozen=True)
class RankSettings(Settings):
    antecedent: tuple[str, ...] = setting(tuple, (), "If", "The left side of the rule to rank.")
    consequent: tuple[str, ...] = setting(tuple, (), "Then", "Its right side.")


@dataclass(frozen=True, eq=False)
class Ranks:
    """By the key of each measure."""

    values: dict[str, float]
    ranks: dict[str, int | None]  # one more than the rules that score better; None if undefined
    notices: tuple[str, ...] = ()


@takes(RankSettings)
def ranks(rules: Rules, settings: RankSettings) -> Ranks:
    own = named_rule(rules, settings.antecedent, settings.consequent).counts()
    tables, of_rule, _ = shared_tables(rules)
    weights = np.bincount(of_rule)

    def standing(key: str) -> tuple[float, int | None]:
        measure, value = MEASURES[key], evaluate(key, own)
        rivals = rounded(evaluate(key, tables if measure.from_table else rules.counts()))
        is_better = (np.less if measure.lower_is_better else np.greater)(rivals, rounded(value))
        better = weights[is_better].sum() if measure.from_table else is_better.sum()
        return value.item(), None if np.isnan(value[0]) else int(better) + 1

    values, places = zip(*in_threads(standing, list(MEASURES), "Ranking the rule"), strict=True)
    return Ranks(dict(zip(MEASURES, values, strict=True)), dict(zip(MEASURES, places, strict=True)))
