"""A measure's values, computed once for all the rules that share a 2×2 table."""

from dataclasses import replace
from functools import partial

import numpy as np

from ..data.formulas.catalogue import MEASURES, evaluate
from ..data.formulas.counts import Counts
from ..data.rules import Rules
from ..ground.memo import remembered


def shared_values(rules: Rules, key: str) -> tuple[np.ndarray, np.ndarray]:
    """Some values, and which of them each rule has."""
    if not MEASURES[key].from_table:
        return rules.measure(key), np.arange(len(rules))
    tables, of_rule, _ = shared_tables(rules)
    return evaluate(key, tables), of_rule


@remembered
def shared_tables(rules: Rules) -> tuple[Counts, np.ndarray, np.ndarray]:
    """Each different table once, each rule's table, and each table's first rule."""
    # The tables must not refer to the rules, or neither would be freed at once.
    of_rule, first = rules.counts().groups()
    tables = rules.counts(first)
    return replace(tables, shorter_confidence=partial(np.zeros, len(tables))), of_rule, first
