"""Rules as a file."""

import csv
from pathlib import Path

from .itemsets import JOINER
from .rules import Rules

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_MEASURES = ("support", "confidence", "lift")


def write_csv(rules: Rules, path: Path) -> None:
    """One row per rule. A side that a spreadsheet would run as a formula gets a leading '."""

    def text(names: tuple[str, ...]) -> str:
        joined = JOINER.join(names)
        return "'" + joined if joined.startswith(_FORMULA_STARTS) else joined

    counts = (rules.n_a, rules.n_b, rules.n_ab, *map(rules.measure, _MEASURES))
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["antecedent", "consequent", "n", "n_a", "n_b", "n_ab", *_MEASURES])
        columns = (*rules.sides(text), [rules.n] * len(rules), *(c.tolist() for c in counts))
        writer.writerows(zip(*columns, strict=True))
