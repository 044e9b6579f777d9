"""Seeded inputs with known answers."""

import random

import pandas as pd

from ruleatlas.core import mine, read
from ruleatlas.core.evidence.named import named_rule
from ruleatlas.core.evidence.verdict import against_chance


def planted(baskets, pairs, count, seed=0):
    """A copy in which each pair is added to `count` baskets."""
    rng, baskets = random.Random(seed), [set(basket) for basket in baskets]
    for pair in pairs:
        for basket in rng.sample(baskets, count):
            basket.update(pair)
    return baskets


def long_frame(baskets, **columns):
    """A row per item, with an invoice number and each column's value for its basket."""
    rows = [
        {"invoice": f"I{number:05}", "product": item}
        | {name: values[number] for name, values in columns.items()}
        for number, basket in enumerate(baskets)
        for item in sorted(basket)
    ]
    return pd.DataFrame(rows)


def long_data(baskets, settings=None, **columns):
    lines = long_frame(baskets, **columns)
    return read(lines, key_columns="invoice", item_columns="product", **settings or {})


def two_stores(north, south):
    return long_data(north + south, store=["North"] * len(north) + ["South"] * len(south))


def baskets_of(data):
    return [set(data.transaction(number)) for number in range(len(data))]


def itemsets(found):
    return [{*finding.antecedent, *finding.consequent} for finding in found]


def rule_finding(found, antecedent, consequent):
    """What the rule panel says of a rule that was not mined."""
    none = mine(found.every.data, 1, 1)[:0]
    return against_chance(named_rule(none, antecedent, consequent), found.standard)[0]
