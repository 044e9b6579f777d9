"""The definitions of star clustering, similarity and tolerant rules, read as plainly as can be."""

from fractions import Fraction
from itertools import combinations


def star_groups(values, are_similar):
    """Star → the set of its group's distinct values. `values` may repeat."""
    around = {
        one: {one} | {v for v in values if are_similar(one, v)} for one in sorted(set(values))
    }
    groups = {}
    while free := [one for one in around if not any(one in group for group in groups.values())]:
        star = max(free, key=lambda one: sum(value in around[one] for value in values))
        groups[star] = around[star]
    return groups


def jaccard(one, other):
    return Fraction(len(set(one) & set(other)), len(set(one) | set(other)))


def membership(x, a, b, c, d):
    if b <= x <= c:
        return 1
    if x <= a or x >= d:
        return 0
    return Fraction(x - a, b - a) if x < b else Fraction(d - x, d - c)


def is_a(value, other, children):
    return value == other or any(is_a(value, child, children) for child in children.get(other, ()))


def covers(column, clusters, are_equal, missing):
    """The objects of each cluster (a set of values), widened by a criterion and a policy."""
    absent = {at for at, value in enumerate(column) if value is None}
    found = [
        {
            at
            for at, value in enumerate(column)
            if any(value in other and are_equal(cluster, other) for other in clusters)
        }
        | (absent if missing == "everything" else set())
        for cluster in clusters
    ]
    return sorted(map(sorted, found + [absent] * (missing == "value" and bool(absent))))


def object_clusters(objects, weights, agreement, min_count):
    """Each cluster's members. An object is a tuple with a set of value clusters per feature."""

    def are_similar(one, other):
        agreeing = (w for w, a, b in zip(weights, one, other, strict=True) if set(a) & set(b))
        return sum(agreeing) >= agreement

    groups = star_groups([one for one in objects if are_similar(one, one)], are_similar).values()
    members = ([at for at, one in enumerate(objects) if one in group] for group in groups)
    return sorted(own for own in members if len(own) >= min_count)


def feature_of(item):
    return item.partition("=")[0]


def meets(held, left, weights, tolerance):
    missed = {feature_of(item) for item in left if item not in held}
    return sum(weights[feature] for feature in missed) <= tolerance


def counts(objects, left, right, weights, tolerance):
    on_left = [held for held in objects if meets(held, left, weights, tolerance)]
    n_b, n_ab = (sum(held >= set(right) for held in some) for some in (objects, on_left))
    return len(objects), len(on_left), n_b, n_ab


def rules(objects, clash, weights, tolerance, min_count, min_confidence, length, most_right=1):
    """(left, right) → counts. An object is a set of items, and each side is part of a real one."""
    sides = {
        side
        for held in objects
        for size in range(1, length)
        for side in combinations(sorted(held), size)
    }
    found = {}
    for left in (side for side in sides if not meets(set(), side, weights, tolerance)):
        for right in sides:
            if len(right) > most_right or len(left + right) > length:
                continue
            if any(a == b or clash(a, b) for a, b in combinations(left + right, 2)):
                continue
            _, n_a, _, n_ab = own = counts(objects, left, right, weights, tolerance)
            if n_ab >= min_count and Fraction(n_ab, n_a) >= min_confidence:
                found[left, right] = own
    return found
