"""Rules as a file."""

import csv
import io
from collections.abc import Iterator, Sequence

import numpy as np

from .itemsets import JOINER
from .kernels import spans
from .rules import Rules

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_RULES_PER_BLOCK = 50_000


def csv_blocks(rules: Rules, measures: Sequence[str]) -> Iterator[str]:
    """CSV text, a row per rule. A side that a spreadsheet would run gets a leading apostrophe."""

    def text(names: tuple[str, ...]) -> str:
        joined = JOINER.join(names)
        return "'" + joined if joined.startswith(_FORMULA_STARTS) else joined

    keys = [key for key in measures if key != "count"]  # that is n_ab
    yield ",".join(["antecedent", "consequent", "n", "n_a", "n_b", "n_ab", *keys]) + "\r\n"
    for part in spans(len(rules), _RULES_PER_BLOCK):
        some = rules.take(np.arange(part.start, part.stop))
        numbers = (
            np.full(len(some), some.n),
            some.n_a,
            some.n_b,
            some.n_ab,
            *map(some.measure, keys),
        )
        block = io.StringIO()
        rows = zip(*some.sides(text), *(column.tolist() for column in numbers), strict=True)
        csv.writer(block).writerows(rows)
        yield block.getvalue()
