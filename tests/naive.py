"""Slow, obvious twins of the kernels, written from the definitions. Nothing here is the product's.

A basket is a set of names, and a rule is (antecedent, consequent, n_a, n_b, n_ab).
"""

from collections import Counter
from fractions import Fraction
from itertools import combinations
from math import comb

import numpy as np


def cover(baskets, items):
    return {index for index, basket in enumerate(baskets) if set(items) <= basket}


def items_of(rule):
    return set(rule[0]) | set(rule[1])


def jaccard(one, two):
    return len(one & two) / len(one | two)


def rules(baskets, min_support, min_confidence, max_length, max_consequent=1, **limits):
    counts = Counter(
        itemset
        for basket in baskets
        for size in range(1, max_length + 1)
        for itemset in combinations(sorted(basket), size)
    )
    found = []
    for itemset, n_ab in counts.items():
        for size in range(1, min(max_consequent, len(itemset) - 1) + 1):
            for right in combinations(itemset, size):
                left = tuple(item for item in itemset if item not in right)
                if (
                    Fraction(n_ab, len(baskets)) >= Fraction(str(min_support))
                    and Fraction(n_ab, counts[left]) >= Fraction(str(min_confidence))
                    and set(left) & set(limits.get("require_left") or left)
                    and set(right) & set(limits.get("require_right") or right)
                    and not set(left) & set(limits.get("bar_left", ()))
                    and not set(right) & set(limits.get("bar_right", ()))
                ):
                    found.append((left, right, counts[left], counts[right], n_ab))
    return sorted(found, key=lambda rule: (" & ".join(rule[0]), " & ".join(rule[1])))


def is_redundant(rule, rules):
    return any(
        other[1] == rule[1]
        and set(other[0]) < set(rule[0])
        and Fraction(other[4], other[2]) >= Fraction(rule[4], rule[2])
        for other in rules
    )


def similarities(baskets, rules, by):
    sets = [items_of(rule) if by == "items" else cover(baskets, items_of(rule)) for rule in rules]
    return np.array([[jaccard(one, two) for two in sets] for one in sets])


def pam_cost(distances, medoids):
    return distances[list(medoids)].min(axis=0).sum()


def pam(distances, k):
    points, medoids = range(len(distances)), []
    for _ in range(k):
        medoids.append(min(points, key=lambda point: pam_cost(distances, [*medoids, point])))
    while True:
        swaps = [[*medoids[:at], point, *medoids[at + 1 :]] for point in points for at in range(k)]
        best = min(swaps, key=lambda swap: pam_cost(distances, swap))
        if pam_cost(distances, best) >= pam_cost(distances, medoids) - 1e-9:
            return sorted(medoids)
        medoids = best


def linkage(distances, k, combine):
    groups = [[point] for point in range(len(distances))]
    while len(groups) > k:
        one, two = min(combinations(groups, 2), key=lambda pair: combine(distances[np.ix_(*pair)]))
        groups = [group for group in groups if group not in (one, two)] + [one + two]
    return {frozenset(group) for group in groups}


def silhouette(distances, assignments):
    widths = []
    for point, own in enumerate(assignments):
        fellows = np.count_nonzero(assignments == own) - 1
        inside = distances[point, assignments == own].sum() / max(fellows, 1)
        outside = min(distances[point, assignments == c].mean() for c in set(assignments) - {own})
        widths.append((outside - inside) / max(inside, outside) if fellows else 0)
    return np.mean(widths)


def label(method, baskets, own, everyone, size=5):
    """The label of the cluster that holds the rules `own`, which are in canonical order."""
    if method == "medoid":
        sums = similarities(baskets, own, "transactions").sum(axis=1)
        return items_of(own[np.argmax(sums >= sums.max() - 1e-9)])
    if method == "transaction":
        return items_of(max(own, key=lambda rule: rule[4]))
    if method == "sahar":
        pairs = Counter((a, c) for rule in own for a in rule[0] for c in rule[1])
        return {item for pair, n in pairs.items() if n == max(pairs.values()) for item in pair}
    here, overall = (
        Counter(i for rule in group for i in items_of(rule)) for group in (own, everyone)
    )
    return set(
        sorted(here, key=lambda item: (-Fraction(here[item] ** 2, overall[item]), item))[:size]
    )


def precision(clusters, labels):
    pairs = zip(clusters, labels, strict=True)
    return np.mean([np.mean([bool(items_of(rule) & name) for rule in own]) for own, name in pairs])


def repetition_frequency(labels):
    uses = Counter(item for name in labels for item in name)
    return 1 - sum(count > 1 for count in uses.values()) / len(uses)


def identification(clusters, labels):
    def credit(rule, own):
        matches = [jaccard(items_of(rule), name) for name in labels]
        return (matches[own] == max(matches)) / matches.count(max(matches))

    return [np.mean([credit(rule, own) for rule in rules]) for own, rules in enumerate(clusters)]


def chance_distribution(baskets, one, other, given=()):
    """The exact distribution of the joint count, when baskets of each size are dealt at random."""
    chances = np.ones(1)
    for size in {len(basket) for basket in baskets}:
        stratum = [basket for basket in baskets if len(basket) == size and set(given) <= basket]
        n, a, b = len(stratum), len(cover(stratum, one)), len(cover(stratum, other))
        ways = [comb(b, x) * comb(n - b, a - x) / comb(n, a) for x in range(a + 1)]
        chances = np.convolve(chances, ways)
    return chances


def moments(chances):
    counts = np.arange(len(chances))
    mean = counts @ chances
    return mean, (counts - mean) ** 2 @ chances, (counts - mean) ** 3 @ chances
