"""Putting rules in a reader's order."""

import numpy as np

from ..measures.catalogue import MEASURES
from ..memo import remembered
from ..rules import Rules

SORT_KEYS = ("antecedent", "consequent", *MEASURES)


@remembered
def ordered(rules: Rules, sort: str) -> np.ndarray:
    """Row numbers by one of `SORT_KEYS`, descending if it starts with "-". Undefined goes last."""
    key = sort.removeprefix("-")
    values = rules.measure(key) if key in MEASURES else getattr(rules, key)
    return np.argsort(-values if sort.startswith("-") else values, kind="stable")
