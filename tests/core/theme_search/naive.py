"""Twins of the kernels, too plain to be wrong."""

from collections import Counter
from itertools import permutations


def observed(baskets, weights):
    counts = Counter()
    for basket, weight in zip(baskets, weights, strict=True):
        for pair in permutations(basket, 2):
            counts[pair] += weight
    return counts


def theme_of_rule(rule, theme_of):
    votes = Counter(theme_of[item] for item in (*rule.antecedent, *rule.consequent))
    del votes[-1]
    tied = sorted(theme for theme in votes if votes[theme] == max(votes.values()))
    on_right = [theme for theme in tied if theme in map(theme_of.get, rule.consequent)]
    return [*on_right, *tied, -1][0]


def ties_to_themes(baskets, weights, shares, theme_of, item):
    """An item's excess with each theme, and its variance. `shares` are those of each basket."""
    excess, variance = [0] * len(shares[0]), [0] * len(shares[0])
    for basket, weight, own in zip(baskets, weights, shares, strict=True):
        for theme, share in enumerate(own if item in basket else ()):
            expected = (len(basket) - 1) * share
            excess[theme] += weight * (sum(theme_of[other] == theme for other in basket) - expected)
            variance[theme] += weight**2 * expected
    return excess, variance


def after_one_pass(ties, sizes, start, loyalty, limit, count):
    group = list(start)
    for item, size in enumerate(sizes):
        others = [
            [j for j, g in enumerate(group) if g == one and j != item] for one in range(count)
        ]
        if group[item] >= 0 and sum(sizes[j] for j in others[group[item]]) * count < 0.3:
            continue

        def score(one, item=item, size=size, others=others):
            pull, share = (
                sum(ties[item][j] for j in others[one]),
                size + sum(sizes[j] for j in others[one]),
            )
            if pull <= 0:
                return pull
            return (
                pull
                / share**0.15
                / max(share / limit, 1) ** 4
                * (loyalty if one == start[item] else 1)
            )

        group[item] = max(range(count), key=score)
    return group
