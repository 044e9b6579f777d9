"""Which rules apply to which baskets."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..compiled.kernels import in_threads, spans
from ..data.rules import Rules
from ..data.sets.covers import ItemBits
from ..export.table import Column, Table
from ..ground import hooks
from ..ground.errors import LimitError
from .new_data import NewData

MOST_CELLS = 4_000_000_000
MOST_PAIRS = 200_000_000
_CELLS_PER_PART = 1 << 20  # so that a part stays in the processor's cache


@hooks.match.implement
def match(rules: Rules, baskets: Any) -> np.ndarray:
    """`Rules.match`."""
    new = NewData.of(rules.data, baskets)
    if len(new) * len(rules) > MOST_CELLS:
        raise LimitError(
            f"{len(new):,} baskets by {len(rules):,} rules are more than {MOST_CELLS:,} cells. "
            "Match some of the baskets at a time, or select fewer rules."
        )
    by_rule = np.empty((len(rules), len(new)), bool)
    bits = item_bits(rules, new)

    def fill(part: slice) -> None:
        by_rule[part] = unpacked(left_sides_held(rules, bits, part), len(new))

    list(in_threads(fill, parts(len(rules), new), "Matching rules"))
    return by_rule.T


def match_table(rules: Rules, new: NewData) -> Table:
    """A row for each basket and rule that applies to it, and whether the basket bears it out."""
    bits, found, count = item_bits(rules, new), [], 0
    for part in parts(len(rules), new):
        rows, baskets = np.nonzero(unpacked(left_sides_held(rules, bits, part), len(new)))
        right = unpacked(bits.holding_all(rules.itemsets[rules.consequent[part]]), len(new))
        found.append((baskets.astype(np.int32), (rows + part.start), right[rows, baskets]))
        if (count := count + len(rows)) > MOST_PAIRS:
            raise LimitError(
                f"The rules apply more than {MOST_PAIRS:,} times. Split the new data, or select "
                "fewer rules."
            )
    baskets, rows, holds = map(np.concatenate, zip(*found, strict=True))
    order = np.argsort(baskets, kind="stable")
    columns = rule_columns(rules, rows[order]) | {"holds": Column(holds[order].__getitem__)}
    return new.table("Matches", baskets[order], columns)


def rule_columns(rules: Rules, rows: np.ndarray) -> dict[str, Column]:
    def side(sides: np.ndarray) -> Column:
        return Column(lambda part: rules.itemsets[sides[rows[part]]], rules.data.items)

    def measure(key: str) -> Column:
        return Column(lambda part: rules.measure(key, rows[part]))

    sides = {"antecedent": side(rules.antecedent), "consequent": side(rules.consequent)}
    return sides | {key: measure(key) for key in ("confidence", "lift")}


def item_bits(rules: Rules, new: NewData) -> ItemBits:
    """For each item of the rules, a bit per new basket."""
    return ItemBits.pack(new.coded, rules.used_items, [np.arange(len(new))])


def left_sides_held(rules: Rules, bits: ItemBits, rows: slice) -> np.ndarray:
    sides = rules.itemsets[rules.antecedent[rows]]
    return rules.tolerance.covers(bits, sides) if rules.tolerance else bits.holding_all(sides)


def parts(count: int, new: NewData) -> list[slice]:
    return spans(count, _CELLS_PER_PART // max(len(new), 1))


def unpacked(bits: np.ndarray, count: int) -> np.ndarray:
    return np.unpackbits(bits.view(np.uint8), axis=1, count=count, bitorder="little").view(bool)


def itemsets_held(rules: Rules, new: NewData, itemsets: np.ndarray) -> Iterator[np.ndarray]:
    """Masks of the baskets that hold each itemset, a few itemsets at a time."""
    bits = item_bits(rules, new)
    for part in parts(len(itemsets), new):
        yield unpacked(bits.holding_all(itemsets[part]), len(new))
