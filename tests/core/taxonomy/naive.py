"""Slow and obvious twins. They import nothing from the product."""

from collections import Counter


def lifted(baskets, category):
    return [{category.get(item, item) for item in basket} for basket in baskets]


def quality(clusters, labels, category):
    """P and RF, given each cluster's rules and its label as sets of items."""
    labels = lifted(labels, category)
    shares = [
        sum(bool(rule & label) for rule in lifted(rules, category)) / len(rules)
        for rules, label in zip(clusters, labels, strict=True)
    ]
    uses = Counter(name for label in labels for name in label)
    return sum(shares) / len(shares), 1 - sum(count > 1 for count in uses.values()) / len(uses)


def value(baskets, amounts, rules):
    covered = [any(rule <= basket for rule in rules) for basket in baskets]
    return sum(amount for amount, is_in in zip(amounts, covered, strict=True) if is_in)
