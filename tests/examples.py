"""Seeded inputs that several tests share."""

import random

import numpy as np

from ruleatlas.core import mine, read

# Some are prefixes of others, so that the order of joined names differs from the order of tuples.
NAMES = ("a", "a !", "a b", "ab", "B2", "c", "d", "é", "f", "g", "h", "i")


def random_baskets(seed, most=150):
    rng = np.random.default_rng(seed)
    rates = rng.uniform(0.05, 0.8, rng.integers(4, 10))
    rows = rng.random((rng.integers(8, most), len(rates))) < rates
    return [{NAMES[item] for item in np.flatnonzero(row)} for row in rows if row.any()]


def as_data(baskets):
    return read([sorted(basket) for basket in baskets], layout="basket")


def plain(rules):
    """Rules in the form of the naive twins."""
    return [(rule.antecedent, rule.consequent, rule.n_a, rule.n_b, rule.n_ab) for rule in rules]


def random_rules(seed, most=60, **settings):
    """Baskets, and a few of their rules."""
    baskets = random_baskets(seed)
    rules = mine(as_data(baskets), 0, 0, 3, **settings)
    rows = np.random.default_rng(seed).permutation(len(rules))[:most]
    return baskets, rules.take(rows)


BUNDLES = [
    {f"{theme} {part}" for part in "abc"} for theme in ("tea", "pasta", "paint", "camp", "baby")
]


def shop(seed, count=3000):
    """Baskets of widely varying size, in which only the items of each bundle go together."""
    rng = random.Random(seed)
    shelf = [f"item {number}" for number in range(25)] + sorted(set().union(*BUNDLES))
    baskets = [set(rng.sample(shelf, 1 + int(rng.expovariate(0.3)) % 20)) for _ in range(count)]
    for basket in rng.sample(baskets, count // 5):
        basket.update(rng.sample(sorted(rng.choice(BUNDLES)), rng.choice([2, 3])))
    return baskets


def shuffled(baskets, seed):
    """Destroy every association, but keep each basket's size and each item's count."""
    rng, baskets = random.Random(seed), [set(basket) for basket in baskets]
    for _ in range(10 * len(baskets)):
        one, two = rng.sample(baskets, 2)
        loose, keeps = sorted(one ^ two), len(one - two)
        rng.shuffle(loose)
        one.difference_update(loose)
        two.difference_update(loose)
        one.update(loose[:keeps])
        two.update(loose[keeps:])
    return baskets


def write_baskets(path, baskets):
    path.write_text("".join(",".join(sorted(basket)) + "\n" for basket in baskets))
    return path
