"""What a reader is told about the measures: their families, and which to rank by."""

from dataclasses import dataclass

from ..data.formulas.catalogue import MEASURES
from ..ground.phrases import counted, listed
from ..measures.correlation import Correlation

_MOST_NAMED = 3
_LOOSE = 0.4  # a family whose least alike measures correlate below this is only a chain


@dataclass(frozen=True)
class MeasuresSummary:
    """A headline, the advice that follows from it, and the keys of the measures advised."""

    headline: str
    advice: str = ""
    rank_by: tuple[str, ...] = ()


def summarise_measures(correlation: Correlation) -> MeasuresSummary:
    """Advise one measure for each of the largest families."""
    families, rules = correlation.clusters, counted(correlation.rule_count, "rule")
    measures = f"the {len(correlation.keys)} measures"
    leading = [family for family in families if len(family.measures) > 1][:_MOST_NAMED]
    if not leading:
        return MeasuresSummary(f"On {rules}, no two of {measures} can be said to agree.")
    label = {family: MEASURES[family.representative].label for family in families}
    named = [f"{label[family]} (it speaks for {len(family.measures)})" for family in leading]
    advice = f"Rank by {listed(named)}."
    if rest := [label[one] for one in families if one not in leading and not one.constant]:
        advice += f" {listed(rest)} {'each tell' if len(rest) > 1 else 'tells'} a different story."
    if (weakest := leading[0].weakest) and weakest.r < _LOOSE:
        advice += (
            f" The largest family is a loose chain, whose ends correlate at {weakest.r:z.2f}: "
            "raise the threshold to split it."
        )
    count = f"{len(families)} {'family' if len(families) == 1 else 'families'}"
    headline = f"On these {rules}, {measures} fall into {count}."
    return MeasuresSummary(headline, advice, tuple(one.representative for one in leading))
