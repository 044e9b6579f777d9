"""Sorting and filtering a million Mushroom rules, beside pandas on the finished table."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from ruleatlas.core import Rules, mine, read, select
from ruleatlas.core.selection.ordering import ordered

from .harness import Bench, best_seconds


def afresh(rules: Rules) -> Rules:
    """The same rules, without what they remember."""
    return replace(rules)


def run(bench: Bench) -> None:
    rules = mine(read(bench.data / "mushroom.table.csv"), 0.04, 0, 5)
    bench.say(f"{len(rules):,} rules")
    table = rules.measures(["count", "lift"])
    table["antecedent"], table["consequent"] = rules.sides(" & ".join)

    def our_order(key: str) -> np.ndarray:
        return ordered(afresh(rules), f"-{key}")

    def their_order(key: str) -> pd.Index:
        by = [key, "count"] if key == "lift" else [key]
        return table.sort_values(by, ascending=False, kind="stable").index

    def by_search() -> pd.DataFrame:
        sides = (table[side].str.contains("odor", regex=False) for side in table.columns[2:])
        return table[np.logical_or(*sides)]

    for key in ("lift", "consequent"):
        sorts = partial(our_order, key), "pandas", partial(their_order, key)
        bench.compare(f"Sort by {key}", *sorts, np.array_equal)
    for task, settings, peer in (
        ("Filter by lift", {"where": "lift>=1.5"}, lambda: table[table["lift"] >= 1.5]),
        ("Search for an item", {"search": "odor"}, by_search),
    ):
        ours = partial(select, rules, **settings)
        bench.compare(
            task,
            ours,
            "pandas",
            peer,
            lambda own, theirs: np.array_equal(own.origin[1], theirs.index),
        )
    for switch in ("hide_redundant", "merge_mirrors", "sound", "variety"):
        seconds = best_seconds(lambda on=switch: select(afresh(rules), **{on: True}), 2)
        bench.figure(switch, 1e3 * seconds, "ms")
