from itertools import combinations, product
from math import inf, isnan, nan, sqrt

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from ruleatlas.core import SettingError
from ruleatlas.core.data.formulas.catalogue import PAPER
from ruleatlas.core.measures import pearson, scores
from ruleatlas.core.measures.correlation import Correlation, Pair, correlate
from tests.core.measures import making, naive

pytestmark = pytest.mark.filterwarnings("error")


def made_up(r, finite=None, used=1000):
    """A correlation of the measures a, b, c, … from its upper triangle."""
    keys = tuple("abcdef"[: len(r) + 1])
    matrix = np.eye(len(keys))
    for row, values in enumerate(r):
        matrix[row, row + 1 :] = matrix[row + 1 :, row] = values
    finite, counts = np.array(finite or [used] * len(keys)), np.full(matrix.shape, used)
    return Correlation(keys, matrix, counts, finite, (), keys, used, "pearson", 0.85, ())


def names(pairs):
    return [(pair.first, pair.second) for pair in pairs]


@pytest.mark.parametrize("seed", range(20))
def test_weighted_pairwise_correlation_matches_naive(seed):
    rng = np.random.default_rng(seed)
    size = rng.integers(1, 25)
    values = rng.integers(3, size=(6, size)) * rng.random((6, 1))
    values = np.where(rng.random(values.shape) < 0.25, rng.choice([nan, inf, -inf], size), values)
    weights = rng.integers(1, 4, size)
    repeated = values.repeat(weights, axis=1).tolist()
    expected = np.array([[naive.pearson(x, y) for y in repeated] for x in repeated])
    found = pearson.pairwise(values, weights)
    assert_allclose(found.r, expected[..., 0], 0, 1e-9)
    assert_array_equal(found.used, expected[..., 1])


def test_a_huge_value_outside_a_pairs_cases_does_not_blur_it():
    values = np.array([[1, 2, 4, 1e15], [2, 4, 8, inf], [7, 7, 7, 9]])
    r = pearson.pairwise(values, np.ones(4, int)).r
    assert r[0, 1] == 1
    assert isnan(r[1, 2])


@pytest.mark.parametrize(("seed", "method"), list(product(range(3), ["pearson", "spearman"])))
def test_correlate_matches_naive(seed, method, monkeypatch):
    for module in (scores, pearson):
        monkeypatch.setattr(module, "TABLES_PER_BLOCK", 7)
    rules = making.random_rules(seed)
    columns = [naive.rounded(rules.measure(key)) for key in PAPER]
    if method == "spearman":
        columns = list(map(naive.average_ranks, columns))
    expected = np.array([[naive.pearson(x, y) for y in columns] for x in columns])
    found = correlate(rules, method)
    assert_allclose(found.r, expected[..., 0], 0, 1e-9)
    assert_array_equal(found.r, found.r.T)
    assert_array_equal(found.used, expected[..., 1])
    assert_array_equal(found.finite, np.isfinite(rules.measures(PAPER)).sum())
    assert found.used.min() < found.rule_count == len(rules)
    assert "left to both" in found.notices[0]


@pytest.mark.parametrize("seed", range(6))
def test_pairs_and_clusters_at_any_threshold(seed):
    rules = making.random_rules(seed)
    base = correlate(rules.take(np.arange(0, len(rules), 1 + 2 * seed)))
    pairs = [base.pair(*keys) for keys in combinations(PAPER, 2)]
    pairs = [pair for pair in pairs if not isnan(pair.r)]
    unrelated = [pair for pair in pairs if abs(pair.r) <= 1.96 / sqrt(pair.used)]
    related = [pair for pair in pairs if abs(pair.r) > 1.96 / sqrt(pair.used)]
    for threshold in (0.2, 0.6, 0.85, 0.95, 1):
        found = base.at(threshold)
        assert list(found.uncorrelated) == unrelated
        assert list(found.strongly_positive) == [pair for pair in related if pair.r >= threshold]
        assert list(found.strongly_negative) == [pair for pair in related if pair.r <= -threshold]
        members = [cluster.measures for cluster in found.clusters]
        edges = names(found.strongly_positive)
        assert set(map(frozenset, members)) == naive.components(PAPER, edges)
        assert members == sorted(members, key=len, reverse=True)
        for keys in members:
            places = [base.order.index(key) for key in keys]
            assert max(places) - min(places) + 1 == len(keys)


def test_regrouping_equals_correlating_anew():
    rules = making.random_rules(0)
    base = correlate(rules)
    assert base.clusters != base.at("0.97").clusters == correlate(rules, threshold=0.97).clusters
    assert base.threshold == 0.85


def test_linear_twins_are_linked_at_a_threshold_of_one():
    twins = ("confidence", "descriptive_confirmed_confidence")
    assert twins in names(correlate(making.random_rules(1), threshold=1).strongly_positive)


def test_a_chain_is_one_cluster_and_shows_its_weakest_pair():
    found = made_up([[0.9, 0.6, -0.85], [0.85, 0.05], [nan]])
    chain, alone = found.clusters
    assert (chain.measures, chain.representative) == (("a", "b", "c"), "b")
    assert chain.weakest == Pair("a", "c", 0.6, 1000)
    assert (alone.representative, alone.weakest, alone.constant) == ("d", None, False)
    assert names(found.strongly_negative) == [("a", "d")]
    assert names(found.uncorrelated) == [("b", "d")]


@pytest.mark.parametrize(
    ("last", "finite", "expected"),
    [(0.901, None, "a"), (0.91, None, "b"), (0.91, [1000, 999, 1000], "c"), (nan, None, "a")],
)
def test_the_representative_is_the_most_central_of_the_most_finite(last, finite, expected):
    assert made_up([[0.9, 0.9], [last]], finite).clusters[0].representative == expected


def test_a_high_r_on_too_few_rules_is_no_edge():
    assert [len(made_up([[0.9]], used=used).clusters) for used in (4, 5)] == [2, 1]


@pytest.mark.parametrize("method", ["pearson", "spearman"])
def test_a_constant_measure_stands_alone(method):
    found = correlate(making.random_rules(0, items=7, min_confidence=1), method)
    constant = {cluster.measures for cluster in found.clusters if cluster.constant}
    assert {("confidence",), ("loevinger",), ("sebag_schoenauer",), ("yule_y",)} <= constant
    assert ("support",) not in constant
    assert "confidence" in found.notices[-1]


@pytest.mark.parametrize(("size", "method"), list(product(range(4), ["pearson", "spearman"])))
def test_with_very_few_rules_every_measure_stands_alone(size, method):
    found = correlate(making.random_rules(0).take(np.arange(size)), method)
    assert [cluster.measures for cluster in found.clusters] == [(key,) for key in sorted(PAPER)]
    assert sorted(found.order) == sorted(PAPER)
    assert np.isnan(found.r).all() == (size < 3)
    assert f"at least 4 rules, not {size}" in found.notices[0]


def test_bad_settings_are_named():
    rules = making.random_rules(0)
    with pytest.raises(SettingError, match="method must be one of pearson, spearman"):
        correlate(rules, "kendall")
    with pytest.raises(SettingError, match="threshold must be"):
        correlate(rules).at(85)
