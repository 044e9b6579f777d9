import runpy
from fractions import Fraction
from math import inf, sqrt
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from ruleatlas.core.data.formulas import hypergeometric
from ruleatlas.core.data.formulas.catalogue import MEASURES, PAPER, evaluate, evaluate_all
from tests.core.measures import making, naive

pytestmark = pytest.mark.filterwarnings("error")

ROOT = Path(__file__).resolve().parents[3]
SEEDS = range(6)
SYMMETRIC = {
    *("causal_support", "collective_strength", "cosine", "jaccard", "kappa", "lift"),
    *("odds_ratio", "phi", "rule_interest", "similarity_index", "support", "yule_q", "yule_y"),
}


def tables(counts):
    columns = (counts.n_a.tolist(), counts.n_b.tolist(), counts.n_ab.tolist())
    return [(counts.n, *table) for table in zip(*columns, strict=True)]


def differing(first, second):
    first, second = evaluate_all(PAPER, first), evaluate_all(PAPER, second)
    return {key for key in PAPER if not np.allclose(first[key], second[key], 1e-9, 1e-12, True)}


def number(text, n):
    named = {"∞": inf, "n": n, "√n": sqrt(n), "√n/2": sqrt(n) / 2}
    if text.startswith("−"):
        return -number(text[1:], n)
    return named.get(text) or float(Fraction(text))


def test_the_catalogue_holds_the_papers_34_and_24_more():
    assert (len(PAPER), len(MEASURES)) == (34, 58)
    assert {key for key, measure in MEASURES.items() if measure.in_paper} == set(PAPER)
    assert len({measure.label for measure in MEASURES.values()}) == len(MEASURES)
    lower = {key for key, measure in MEASURES.items() if measure.lower_is_better}
    assert lower == {"imbalance", "implication_index", "ralambondrainy", "fisher_p"}


@pytest.mark.parametrize(
    "counts", [*map(making.every_table, (1, 2, 7, 12)), making.random_tables(0, 60, 200)]
)
def test_measures_match_their_textbook_forms_with_every_zero_denominator(counts):
    expected = [naive.measures(*table) for table in tables(counts)]
    assert set(MEASURES) - set(expected[0]) == {"improvement", "boost", "std_lift"}
    for key in expected[0]:
        column = [row[key] for row in expected]
        assert_allclose(evaluate(key, counts), column, 1e-9, 1e-12, err_msg=key)


@pytest.mark.parametrize("seed", SEEDS)
def test_identities(seed):
    counts = making.random_tables(seed, n := 10 ** (1 + seed % 4))
    v = evaluate_all(PAPER, counts)
    S, C, P, K = (v[key] for key in ("support", "confidence", "pavillon", "descriptive_confirm"))
    odds, lift, conviction = v["odds_ratio"], v["lift"], v["conviction"]
    with np.errstate(all="ignore"):
        identities = {
            "lift": C / (C - P),
            "rule_interest": S * P / C,
            "klosgen": P * np.sqrt(S),
            "cosine": np.sqrt(S * lift),
            "jaccard": S / (S / C + C - P - S),
            "laplace": C * (n * S + 1) / (n * S + 2 * C),
            "example_counterexample": K / S,
            "least_contradiction": K / (C - P),
            "sebag_schoenauer": S / (S - K),
            "loevinger": 1 - 1 / conviction,
            "j_measure": S * np.log2(lift) - (S - K) * np.log2(conviction),
            "causal_confirm": v["causal_support"] - 2 * S + 2 * K,
            "causal_confirmed_confidence": v["causal_confidence"] + C - 1,
            "yule_q": (odds - 1) / (odds + 1),
            "yule_y": (np.sqrt(odds) - 1) / (np.sqrt(odds) + 1),
        }
    for key, derived in identities.items():
        both = np.isfinite(derived) & np.isfinite(v[key])
        assert both.sum() > 10
        assert_allclose(v[key][both], derived[both], 1e-9, 1e-12, err_msg=key)


@pytest.mark.parametrize("seed", SEEDS)
def test_swapping_the_sides_keeps_exactly_the_symmetric_measures(seed):
    t = making.random_tables(seed, 1000)
    assert differing(t, making.counts(t.n, t.n_b, t.n_a, t.n_ab)) == set(PAPER) - SYMMETRIC


@pytest.mark.parametrize("factor", [3, 1000, 30_000_000])
def test_scaling_the_counts_changes_only_the_measures_of_evidence(factor):
    t = making.random_tables(factor, 100)
    scaled = making.counts(*(factor * count for count in (t.n, t.n_a, t.n_b, t.n_ab)))
    assert differing(t, scaled) == {"laplace", "similarity_index", "eii_1", "eii_2"}


@pytest.mark.parametrize("n", [9, 30])
def test_one_more_example_lowers_only_the_two_sided_measures_and_klosgen(n):
    t = making.every_table(n)
    t = t.take(t.n_ab < np.minimum(t.n_a, t.n_b))
    raised = making.counts(n, t.n_a, t.n_b, t.n_ab + 1)
    lowered = {key for key in PAPER if (evaluate(key, raised) < evaluate(key, t) - 1e-12).any()}
    assert lowered == {"dependence", "gini", "j_measure", "klosgen"}


@pytest.mark.parametrize("key", MEASURES)
def test_the_stated_range_and_value_at_independence_hold(key):
    measure, t = MEASURES[key], making.every_table(24)
    if key == "std_lift":
        t = t.take(t.n_ab > 0)  # as for any mined rule
    values = evaluate(key, t)
    low, high = (number(text, t.n) for text in measure.range)
    assert low - 1e-12 <= np.nanmin(values) < np.nanmax(values) <= high + 1e-12
    independent = (t.excess == 0) & ~np.isnan(values)
    if stated := measure.independence:
        expected = t.n_b[independent] / t.n if stated == "b/n" else float(stated)
        assert_allclose(values[independent], expected, 0, 1e-15)
    assert all(format(value, measure.format) for value in np.unique(values).tolist())


@pytest.mark.parametrize("n", [40, 2**21 - 2, 2**21, 3 * 10**9])
def test_distinct_tables_are_the_rules_own(n):
    t = making.random_tables(n, n, 100).take(np.random.default_rng(n).integers(100, size=400))
    distinct, of_rule = t.distinct()
    assert len(distinct) == len(set(tables(t)))
    assert tables(distinct.take(of_rule)) == tables(t)


def test_the_excess_is_exact_for_three_billion_transactions():
    n = 3 * 10**9
    assert making.counts(n, n - 1, n - 1, n - 2).excess.tolist() == [-1]


@pytest.mark.parametrize("n", [100, 900])
def test_hypergeometric_tails_keep_their_precision_however_small(n, monkeypatch):
    monkeypatch.setattr(hypergeometric, "_TABLES_PER_TASK", 16)
    t = making.random_tables(n, n, 120)
    expected = [naive.hypergeometric(*table) for table in tables(t)]
    assert_allclose(np.transpose(hypergeometric.chance(t)), expected, 1e-11)


def test_a_cumulative_share_of_exactly_99_percent_reaches_the_quantile():
    assert hypergeometric.chance(making.counts(100, 1, 1, 1)).quantile.tolist() == [0]


def test_hypergeometric_tails_of_a_billion_transactions():
    n = 10**9
    t = making.counts(n, [n // 2, n // 2, n - 3], [n // 2, n // 2, n - 2], [n // 4, n // 2, n - 5])
    assert_allclose(hypergeometric.chance(t).at_least, [0.5, 0, 1], 1e-4)


@pytest.mark.parametrize("seed", SEEDS)
def test_measures_that_need_more_than_the_table(seed):
    s, t = 0.1, 0.4
    rules = making.random_rules(seed, min_support=s, min_confidence=t)
    frame, listed = rules.measures(), list(rules)
    for row, rule in enumerate(listed):
        n, a, b, e = rule[2:]
        shorter = naive.best_shorter(rule, listed)
        most = n / max(a, b)
        least = max(
            n * max(a + b - n, 1) / (a * b), 4 * s / (1 + s) ** 2, s * n * n / (a * b), t * n / b
        )
        standard = (n * e / (a * b) - least) / (most - least) if most - least > 1e-12 else 1
        found = frame.loc[row, ["improvement", "boost", "std_lift"]].tolist()
        assert found == pytest.approx([e / a - shorter, e / a / shorter, standard])


@pytest.mark.parametrize("size", [0, 1, 40])
def test_all_measures_at_once_equal_each_alone(size):
    rules = making.random_rules(0).take(np.arange(size))
    frame = rules.measures()
    assert list(frame) == list(MEASURES)
    for key in MEASURES:
        assert_array_equal(frame[key].to_numpy(), rules.measure(key), key, strict=True)
    assert frame["count"].dtype == np.int64
    assert_array_equal(frame["confidence"], rules.n_ab / rules.n_a)
    assert_array_equal(frame["support"], rules.n_ab / rules.n)


def test_the_docs_tables_are_those_of_the_catalogue():
    script = runpy.run_path(str(ROOT / "scripts" / "measure_tables.py"))
    page = script["PAGE"].read_text(encoding="utf-8")
    assert all(f"`{key}`" in page for key in MEASURES)
    assert script["refreshed"](page) == page, "run scripts/measure_tables.py"
