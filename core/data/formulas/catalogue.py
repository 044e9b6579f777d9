"""Interestingness measures. Columns, filters, sort keys, help and docs all read this list."""

import difflib
from collections.abc import Iterable

import numpy as np

from ...ground.errors import SettingError
from . import further, paper
from .counts import Counts

USUAL = ("count", "support", "confidence", "lift")  # shown unless others are asked for
PAPER = tuple(measure.key for measure in paper.ENTRIES)

_BY_KEY = {measure.key: measure for measure in (*paper.ENTRIES, *further.ENTRIES)}
MEASURES = {key: _BY_KEY[key] for key in (*USUAL, *_BY_KEY)}


def checked(key: str) -> str:
    if key not in MEASURES:
        (near,) = difflib.get_close_matches(str(key), MEASURES, n=1, cutoff=0)
        raise SettingError(f"There is no measure {key!r}. Did you mean {near}?")
    return key


def evaluate(key: str, counts: Counts) -> np.ndarray:
    """One value per rule. No divisor is padded: x/0 is infinite and 0/0 is nan."""
    with np.errstate(all="ignore"):
        return MEASURES[key].compute(counts)


def evaluate_all(keys: Iterable[str], counts: Counts) -> dict[str, np.ndarray]:
    """Many measures at once, each computed only once for all the rules that share a table."""
    tables, of_rule = counts.distinct()
    return {
        key: evaluate(key, tables)[of_rule] if MEASURES[key].from_table else evaluate(key, counts)
        for key in keys
    }
