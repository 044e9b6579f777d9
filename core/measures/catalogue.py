"""Interestingness measures. Columns, filters, sort keys, help and docs all read this list."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Counts:
    """Of n transactions, those that hold a rule's left side, its right side, and both."""

    n: int
    n_a: np.ndarray
    n_b: np.ndarray
    n_ab: np.ndarray
    min_support: float
    min_confidence: float
    shorter_confidence: Callable[[], np.ndarray]


@dataclass(frozen=True)
class Measure:
    key: str
    label: str
    compute: Callable[[Counts], np.ndarray]
    help: str
    format: str  # a d3-format specifier that Python's format() also reads


MEASURES = {
    measure.key: measure
    for measure in (
        Measure("count", "Count", lambda c: c.n_ab, "Transactions with both sides.", ",d"),
        Measure(
            "support",
            "Support",
            lambda c: c.n_ab / c.n,
            "Share of all transactions that have both sides.",
            ".2%",
        ),
        Measure(
            "confidence",
            "Confidence",
            lambda c: c.n_ab / c.n_a,
            "How often the rule is right: of the transactions with the left side, "
            "the share that also have the right.",
            ".1%",
        ),
        Measure(
            "lift",
            "Lift",
            lambda c: c.n * c.n_ab / (c.n_a * c.n_b),
            "How many times likelier the right side becomes, given the left.",
            ",.2f",
        ),
    )
}
USUAL = ("count", "support", "confidence", "lift")  # shown unless others are asked for


def evaluate(key: str, counts: Counts) -> np.ndarray:
    return MEASURES[key].compute(counts)


def evaluate_all(keys: Iterable[str], counts: Counts) -> dict[str, np.ndarray]:
    return {key: evaluate(key, counts) for key in keys}
