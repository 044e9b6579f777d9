"""The measures that complete R arules' list (Hahsler, Grün and Hornik 2005)."""

import numpy as np

from . import information
from .counts import Counts
from .hypergeometric import chance
from .measure import Measure


def _lambda(t: Counts) -> np.ndarray:
    right_guesses = np.maximum(t.e, t.c) + np.maximum(t.m, t.z)
    return (right_guesses - np.maximum(t.b, t.B)) / np.minimum(t.b, t.B)


def _linkage_disequilibrium(t: Counts) -> np.ndarray:
    room = np.where(t.D > 0, np.minimum(t.c, t.m), np.minimum(t.e, t.z))
    return abs(t.D) / (abs(t.D) + t.n * room)


def _best_shorter(t: Counts) -> np.ndarray:
    """The empty left side counts as a shorter rule, whose confidence is b/n."""
    return np.maximum(t.shorter_confidence(), t.b / t.n)


def _standardised_lift(t: Counts) -> np.ndarray:
    support = t.min_support
    fewest = np.maximum(np.maximum(t.a - t.B, t.min_confidence * t.a), max(support * t.n, 1))
    least = np.maximum(t.n * fewest / (t.a * t.b), 4 * support / (1 + support) ** 2)
    lift, most = t.n * t.e / (t.a * t.b), t.n / np.maximum(t.a, t.b)
    return np.where(t.e == np.minimum(t.a, t.b), 1, (lift - least) / (most - least))


ENTRIES = (
    Measure(
        "count",
        "Count",
        "Transactions with both sides.",
        "e",
        lambda t: t.n_ab,
        range=("0", "n"),
        arules=("count",),
        format=",d",
    ),
    Measure(
        "coverage",
        "Coverage",
        "The fraction of all transactions that the rule applies to.",
        "a/n",
        lambda t: t.a / t.n,
        range=("0", "1"),
        arules=("coverage",),
        format=".2%",
    ),
    Measure(
        "rhs_support",
        "Right side's support",
        "The right side's overall rate.",
        "b/n",
        lambda t: t.b / t.n,
        range=("0", "1"),
        arules=("rhsSupport",),
        format=".2%",
    ),
    Measure(
        "chi_squared",
        "Chi-squared",
        "Pearson's statistic against independence. Negative links score high too.",
        "nD²/(abAB)",
        lambda t: t.n * t.D**2 / (t.a * t.A * t.b * t.B),
        range=("0", "n"),
        independence="0",
        arules=("chiSquared",),
        format=",.1f",
    ),
    Measure(
        "confidence_difference",
        "Difference of confidence",
        "The right side's rate with the left side, minus its rate without.",
        "e/a − m/A",
        lambda t: t.D / (t.a * t.A),
        range=("−1", "1"),
        independence="0",
        arules=("doc",),
    ),
    Measure(
        "relative_risk",
        "Relative risk",
        "The right side's rate with the left side, divided by its rate without.",
        "eA/(am)",
        lambda t: t.e * t.A / (t.a * t.m),
        range=("0", "∞"),
        independence="1",
        arules=("relativeRisk",),
        format=",.2f",
    ),
    Measure(
        "kulczynski",
        "Kulczynski",
        "The mean of the confidences in both directions.",
        "(e/a + e/b)/2",
        lambda t: (t.e / t.a + t.e / t.b) / 2,
        range=("0", "1"),
        arules=("kulczynski",),
    ),
    Measure(
        "max_confidence",
        "Maximum confidence",
        "The higher of the confidences in both directions.",
        "e/min(a, b)",
        lambda t: t.e / np.minimum(t.a, t.b),
        range=("0", "1"),
        arules=("maxconfidence",),
        format=".1%",
    ),
    Measure(
        "imbalance",
        "Imbalance ratio",
        "How much commoner one side is than the other. Lower is better.",
        "abs(a − b)/(e + c + m)",
        lambda t: abs(t.a - t.b) / (t.a + t.m),
        range=("0", "1"),
        arules=("imbalance",),
        lower_is_better=True,
    ),
    Measure(
        "implication_index",
        "Implication index",
        "The z-score of the number of counterexamples. Lower is better.",
        "−D/√(naB)",
        lambda t: -t.excess / np.sqrt(t.n * t.a * t.B),
        range=("−√n/2", "√n"),
        independence="0",
        arules=("implicationIndex",),
        format=",.2f",
        lower_is_better=True,
    ),
    Measure(
        "implication_intensity",
        "Implication intensity",
        "The probability that independent sides would give more counterexamples.",
        "II",
        information.implication_intensity,
        range=("0", "1"),
        format=".4f",
    ),
    Measure(
        "ralambondrainy",
        "Ralambondrainy",
        "The fraction of all transactions that contradict the rule. Lower is better.",
        "c/n",
        lambda t: t.c / t.n,
        range=("0", "1"),
        arules=("ralambondrainy",),
        format=".2%",
        lower_is_better=True,
    ),
    Measure(
        "rule_power_factor",
        "Rule power factor",
        "Support times confidence.",
        "e²/(na)",
        lambda t: t.e**2 / (t.n * t.a),
        range=("0", "1"),
        arules=("rulePowerFactor",),
        format=".4f",
    ),
    Measure(
        "varying_liaison",
        "Varying rates liaison",
        "Lift, shifted so that independence is 0.",
        "D/(ab)",
        lambda t: t.D / (t.a * t.b),
        range=("−1", "n"),
        independence="0",
        arules=("varyingLiaison",),
        format=",.2f",
    ),
    Measure(
        "importance",
        "Importance",
        "The logarithm of the relative risk, smoothed so that it is always finite.",
        "log₁₀((e + 1)(A + 2)/((m + 1)(a + 2)))",
        lambda t: np.log10((t.e + 1) * (t.A + 2) / ((t.m + 1) * (t.a + 2))),
        range=("−∞", "∞"),
        arules=("importance",),
    ),
    Measure(
        "goodman_kruskal_lambda",
        "Goodman-Kruskal lambda",
        "The share of wrong guesses about the right side that knowing the left prevents.",
        "(max(e, c) + max(m, z) − max(b, B))/min(b, B)",
        _lambda,
        range=("0", "1"),
        independence="0",
        arules=("lambda",),
    ),
    Measure(
        "mutual_information",
        "Mutual information",
        "The information that the sides have in common, as a share of the most they could have.",
        "(H(b/n) − (a·H(e/a) + A·H(m/A))/n)/min(H(a/n), H(b/n))",
        information.mutual_information,
        range=("0", "1"),
        independence="0",
        arules=("mutualInformation",),
        format=".4f",
    ),
    Measure(
        "rld",
        "Relative linkage disequilibrium",
        "The distance from independence, as a share of the most that the sides' counts allow.",
        "abs(D)/(abs(D) + nk); k = min(c, m) if D > 0, else min(e, z)",
        _linkage_disequilibrium,
        range=("0", "1"),
        independence="0",
        arules=("RLD",),
    ),
    Measure(
        "fisher_p",
        "Fisher's exact p",
        "The probability that independent sides would meet at least this often. Lower is better.",
        "P(X ≥ e)",
        lambda t: chance(t).at_least,
        range=("0", "1"),
        arules=("fishersExactTest",),
        format=".2g",
        lower_is_better=True,
    ),
    Measure(
        "hyper_confidence",
        "Hyper-confidence",
        "The probability that independent sides would meet less often.",
        "P(X < e)",
        lambda t: chance(t).below,
        range=("0", "1"),
        arules=("hyperConfidence",),
        format=".4f",
    ),
    Measure(
        "hyper_lift",
        "Hyper-lift",
        "The rule's count, as a multiple of one that chance exceeds at most once in 100 times.",
        "e/(99% quantile of X)",
        lambda t: t.e / chance(t).quantile,
        range=("0", "∞"),
        arules=("hyperLift",),
        format=",.2f",
    ),
    Measure(
        "improvement",
        "Improvement",
        "The confidence gained over the best rule with only part of the left side, or none of it.",
        "e/a − C′",
        lambda t: t.e / t.a - _best_shorter(t),
        range=("−1", "1"),
        arules=("improvement",),
        from_table=False,
    ),
    Measure(
        "boost",
        "Confidence boost",
        "Confidence as a multiple of the best among rules with only part of the left side, or "
        "none of it.",
        "(e/a)/C′",
        lambda t: t.e / t.a / _best_shorter(t),
        range=("0", "n"),
        arules=("boost", "LIC"),
        format=",.2f",
        from_table=False,
    ),
    Measure(
        "std_lift",
        "Standardised lift",
        "Where lift lies between the least and the most that the sides' counts and the "
        "thresholds allow.",
        "(ne/(ab) − L)/(U − L)",
        _standardised_lift,
        range=("0", "1"),
        arules=("stdLift",),
    ),
)
