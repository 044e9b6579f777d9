"""What a reader is told of the paper's experiment."""

from ..clustering.comparison import FACTORS, Comparison
from ..ground.phrases import counted

SCORE_MEANING = (
    "The score is the share of all rules that match their own cluster's label best. Unrelated "
    "rules do not count, nor does any cluster for more than a quarter of the rules. The best "
    "overall has the highest score, less one point for each cluster."
)


def advice(comparison: Comparison) -> str:
    """The overall choice as a sentence, or "" where there are no rules."""
    if (best := comparison.choice) is None:
        return ""
    labels, algorithm, similarity = (FACTORS[name][getattr(best, name)].label for name in FACTORS)
    return (
        f"Best overall: {counted(best.k, 'cluster')} by “{algorithm}” and “{similarity}”, "
        f"labelled by “{labels}”. It scores {best.score:.0%}, and its largest cluster holds "
        f"{best.largest_share:.0%} of the rules."
    )
