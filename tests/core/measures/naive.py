"""Slow and obvious twins of the measures and of what is derived from them."""

import math
from fractions import Fraction
from itertools import accumulate, combinations
from math import comb, inf, isfinite, isnan, log2, log10, nan, sqrt
from statistics import correlation, fmean


def div(x, y):
    return x / y if y else math.copysign(inf, x) if x else nan


def entropy(p):
    return -sum(q * log2(q) for q in (p, 1 - p) if q)


def h(p):
    return entropy(p) if p > 0.5 else 1


def hypergeometric(n, a, b, e):
    """P(X < e), P(X ≥ e) and the 99% quantile, in exact arithmetic."""
    ways = [comb(b, k) * comb(n - b, a - k) for k in range(min(a, b) + 1)]
    total = comb(n, a)
    quantile = next(k for k, part in enumerate(accumulate(ways)) if 100 * part >= 99 * total)
    return sum(ways[:e]) / total, sum(ways[e:]) / total, quantile


def measures(n, a, b, e):
    """Every measure that needs only the table, from probabilities as textbooks give them."""
    c, m, z = a - e, b - e, n - a - b + e
    pa, pb, pe, pc, pm, pz = (Fraction(count, n) for count in (a, b, e, c, m, z))
    confidence, contrapositive, otherwise = pe / pa, div(pz, 1 - pb), div(pm, 1 - pa)
    added, leverage, lift = confidence - pb, pe - pa * pb, pe / (pa * pb)
    by_chance = pa * pb + (1 - pa) * (1 - pb)
    phi = div(leverage, sqrt(pa * pb * (1 - pa) * (1 - pb)))
    mean = float(a * (1 - pb))
    terms = accumulate(range(1, 200), lambda term, k: term * mean / k, initial=math.exp(-mean))
    intensity = sum(list(terms)[c + 1 :])
    t1, t2 = 1 - div(h(confidence), h(pb)), 1 - h(contrapositive) / h(1 - pa)
    entropy_left = pa * entropy(confidence) + ((1 - pa) * entropy(otherwise) if a < n else 0)
    gini_left = pa * 2 * confidence * (1 - confidence)
    gini_left += (1 - pa) * 2 * otherwise * (1 - otherwise) if a < n else 0
    below, at_least, quantile = hypergeometric(n, a, b, e)

    def eii(alpha):
        inclusion = (1 - h(confidence) ** alpha) * (1 - h(contrapositive) ** alpha)
        return sqrt(intensity * inclusion ** (1 / (2 * alpha)))

    values = {
        "causal_confidence": (confidence + contrapositive) / 2,
        "causal_confirm": pe + pz - 2 * pc,
        "causal_confirmed_confidence": (confidence + contrapositive) / 2 - pc / pa,
        "causal_support": pe + pz,
        "collective_strength": div((pe + pz) * (1 - by_chance), by_chance * (1 - pe - pz)),
        "confidence": confidence,
        "conviction": div(1 - pb, 1 - confidence),
        "cosine": pe / sqrt(pa * pb),
        "dependence": abs(added),
        "descriptive_confirm": pe - pc,
        "descriptive_confirmed_confidence": 2 * confidence - 1,
        "eii_1": eii(1),
        "eii_2": eii(2),
        "example_counterexample": 1 - div(pc, pe),
        "gini": 2 * pb * (1 - pb) - gini_left,
        "jaccard": pe / (pa + pb - pe),
        "j_measure": sum(p * log2(p / (pa * q)) for p, q in ((pe, pb), (pc, 1 - pb)) if p),
        "kappa": div(pe + pz - by_chance, 1 - by_chance),
        "klosgen": sqrt(pe) * added,
        "laplace": (e + 1) / (a + 2),
        "least_contradiction": (pe - pc) / pb,
        "lift": lift,
        "loevinger": div(added, 1 - pb),
        "odds_ratio": div(e * z, c * m),
        "pavillon": added,
        "phi": phi,
        "putative_causal_dependency": added * 3 / 2 + 2 * (contrapositive - (1 - pa)),
        "rule_interest": leverage,
        "sebag_schoenauer": div(e, c),
        "similarity_index": n * leverage / sqrt(a * pb),
        "support": pe,
        "tic": nan if isnan(t1) else sqrt(t1 * t2) if t1 > 0 < t2 else 0,
        "yule_q": div(e * z - c * m, e * z + c * m),
        "yule_y": div(sqrt(e * z) - sqrt(c * m), sqrt(e * z) + sqrt(c * m)),
        "count": e,
        "coverage": pa,
        "rhs_support": pb,
        "chi_squared": n * phi**2,
        "confidence_difference": confidence - otherwise,
        "relative_risk": nan if a == n else div(confidence, otherwise),
        "kulczynski": (e / a + e / b) / 2,
        "max_confidence": max(e / a, e / b),
        "imbalance": abs(a - b) / (a + b - e),
        "implication_index": div(c - a * (1 - pb), sqrt(mean)),
        "implication_intensity": intensity,
        "ralambondrainy": pc,
        "rule_power_factor": pe * confidence,
        "varying_liaison": lift - 1,
        "importance": log10((e + 1) / (a + 2)) - log10((m + 1) / (n - a + 2)),
        "goodman_kruskal_lambda": 1 - div(min(e, c) + min(m, z), min(b, n - b)),
        "mutual_information": div(entropy(pb) - entropy_left, min(entropy(pa), entropy(pb))),
        "rld": div(abs(leverage), abs(leverage) + (min(pc, pm) if added > 0 else min(pe, pz))),
        "fisher_p": at_least,
        "hyper_confidence": below,
        "hyper_lift": div(e, quantile),
    }
    return {key: float(value) for key, value in values.items()}


def rounded(values):
    return [float(f"{value:.11e}") for value in values]


def average_ranks(values):
    return [
        nan if isnan(x) else sum(y < x for y in values) + (values.count(x) + 1) / 2 for x in values
    ]


def rank(values, row):
    return nan if isnan(values[row]) else 1 + sum(value > values[row] for value in values)


def pearson(xs, ys):
    """r and the number of cases behind it."""
    both = [(x, y) for x, y in zip(xs, ys, strict=True) if isfinite(x) and isfinite(y)]
    xs, ys = [x for x, _ in both], [y for _, y in both]
    is_defined = len(both) >= 3 and len(set(xs)) > 1 and len(set(ys)) > 1
    return correlation(xs, ys) if is_defined else nan, len(both)


def components(nodes, edges):
    groups = {frozenset([node]) for node in nodes}
    for edge in edges:
        touched = {group for group in groups if group & set(edge)}
        groups = groups - touched | {frozenset().union(*touched)}
    return groups


def best_rows(rules, merit, top):
    def place(row):
        left, _, n, a, b, e = rules[row]
        return -merit[row], a * b - n * e, -e, len(left), row

    return sorted((row for row in range(len(rules)) if not isnan(merit[row])), key=place)[:top]


def best_shorter(rule, rules):
    """The best confidence with part of the left side, the empty part included."""
    known = {(other.antecedent, other.consequent): other.n_ab / other.n_a for other in rules}
    known[(), rule.consequent] = rule.n_b / rule.n
    sizes = range(len(rule.antecedent))
    parts = (part for size in sizes for part in combinations(rule.antecedent, size))
    return max(known.get((part, rule.consequent), 0) for part in parts)


def shape(values):
    """Mean, skewness and excess kurtosis."""
    mean = fmean(values)
    if len(set(values)) == 1:
        return mean, nan, nan
    m2, m3, m4 = (fmean((value - mean) ** power for value in values) for power in (2, 3, 4))
    return mean, m3 / m2**1.5, m4 / m2**2 - 3
