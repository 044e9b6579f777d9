"""Slow, obvious twins. A basket is a set of names."""

from collections import defaultdict
from math import comb

import numpy as np


def holders(baskets, items):
    return [number for number, basket in enumerate(baskets) if set(items) <= basket]


def chance_distribution(baskets, one, other, stratum):
    """The exact distribution of the joint count, if each stratum is dealt at random."""
    strata = defaultdict(list)
    for basket in baskets:
        strata[stratum(basket)].append(basket)
    chances = np.ones(1)
    for members in strata.values():
        n, a, b = len(members), len(holders(members, one)), len(holders(members, other))
        chances = np.convolve(
            chances, [comb(b, x) * comb(n - b, a - x) / comb(n, a) for x in range(a + 1)]
        )
    return chances


def expected(baskets, one, other, stratum=len):
    sizes = [stratum(basket) for basket in baskets]
    with_other = [sizes[number] for number in holders(baskets, other)]
    with_one = [sizes[number] for number in holders(baskets, one)]
    return sum(with_other.count(size) / sizes.count(size) for size in with_one)


def log_odds_ratio(tables):
    """Mantel and Haenszel's estimate and its variance, as Robins and others print them."""
    r = s = pr = mixed = qs = 0
    for a, b, c, d in tables:
        if n := a + b + c + d:
            r, s = r + a * d / n, s + b * c / n
            pr += (a + d) * a * d / n**2
            mixed += ((a + d) * b * c + (b + c) * a * d) / n**2
            qs += (b + c) * b * c / n**2
    return np.log(r / s), pr / (2 * r * r) + mixed / (2 * r * s) + qs / (2 * s * s)


def suggestions(rules, basket):
    """Item → the rules that lead to it from the basket and make it likelier."""
    found = defaultdict(list)
    for rule in rules:
        if set(rule.antecedent) <= basket and rule.n_ab * rule.n > rule.n_a * rule.n_b:
            for item in set(rule.consequent) - basket:
                found[item].append(rule)
    return found
